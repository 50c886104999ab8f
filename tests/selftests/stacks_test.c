// SPDX-License-Identifier: GPL-2.0
/* The table of stacks, and the cache that spares a known stack the unwinder. */
#include "lib/fixture.h"
#include "lib/region.h"

#define stacks(...)	module_command("tc_stacks", text(__VA_ARGS__))

/* Counts records whose message is their stack, as tc_stacks unwound it. Fails on a wrong one. */
static int count_true_in(char *lines)
{
	struct json_object *event;
	int count = 0;

	while ((event = event_next(&lines))) {
		const char *stack;

		if (!event_is(event, "log") || !json_object_object_get(event, "stack") ||
		    !*json_text(event, "msg"))
			continue;
		stack = json_list(event, "stack");
		if (strncmp(stack, "record_stack+", 13) ||
		    strcmp(strchrnul(stack, ','), json_text(event, "msg")))
			fail("recorded %s, but unwound %s", stack, json_text(event, "msg"));
		count++;
	}
	return count;
}

static int count_true_stacks(const char *option)
{
	return count_true_in(tracectl("dump", "stacks", "--json", "--plumbing", option));
}

/* Each system call has its stack at another offset, and finds the remains of deeper ones. */
CASE(recognised_stacks_equal_unwound_ones)
{
	module_load("tc_stacks", "");
	for (int round = 0; round < 4; round++) {
		stacks("walk 8 15");
		stacks("walk 1 7");
	}
	/* More than the cache has room for at one call site. */
	stacks("walk 1 63");
	stacks("walk 1 63");
	EXPECT_EQ(4 * 15 + 2 * 63, count_true_stacks(NULL));
}

static bool newest_has_its_stack(void)
{
	static unsigned int path = 3U << 29;

	path++;
	stacks("fill %u %u", path, path);
	return contains(tracectl("dump", "stacks", "--tail", "1"), "at record_stack+");
}

CASE(a_full_table_is_reported_and_reclaimed)
{
	region_start();
	module_load("tc_stacks", "");
	stacks("save 77 77");
	provoke_warnings();
	stacks_fill_table();
	EXPECT_TRUE(json_flag(status(), "stacks_full"));

	/* It frees by itself what the records no longer need, and nothing else. */
	tracectl("clear", "stacks");
	WAIT_UNTIL(newest_has_its_stack());
	EXPECT_FALSE(json_flag(status(), "stacks_full"));
	EXPECT_EQ(2, occurrences(tracectl("dump", "exceptions"), "at fault_warn+"));
	stacks("recall");
	EXPECT_CONTAINS(tracectl("dump", "stacks", "--tail", "1"), "at turn_right+");
}

CASE(records_keep_their_stacks_when_the_table_is_cleared)
{
	region_start();
	module_unload("tc_driver");
	module_load("tc_stacks", "");
	stacks("walk 1 7");
	for (int round = 0; round < 2; round++) {
		tracectl("clear", "--stacks");
		stacks("walk 4 15");
	}
	EXPECT_EQ(7 + 2 * 12, count_true_stacks(NULL));
	recorder_restart(IN_REGION);
	EXPECT_EQ(7 + 2 * 12, count_true_stacks("--previous"));
	EXPECT_REFUSAL(try_tracectl("clear", "--stacks", "nic"), 2, "alone");
}

/* Ten times what the table holds comes and goes. No id may ever mean another stack. */
CASE(stacks_stay_true_while_they_are_reclaimed)
{
	struct job stream = {};
	char *lines;

	region_wipe();
	recorder_restart("mem_address=0x30000000 mem_size=1M enable=modules=none;kmsg=none");
	module_load("tc_stacks", "");
	setting_write("stacks", "size", "64K");
	cpu_pin(0);
	stream_start(&stream, NULL, ARGS("stream", "--json", "--plumbing", "stacks", "ping"));
	for (unsigned int done = 50; done <= 4000; done += 50) {
		stacks("walk %u %u", 4096 + done - 50, 4096 + done - 1);
		/* Reclaims pause in between, so a fast machine would see only a few of them. */
		if (done % 500 == 0)
			WAIT_UNTIL(newest_has_its_stack());
	}
	ASSERT_EQ(0, job_interrupt(&stream));

	lines = stream.out;
	EXPECT_FALSE(contains(lines, "\"undefined\""));
	/* The table of this region holds fewer than 500 of them. */
	EXPECT_LT(1000, count_true_in(lines));
}

TEST_HARNESS_MAIN
