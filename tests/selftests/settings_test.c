// SPDX-License-Identifier: GPL-2.0
/* Masks, levels and sizes as people type them: in sysfs, to tracectl set and in enable=. */
/* quick-kernel: 6.12 */
#include "lib/fixture.h"

#define REFUSED	"refused: "

/* A row of tests/data/mask-forms.tsv, which has either a @result or a @cause. */
struct form {
	char *input;
	const char *result;
	const char *cause;
};

static char *forms_read(void)
{
	return file_read(text("%s/tests/data/mask-forms.tsv", getenv("TC_BUILD"))).data;
}

static void unescape(char *input)
{
	char *to = input;

	for (const char *from = input; *from; from++) {
		char c = *from;

		if (c == '\\' && from[1]) {
			c = *++from;
			c = c == 'n' ? '\n' : c == 'r' ? '\r' : c == 't' ? '\t' : c;
		}
		*to++ = c;
	}
	*to = '\0';
}

static bool form_next(char **table, struct form *form)
{
	char *line;

	do {
		line = take_line(table);
		if (!line)
			return false;
	} while (*line == '#');

	form->input = strsep(&line, "\t");
	if (!line)
		fail("no result for the form '%s'", form->input);
	unescape(form->input);
	form->cause = strncmp(line, REFUSED, strlen(REFUSED)) ? NULL : line + strlen(REFUSED);
	form->result = form->cause ? "0x1" : line;
	return true;
}

/* @set_mask returns the complaint, or NULL if the mask was taken. */
static void check_forms(struct __test_metadata *_metadata, const char *(*set_mask)(const char *))
{
	char *table = forms_read();
	struct form form;
	int rows;

	for (rows = 0; form_next(&table, &form); rows++) {
		const char *complaint;

		setting_write("nic", "mask", "0x1");
		complaint = set_mask(form.input);
		EXPECT_STREQ(form.result, setting("nic", "mask"))
			TH_LOG("after '%s'", form.input);
		EXPECT_EQ(!form.cause, !complaint)
			TH_LOG("'%s' gave: %s", form.input, complaint ?: "no complaint");
		if (form.cause && complaint)
			EXPECT_CONTAINS(complaint, form.cause);
	}
	EXPECT_GE(rows, 37);
}

static const char *set_mask_in_sysfs(const char *input)
{
	int err;

	kernel_log();
	err = setting_try("nic", "mask", input);
	if (err && err != EINVAL)
		fail("'%s' gave %s", input, strerror(err));
	return err ? kernel_log() : NULL;
}

static const char *set_mask_with_tracectl(const char *input)
{
	/* Only what looks like a long option needs "--" before it. */
	struct job job = strncmp(input, "--", 2) ? try_tracectl("set", "nic", input) :
						   try_tracectl("set", "nic", "--", input);

	if (job.status > 2)
		fail("'%s' gave status %d", job.command, job.status);
	return job.status ? job.err : NULL;
}

CASE(mask_forms_in_sysfs)
{
	check_forms(_metadata, set_mask_in_sysfs);
}

CASE(mask_forms_with_tracectl)
{
	check_forms(_metadata, set_mask_with_tracectl);
}

static void expect_settings(struct __test_metadata *_metadata, const char *channel,
			    const char *mask_level_size)
{
	EXPECT_STREQ(mask_level_size, text("%s %s %s", setting(channel, "mask"),
					   setting(channel, "level"), setting(channel, "size")))
		TH_LOG("on %s", channel);
}

CASE(defaults_and_list)
{
	struct json_object *nic;
	char *table;

	expect_settings(_metadata, "nic", "0x8000000000000000 notice 262144");
	expect_settings(_metadata, "usb", "0x0 info 65536");
	EXPECT_STREQ("0x1 rx\n0x2 tx\n0x8000000000000000 power", setting("nic", "groups"));
	EXPECT_STREQ("0", file_value(SYSFS "/frozen"));

	setting_write("nic", "mask", "+tx");
	driver("fill nic 0 3");
	nic = listed("nic");
	EXPECT_STREQ("0x8000000000000002", json_text(nic, "mask"));
	EXPECT_STREQ("tx,power", json_list(nic, "enabled"));
	EXPECT_STREQ("notice", json_text(nic, "level"));
	EXPECT_EQ(262144, json_number(nic, "size"));
	EXPECT_TRUE(json_flag(nic, "registered"));
	EXPECT_FALSE(json_flag(nic, "persistent"));
	EXPECT_EQ(3, json_number(nic, "written"));
	EXPECT_EQ(0, json_number(nic, "overwritten"));
	EXPECT_EQ(0, json_number(nic, "refused"));

	table = tracectl("list");
	EXPECT_CONTAINS(table, "0x8000000000000002");
	EXPECT_CONTAINS(table, "power");
	EXPECT_CONTAINS(table, "usb");
}

/* @values are pairs of what is written and what is then read; NULL for a refusal. */
static void check_values(struct __test_metadata *_metadata, const char *file,
			 const char *const (*values)[2], size_t count)
{
	for (size_t i = 0; i < count; i++) {
		const char *before = setting("usb", file), *input = values[i][0];

		EXPECT_EQ(!values[i][1], !!setting_try("usb", file, input))
			TH_LOG("writing '%s'", input);
		EXPECT_STREQ(values[i][1] ?: before, setting("usb", file))
			TH_LOG("after '%s'", input);
	}
}

CASE(levels)
{
	static const char *const values[][2] = {
		{ "off", "off" }, { "err", "err" }, { "WARN", "warn" }, { "Notice\n", "notice" },
		{ " info\r\n", "info" }, { "debug", "debug" }, { "verbose", "verbose" },
		{ "0", "off" }, { "3", "err" }, { "4", "warn" }, { "5", "notice" },
		{ "6\n", "info" }, { "8", "verbose" }, { "7", "debug" },
		{ "9" }, { "-1" }, { "loud" }, { "debug info" }, { "\n" },
	};

	check_values(_metadata, "level", values, ARRAY_SIZE(values));
	tracectl("set", "usb", "--level", "Verbose");
	EXPECT_STREQ("verbose", setting("usb", "level"));
	tracectl("set", "usb", "--level=0");
	EXPECT_STREQ("off", setting("usb", "level"));
}

CASE(sizes)
{
	static const char *const values[][2] = {
		{ "32768", "32768" }, { "128K", "131072" }, { "1M\n", "1048576" },
		{ "20k", "20480" }, { "2m", "2097152" }, { "20481", "24576" }, { "1", "16384" },
		{ "65M" }, { "1G" }, { "99999999999999999999" }, { "-4K" }, { "big" }, { "\n" },
	};

	check_values(_metadata, "size", values, ARRAY_SIZE(values));
	tracectl("set", "usb", "--size", "101k");
	EXPECT_STREQ("106496", setting("usb", "size"));
}

CASE(set_is_all_or_nothing)
{
	tracectl("set", "nic", "-power", "--level", "debug", "--size", "32K");
	expect_settings(_metadata, "nic", "0x0 debug 32768");
	tracectl("set", "[nu]*", "0x2");
	expect_settings(_metadata, "nic", "0x2 debug 32768");
	expect_settings(_metadata, "usb", "0x2 info 65536");
	expect_settings(_metadata, "ping", "0x0 info 65536");

	EXPECT_NE(0, try_tracectl("set", "nic", "txx", "--level", "err", "--size", "1M").status);
	EXPECT_NE(0, try_tracectl("set", "nic", "rx", "--level", "loud").status);
	EXPECT_NE(0, try_tracectl("set", "nic", "rx", "--size", "65M").status);
	/* usb has no such group. */
	EXPECT_NE(0, try_tracectl("set", "[nu]*", "rx").status);
	expect_settings(_metadata, "nic", "0x2 debug 32768");
}

CASE(enable_parameter)
{
	recorder_restart("enable=\"nic=rx,tx:debug;usb=0x6\"");
	expect_settings(_metadata, "nic", "0x3 debug 262144");
	expect_settings(_metadata, "usb", "0x6 info 65536");

	recorder_restart("enable=nic=+rx enable=usb=hub:err enable=usb=+port enable=l*=all:8");
	driver("register late");
	expect_settings(_metadata, "nic", "0x8000000000000001 notice 262144");
	expect_settings(_metadata, "usb", "0x5 err 65536");
	expect_settings(_metadata, "late", "0x1 verbose 65536");
}

CASE(bad_enable_entries_are_logged)
{
	const char *log;

	kernel_log();
	recorder_restart("enable=\"nic=rx,txx:debug;nonsense;ping=all:loud;;usb=urb\"");
	log = kernel_log();
	EXPECT_CONTAINS(log, "txx");
	EXPECT_CONTAINS(log, "nonsense");
	EXPECT_CONTAINS(log, "loud");
	expect_settings(_metadata, "nic", "0x8000000000000000 notice 262144");
	expect_settings(_metadata, "ping", "0x0 info 65536");
	expect_settings(_metadata, "usb", "0x2 info 65536");
}

CASE(run_time_settings_win_and_outlive_the_driver)
{
	recorder_restart("enable=nic=rx:debug enable=usb=hub:err");
	setting_write("nic", "mask", "tx");
	setting_write("nic", "size", "32K");
	module_unload("tc_driver");
	expect_settings(_metadata, "nic", "0x2 debug 32768");
	setting_write("usb", "level", "verbose");

	module_load("tc_driver", "");
	expect_settings(_metadata, "nic", "0x2 debug 32768");
	expect_settings(_metadata, "usb", "0x1 verbose 65536");
	driver("log nic 0x1 7 rx");
	driver("log nic 0x2 7 tx");
	driver("log usb 0x1 8 hub");
	EXPECT_STREQ("tx|hub", dump_story("nic", "usb"));
}

TEST_HARNESS_MAIN
