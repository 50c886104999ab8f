// SPDX-License-Identifier: GPL-2.0
/* The channels that are off by default take no rings until they are switched on. */
/* quick-kernel: 6.12 */
#include "lib/fixture.h"
#include "lib/region.h"

#define KIB	1024ULL

static uint64_t memory_per_cpu(void)
{
	return json_number(status(), "memory") / cpu_count();
}

static bool sched_records(void)
{
	/* Each run of tracectl is a task that starts. */
	return contains(tracectl("dump", "sched"), " sched info task: ") &&
	       !json_number(listed("sched"), "refused");
}

CASE(rings_come_when_first_switched_on_and_then_stay)
{
	recorder_unload();
	region_wipe();
	module_load("tracechan", IN_REGION " kmsg_size=32K");
	/* exceptions, kmsg, modules and messages. */
	EXPECT_EQ(128 * KIB, memory_per_cpu());
	EXPECT_STREQ("65536", setting("locks", "size"));
	EXPECT_TRUE(json_flag(listed("locks"), "persistent"));

	EXPECT_REFUSAL(try_tracectl("set", "sched", "--size", "1M"), 1, "reserved RAM");
	setting_write("sched", "size", "128K");
	EXPECT_STREQ("131072", setting("sched", "size"));
	EXPECT_EQ(128 * KIB, memory_per_cpu());

	setting_write("sched", "mask", "task");
	EXPECT_TRUE(sched_records());
	setting_write("sched", "mask", "none");
	EXPECT_EQ((128 + 128) * KIB, memory_per_cpu());

	module_unload("tracechan");
	module_load("tracechan", IN_REGION " kmsg_size=32K enable=locks=all");
	EXPECT_EQ((128 + 64) * KIB, memory_per_cpu());
	EXPECT_CONTAINS(tracectl("dump", "--previous", "sched"), " sched info task: ");
}

CASE(rings_come_from_ordinary_memory_when_the_bank_is_full)
{
	region_start();
	for (int kib = 512; setting_try("nic", "size", text("%dK", kib)); kib -= 16)
		ASSERT_LT(256, kib);
	EXPECT_FALSE(json_flag(listed("sched"), "persistent"));
	say("nic", "last words");
	module_unload("tc_driver");
	setting_write("sched", "mask", "task");
	EXPECT_TRUE(sched_records());
	EXPECT_STREQ("last words", debugfs_messages("nic"));
	EXPECT_STREQ("65536", setting("sched", "size"));
	EXPECT_FALSE(json_flag(listed("sched"), "persistent"));
}

CASE(the_smallest_rings_come_when_max_mem_is_used_up)
{
	recorder_unload();
	module_load("tracechan", text("max_mem=%dK", 112 * cpu_count()));
	setting_write("sched", "mask", "task");
	EXPECT_TRUE(sched_records());
	EXPECT_STREQ("16384", setting("sched", "size"));
	EXPECT_CONTAINS(tracectl("status"), "sched gets the smallest rings");
}

CASE(cpu_that_comes_later_gets_its_ring)
{
	const int last = cpu_count() - 1;

	cpu_set_online(last, false);
	recorder_restart("");
	setting_write("sched", "mask", "task");
	cpu_set_online(last, true);
	cpu_pin(last);
	EXPECT_TRUE(sched_records());
	EXPECT_CONTAINS(tracectl("dump", "sched", "--json"), text("\"cpu\":%d,", last));
}

TEST_HARNESS_MAIN
