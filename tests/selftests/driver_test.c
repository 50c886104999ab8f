// SPDX-License-Identifier: GPL-2.0
/* The driver's side: what is kept, and what registering and leaving do. */
/* quick-kernel: 6.1 */
#include <linux/tracechan_image.h>

#include "lib/fixture.h"

/* The calls of tc_driver's gate commands: each of these masks at each level. */
static const uint64_t call_masks[] = { 0, NIC_RX, NIC_TX, NIC_POWER, NIC_RX | NIC_TX };
#define LEVELS	(TCHAN_VERBOSE - TCHAN_ERR + 1)

static uint64_t driver_bits(const char *file)
{
	return strtoull(file_value(text("/sys/kernel/debug/tc_driver/%s", file)), NULL, 0);
}

/* Returns a bit for each call that the rule keeps, and appends its message to @messages. */
static uint64_t calls_kept(uint64_t mask, unsigned int level, struct buffer *messages)
{
	uint64_t kept = 0;

	for (unsigned int call = 0; call < ARRAY_SIZE(call_masks) * LEVELS; call++) {
		uint64_t call_mask = call_masks[call / LEVELS];
		const char *message;

		if (TCHAN_ERR + call % LEVELS > level || (call_mask && !(call_mask & mask)))
			continue;
		kept |= 1ULL << call;
		message = text("%s%u", messages->size ? "|" : "", call);
		buffer_add(messages, message, strlen(message));
	}
	return kept;
}

static void check_gate(struct __test_metadata *_metadata, const char *command)
{
	static const unsigned int levels[] = { 0, 3, 4, 5, 6, 7, 8 };
	struct buffer messages = {};

	for (unsigned int groups = 0; groups < 8; groups++) {
		uint64_t mask = (groups & 3) | (groups & 4 ? NIC_POWER : 0);

		setting_write("nic", "mask", text("%" PRIu64, mask));
		for (size_t i = 0; i < ARRAY_SIZE(levels); i++) {
			uint64_t kept = calls_kept(mask, levels[i], &messages);

			setting_write("nic", "level", text("%u", levels[i]));
			module_command("tc_driver", command);
			ASSERT_EQ(kept, driver_bits("evaluated"))
				TH_LOG("mask %#" PRIx64 ", level %u", mask, levels[i]);
			ASSERT_EQ(kept, driver_bits("enabled"));
		}
	}
	EXPECT_STREQ(messages.data, debugfs_messages("nic"));

	driver("unregister nic");
	setting_write("nic", "mask", "all");
	module_command("tc_driver", command);
	EXPECT_EQ(0, driver_bits("evaluated"));
	EXPECT_EQ(0, driver_bits("enabled"));
	EXPECT_STREQ(messages.data, debugfs_messages("nic"));
}

CASE(gate_with_constants)
{
	check_gate(_metadata, "gate_constant");
}

CASE(gate_with_variables)
{
	check_gate(_metadata, "gate_variable");
}

CASE(levels_out_of_range_are_not_kept)
{
	setting_write("nic", "level", "verbose");
	driver("log nic 0 9 above verbose");
	driver("log nic 0 1000000 far above");
	driver("log nic 0 8 verbose");
	EXPECT_STREQ("verbose", debugfs_messages("nic"));
}

CASE(unregistered_channel_records_nothing)
{
	say("late", "before");
	EXPECT_NE(0, access(SYSFS "/channels/late", F_OK));
	driver("register late");
	say("late", "during");
	driver("unregister late");
	say("late", "after");
	EXPECT_STREQ("during", dump_story("late"));
}

CASE(bad_registrations)
{
	static const char *const invalid[] = {
		"name_slash", "name_space", "name_glob", "name_empty",
		"group_upper", "group_digit", "group_reserved",
	};

	for (size_t i = 0; i < ARRAY_SIZE(invalid); i++) {
		EXPECT_EQ(EINVAL, module_try_command("tc_driver", text("register %s", invalid[i])))
			TH_LOG("for %s", invalid[i]);
		say(invalid[i], "invalid");
	}
	EXPECT_NE(0, access(SYSFS "/channels/bad", F_OK));

	EXPECT_EQ(EEXIST, module_try_command("tc_driver", "register nic_v2"));
	EXPECT_EQ(EEXIST, module_try_command("tc_driver", "register nic"));
	say("nic_v2", "second");
	say("nic", "first");
	EXPECT_STREQ("first", dump_story("nic"));
	EXPECT_FALSE(contains(file_read(DEBUGFS "/log").data, "invalid"));
}

CASE(history_carries_on_over_a_reload)
{
	cpu_pin(0);
	driver("fill nic 0 5");
	module_unload("tc_driver");
	EXPECT_STREQ("n=0|n=1|n=2|n=3|n=4", debugfs_messages("nic"));
	EXPECT_FALSE(json_flag(listed("nic"), "registered"));

	module_load("tc_driver", "");
	driver("fill nic 5 5");
	EXPECT_STREQ("n=0..9", dump_story("nic"));
	EXPECT_EQ(10, json_number(listed("nic"), "written"));
}

CASE(old_records_keep_their_group_names)
{
	char *lines;

	setting_write("nic", "mask", "all");
	driver("log nic 0x3 3 old");
	driver("unregister nic");
	driver("register nic_v2");
	EXPECT_STREQ("0x1 link\n0x2 tx", setting("nic", "groups"));
	setting_write("nic", "mask", "link");
	driver("log nic_v2 0x3 3 new");

	lines = tracectl("dump", "--json", "nic");
	ASSERT_STREQ("old|new", story(lines));
	EXPECT_STREQ("rx,tx", json_list(event_next(&lines), "groups"));
	EXPECT_STREQ("link,tx", json_list(event_next(&lines), "groups"));
	EXPECT_STREQ("old|new", debugfs_messages("nic"));
}

CASE(driver_forgets_to_unregister)
{
	say("nic", "before");
	driver("forget nic");
	module_unload("tc_driver");

	/* This would write to the gate in the driver's freed memory. */
	setting_write("nic", "mask", "tx");
	EXPECT_FALSE(json_flag(listed("nic"), "registered"));

	module_load("tc_driver", "");
	driver("log nic 0x2 3 after");
	EXPECT_STREQ("before|after", dump_story("nic"));
}

TEST_HARNESS_MAIN
