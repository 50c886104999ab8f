// SPDX-License-Identifier: GPL-2.0
/* Per-device channels, through tc_devices, and a driver that has its calls compiled out. */
/* quick-kernel: 6.12 */
#include <glob.h>

#include "lib/fixture.h"
#include "lib/region.h"

#define FIRST	"nic.0000:01:00.0"
#define SECOND	"nic.0000:02:00.0"
#define DRIVER	"/sys/bus/platform/drivers/tc_devices"

#define devices(command)	module_try_command("tc_devices", command)

static size_t count_files(const char *pattern)
{
	glob_t found;

	return glob(pattern, GLOB_NOSORT, NULL, &found) ? 0 : found.gl_pathc;
}

/* Where a channel's state is. Rings are counted by the pages that are free. */
static long kernel_kib(void)
{
	file_write("/proc/sys/vm/drop_caches", "2");
	return meminfo_kib("SUnreclaim:") + meminfo_kib("Percpu:") + meminfo_kib("VmallocUsed:");
}

static void check_churn(struct __test_metadata *_metadata)
{
	size_t channels;
	long used, spare;

	ASSERT_EQ(0, devices("churn 300"));
	channels = count_files(SYSFS "/channels/*");
	used = kernel_kib();
	spare = meminfo_kib("MemAvailable:");
	ASSERT_EQ(0, devices("churn 2000"));
	used = kernel_kib() - used;
	spare -= meminfo_kib("MemAvailable:");
	TH_LOG("2000 more devices: %+ld KiB of objects, %+ld KiB in all", used, spare);

	/* A channel's state is over 1 KiB, and its rings are 32. */
	/* A sanitizer holds on to what is freed, and there kmemleak is the judge. */
	if (access("/sys/kernel/debug/kmemleak", F_OK))
		EXPECT_GT(1000, used);
	EXPECT_GT(16000, spare);
	EXPECT_GT(140, channels);
	EXPECT_EQ(channels, count_files(SYSFS "/channels/*"));
	EXPECT_EQ(channels, count_files(DEBUGFS "/channels/*"));
	EXPECT_STREQ("<evicted>|plugged", dump_story("nic.usb2300"));
	EXPECT_TRUE(json_flag(listed("nic.usb2300"), "persistent"));
	EXPECT_LT(2000, json_number(event_find(tracectl("dump", "--json"), "evicted"), "count"));
}

CASE(devices_come_and_go)
{
	region_start();
	recorder_unload();
	module_load("tracechan", IN_REGION " enable=nic=rx");
	module_load("tc_devices", "");

	ASSERT_EQ(0, devices("add 0"));
	setting_write("nic", "mask", "tx");
	setting_write("nic", "level", "debug");
	setting_write("nic", "on_check", "freeze");
	setting_write("nic", "size", "16K");
	ASSERT_EQ(0, devices("add 1"));
	EXPECT_STREQ("rx of card 0", debugfs_messages(FIRST));
	EXPECT_STREQ("tx of card 1", dump_story(SECOND));
	EXPECT_STREQ("", debugfs_messages("nic"));
	EXPECT_STREQ("0x2", setting(FIRST, "mask"));
	EXPECT_STREQ("debug", setting(SECOND, "level"));
	EXPECT_STREQ("freeze", setting(SECOND, "on_check"));
	EXPECT_STREQ("16384", setting(SECOND, "size"));

	setting_write(FIRST, "mask", "rx,tx");
	EXPECT_STREQ("0x2", setting(SECOND, "mask"));
	file_write(DRIVER "/unbind", "0000:01:00.0");
	EXPECT_FALSE(json_flag(listed(FIRST), "registered"));
	file_write(DRIVER "/bind", "0000:01:00.0");
	EXPECT_STREQ("rx of card 0|rx of card 0|tx of card 0", debugfs_messages(FIRST));

	EXPECT_EQ(0, devices("plug soc:a,b/c d"));
	EXPECT_STREQ("plugged", debugfs_messages("nic.soc:a_b_c_d"));
	EXPECT_EQ(0, devices(text("plug %059d", 0)));
	EXPECT_EQ(0, devices("orphan"));
	EXPECT_STREQ("orphaned", debugfs_messages("unregistered.0"));

	/* A name that is taken, or too long, costs the device only its history. */
	EXPECT_EQ(0, devices("plug 0000:01:00.0"));
	EXPECT_EQ(0, devices(text("plug %060d", 0)));
	EXPECT_EQ(2, json_number(status(), "untraced"));

	setting_write("nic", "size", "8K");
	check_churn(_metadata);
	EXPECT_CONTAINS(debugfs_messages(SECOND), "tx of card 1");
}

/* The first steps in the README. */
CASE(sysfs_reaches_the_instances)
{
	struct job stream = {};

	module_unload("tc_driver");
	module_load("tracechan_sample", "");
	job_start(&stream, ARGS("stream", "nic"));
	setting_write("nic", "mask", "rx,tx\n");
	EXPECT_STREQ("0x3", setting("nic.card", "mask"));
	stream_await(&stream, NULL, "nic.card info tx: q=");
	EXPECT_EQ(0, job_interrupt(&stream));

	setting_write("nic", "size", "32K");
	setting_write("nic.card", "level", "debug");
	EXPECT_STREQ("32768", setting("nic.card", "size"));
	EXPECT_STREQ("info", setting("nic", "level"));
}

TEST(compiled_out_driver_needs_no_recorder)
{
	recorder_unload();
	EXPECT_EQ(ENOENT, module_try_load("tracechan_sample", ""));
	module_load("tc_compiled_out", "");
	EXPECT_EQ(0, access("/sys/bus/platform/drivers/card/card", F_OK));
	module_unload("tc_compiled_out");
}

TEST_HARNESS_MAIN
