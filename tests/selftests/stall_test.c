// SPDX-License-Identifier: GPL-2.0
/* A CPU that stops inside a probe of "locks" or "sched" holds no other CPU up. */
#include "lib/fixture.h"

/* More than the places that one task's waits can take, so that a leak would show. */
#define ROUNDS	10

static void stall(const char *channel, const char *groups)
{
	if (!module_is_loaded("tc_stall"))
		module_load("tc_stall", "");
	cpu_pin(0);
	tracectl("set", channel, groups);
	module_command("tc_stall", text("%s %d", channel, ROUNDS));
}

/* The records of @channel that have both parts. */
static int count(const char *channel, const char *a, const char *b)
{
	char *lines = tracectl("dump", channel), *line;
	int found = 0;

	while ((line = take_line(&lines)))
		found += contains(line, a) && contains(line, b);
	return found;
}

CASE(waits_are_untracked_meanwhile)
{
	if (kernel_is_realtime())
		SKIP(return, "here the probe runs under the mutex's own spinlock");
	stall("locks", "mutex");

	EXPECT_EQ(ROUNDS, count("locks", "stall_early", "wait begin, lock: stall_mutex"));
	EXPECT_EQ(ROUNDS, count("locks", "stall_early", "wait untracked"));
	EXPECT_EQ(ROUNDS, count("locks", "stall_late", "wait untracked"));
	EXPECT_EQ(ROUNDS, count("locks", "stall_victim", "wait end, lock: stall_mutex"));
	EXPECT_EQ(ROUNDS, count("locks", "stall_victim", "uncontended, lock: stall_mutex"));
	EXPECT_LE(2U * ROUNDS,
		  json_number(event_find(tracectl("locks", "--json"), "summary"), "untracked"));
	EXPECT_FALSE(contains(tracectl("threads", "--blocked"), "stall_mutex"));
}

CASE(timeouts_are_untracked_meanwhile)
{
	stall("sched", "sleep");
	EXPECT_EQ(ROUNDS, count("sched", text("-%d ", getpid()), "untracked"));
}

TEST_HARNESS_MAIN
