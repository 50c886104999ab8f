// SPDX-License-Identifier: GPL-2.0
/* tracectl apply: settings files, from their bytes to the drivers that come later. */
/* quick-kernel: 6.12 */
#include <sys/stat.h>

#include "lib/fixture.h"

#define ETC	"/etc/tracechan.d"
#define FILE_A	"/tmp/a.conf"
#define FILE_B	"/tmp/b.conf"
#define CARD	"nic.0000:01:00.0"

#define NIC_DEFAULTS	"0x8000000000000000 notice 262144"
#define USB_DEFAULTS	"0x0 info 65536"

#define EXPECT_STATE(channel, expected)	EXPECT_STREQ(expected, state(channel))

static const char *state(const char *channel)
{
	return text("%s %s %s", setting(channel, "mask"), setting(channel, "level"),
		    setting(channel, "size"));
}

static const char *save(const char *path, const char *content)
{
	file_save(path, (struct buffer){ (char *)content, strlen(content) });
	return path;
}

/* Makes @content the machine's only settings, and applies them. */
static void apply_etc(const char *content)
{
	mkdir(ETC, 0755);
	save(ETC "/10-test.conf", content);
	tracectl("apply");
	unlink(ETC "/10-test.conf");
}

CASE(the_directory_is_applied_in_order_and_taken_back)
{
	rmdir(ETC);
	tracectl("apply");
	mkdir(ETC, 0755);
	save(ETC "/20-b.conf", "set nic +tx --level verbose\nrecorder lock_min_wait_ns=50us\n");
	save(ETC "/10-a.conf", "set nic rx --level debug --size 1M\nrecorder on_oops freeze\n");
	save(ETC "/30-c.conf.dpkg-old", "nonsense\n");
	tracectl("apply", "--check");
	EXPECT_STATE("nic", NIC_DEFAULTS);
	EXPECT_STREQ("keep", file_value(SYSFS "/on_oops"));

	tracectl("apply");
	EXPECT_STATE("nic", "0x3 verbose 1048576");
	EXPECT_STREQ("freeze", file_value(SYSFS "/on_oops"));
	EXPECT_STREQ("50000", file_value(SYSFS "/lock_min_wait_ns"));

	unlink(ETC "/20-b.conf");
	tracectl("apply");
	EXPECT_STATE("nic", "0x1 debug 1048576");
	EXPECT_STREQ("0", file_value(SYSFS "/lock_min_wait_ns"));

	unlink(ETC "/10-a.conf");
	unlink(ETC "/30-c.conf.dpkg-old");
	ASSERT_EQ(0, rmdir(ETC));
	tracectl("apply");
	EXPECT_STATE("nic", NIC_DEFAULTS);
	EXPECT_STREQ("keep", file_value(SYSFS "/on_oops"));
}

CASE(a_link_is_one_file_and_other_files_keep_an_edit)
{
	mkdir(ETC, 0755);
	ASSERT_EQ(0, symlink(save(FILE_A, "set nic rx,tx\nset usb --level debug\n"),
			     ETC "/a.conf"));
	tracectl("apply");
	save(FILE_A, "set nic rx,tx\n");
	tracectl("apply", ETC "/a.conf");
	unlink(ETC "/a.conf");
	EXPECT_STATE("usb", USB_DEFAULTS);

	setting_write("nic", "mask", "-rx");
	tracectl("apply", save(FILE_B, "set nic +power\n"));
	EXPECT_STREQ("0x8000000000000002", setting("nic", "mask"));
}

CASE(applying_again_keeps_the_history_and_adds_nothing)
{
	save(FILE_A, "set nic --size 2M\nset 'big*' io\nset late probe\n");
	tracectl("apply", FILE_A);
	/* More than the default size holds. */
	cpu_pin(0);
	driver("bulk nic 600");
	tracectl("apply", "/tmp/../tmp/a.conf", FILE_A, "--check");
	tracectl("apply", "/tmp/../tmp/a.conf");
	module_unload("tc_driver");
	module_load("tc_driver", "");
	EXPECT_EQ(600, json_number(listed("nic"), "written"));
	EXPECT_EQ(0, json_number(listed("nic"), "overwritten"));
	EXPECT_EQ(2, occurrences(tracectl("status"), "pending: "));
	tracectl("clear", "--pending");
	EXPECT_EQ(0, occurrences(tracectl("status"), "pending: "));
}

CASE(drivers_and_instances_that_come_later_get_the_settings)
{
	recorder_unload();
	module_load("tracechan", "enable=nic=power:warn");
	apply_etc("set nic rx --level debug --size 128K\nset 'nic.*:02:*' +tx --size 32K\n");
	module_load("tc_devices", "");
	module_command("tc_devices", "add 0");
	module_command("tc_devices", "add 1");
	EXPECT_STATE(CARD, "0x1 debug 131072");
	EXPECT_STATE("nic.0000:02:00.0", "0x3 debug 32768");
	EXPECT_STREQ("rx of card 0", debugfs_messages(CARD));

	/* An edit at run time lies on top, for later instances too. */
	setting_write("nic", "mask", "+power");
	module_command("tc_devices", "plug x");
	EXPECT_STATE("nic.x", "0x8000000000000001 debug 131072");

	/* These push the channels out of the recorder, and the file still holds for them. */
	module_command("tc_devices", "churn 130");
	ASSERT_FALSE(exists(SYSFS "/channels/nic.x"));
	module_command("tc_devices", "plug x");
	EXPECT_STATE("nic.x", "0x8000000000000001 debug 131072");

	apply_etc("");
	EXPECT_STATE(CARD, "0x8000000000000000 warn 16384");
	EXPECT_STATE("nic.x", "0x8000000000000000 warn 16384");
}

CASE(a_new_version_of_a_driver_gets_the_groups_by_name)
{
	apply_etc("set nic tx --size 32K\nset late nonesuch --level debug\n");
	driver("unregister nic");
	driver("register nic_v2");
	EXPECT_STATE("nic", "0x2 info 32768");
	driver("register late");
	EXPECT_STATE("late", "0x0 debug 65536");
	EXPECT_CONTAINS(tracectl("status"), ETC "/10-test.conf:2: late: ");
	apply_etc("");
	EXPECT_STATE("nic", "0x0 info 65536");
}

CASE(only_what_a_file_has_set_is_taken_back)
{
	tracectl("set", "nic", "--level", "warn", "--size", "32K");
	file_write(SYSFS "/on_oops", "continue");
	tracectl("apply", save(FILE_A, "set usb hub\n"));
	apply_etc("set nic rx --level debug --size 1M\nset usb urb --level err\n"
		  "recorder on_oops freeze\n");
	EXPECT_STATE("nic", "0x1 debug 1048576");
	setting_write("usb", "level", "verbose");
	setting_write("nic", "mask", "+tx");

	apply_etc("");
	EXPECT_STATE("nic", "0x8000000000000002 warn 32768");
	EXPECT_STATE("usb", "0x1 verbose 65536");
	EXPECT_STREQ("continue", file_value(SYSFS "/on_oops"));
	tracectl("apply", "--reset");
	EXPECT_STATE("usb", "0x0 verbose 65536");
}

CASE(a_mistake_changes_nothing_and_names_its_line)
{
	static const char *const mistakes[][2] = {
		{ "set nic rxx", "channel 'nic': 'rxx' names no such group; the groups are rx" },
		{ "set locks --echo err", "channel 'locks': this channel never echoes" },
		{ "set nic --size 3M", "rings of that size would exceed max_mem" },
		{ "set late --size 1G", "a ring holds at most 64M" },
		{ "recorder on_oops halt", "write keep, freeze or continue" },
		{ "recorder frozen 1", "'frozen' is not a setting of the recorder" },
		{ "set late --level loud", "--level: 'loud' is not a level" },
	};

	recorder_restart("max_mem=12.5M");
	tracectl("apply", save(FILE_A, "set usb port\n"));
	save(FILE_A, "set usb hub --size 128K\nrecorder on_oops freeze\nset big0 io\n");
	for (size_t i = 0; i < ARRAY_SIZE(mistakes); i++) {
		save(FILE_B, text("# one\n\nset ping ping\n%s\nset nic tx\n", mistakes[i][0]));
		EXPECT_REFUSAL(try_tracectl("apply", FILE_A, FILE_B), 1,
			       text(FILE_B ":4: %s", mistakes[i][1]));
	}
	EXPECT_REFUSAL(try_tracectl("apply", "--check", save(FILE_B, "set nic --size 3M")), 1,
		       FILE_B ":1: rings of that size");
	EXPECT_REFUSAL(try_tracectl("apply", FILE_A, "absent"), 1, "there are: gpu, hangs");
	EXPECT_STATE("nic", NIC_DEFAULTS);
	EXPECT_STATE("usb", "0x4 info 65536");
	EXPECT_STATE("ping", USB_DEFAULTS);
	EXPECT_STREQ("keep", file_value(SYSFS "/on_oops"));
	EXPECT_FALSE(contains(tracectl("status"), "pending"));
}

CASE(sizes_are_judged_together)
{
	recorder_restart("max_mem=12.5M");
	apply_etc("set nic --size 2M\n");
	apply_etc("set usb --size 2M\nset late --size 2M\n");
	EXPECT_STATE("nic", NIC_DEFAULTS);
	EXPECT_STATE("usb", "0x0 info 2097152");
	driver("register late");
	EXPECT_STATE("late", USB_DEFAULTS);
	EXPECT_CONTAINS(tracectl("status"), "late: the size in a settings file: ");
}

static const char *many_lines(const char *path, int count)
{
	struct buffer lines = {};

	while (count--)
		buffer_add(&lines, "set usb hub\n", strlen("set usb hub\n"));
	return save(path, lines.data);
}

CASE(the_number_of_settings_is_limited)
{
	EXPECT_REFUSAL(try_tracectl("apply", many_lines(FILE_A, 513)), 1, ":513: too many");
	EXPECT_STATE("usb", USB_DEFAULTS);
	tracectl("apply", many_lines(FILE_A, 512));
	tracectl("apply", many_lines(FILE_A, 510));
	EXPECT_REFUSAL(try_tracectl("apply", many_lines(FILE_B, 3)), 1, FILE_B ":3: with the");
	tracectl("apply", "--reset", FILE_B);
}

TEST_HARNESS_MAIN
