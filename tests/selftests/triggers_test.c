// SPDX-License-Identifier: GPL-2.0
/* Triggers: what they match, what they keep, and that they can do no harm. */
/* quick-kernel: 6.12 */
#include <signal.h>

#include "lib/fixture.h"
#include "lib/region.h"

#define SAVED	"/tmp/triggers"
#define CONF	"/tmp/triggers.conf"

#define add(...)	tracectl("trigger", "add", __VA_ARGS__)
#define try_add(...)	try_tracectl("trigger", "add", __VA_ARGS__)

static struct json_object *trigger(unsigned int id)
{
	char *lines = tracectl("trigger", "list", "--json");
	struct json_object *row;

	while ((row = event_next(&lines)))
		if (json_number(row, "id") == id)
			return row;
	fail("no id %u", id);
}

static void forget_saved(void)
{
	if (system("rm -rf " SAVED))
		fail("cannot remove " SAVED);
}

/* Saves what three failures leave under a flood. @parameters are the recorder's. */
static void check_three_incidents(struct __test_metadata *_metadata, const char *parameters)
{
	static const struct { const char *kind, *channel, *record; } incidents[] = {
		{ "message", "kmsg", "rare: I/O error, sector 7" },
		{ "warning", "exceptions", "the queue is stuck" },
		{ "stall", "rare", "end wait, duration: " },
	};
	struct job watch = {};

	forget_saved();
	recorder_restart(parameters);
	cpu_pin(0);
	rare("flood");
	add("kmsg", "--match", "i/o ERROR", "--do", "keep");
	add("exceptions", "--do", "keep");
	add("rare", "--group", "timing", "--where", "duration > 500ms", "--do", "keep");
	job_start(&watch, ARGS("save", "--watch", SAVED));
	rare("incident message");
	provoke_by("tc_rare", "incident warning", "WARNING: .*run_incident");
	rare("incident stall");
	stream_await(&watch, NULL, "crash.3: ");
	rare("flood");

	for (unsigned int i = 0; i < 3; i++) {
		const char *file = text(SAVED "/crash.%u", i + 1), *kind = incidents[i].kind;
		char *lines = tracectl("report", file, "--json", incidents[i].channel, "--cpu", "0",
				       "--tail", "1");
		struct json_object *run = event_find(lines, "run");
		struct json_object *note = json_object_object_get(run, "trigger");

		EXPECT_STREQ("trigger", json_text(run, "ending"));
		EXPECT_EQ(i + 1, json_number(note, "id"));
		EXPECT_EQ(1, json_number(trigger(i + 1), "fired"));
		EXPECT_STREQ(incidents[i].channel, json_text(note, "channel"));
		EXPECT_CONTAINS(json_text(note, "msg"), incidents[i].record);
		/* The record is the last of its channel, and has the time that the note says. */
		EXPECT_EQ(2, occurrences(lines, text("\"ts_ns\":%" PRIu64 ",\"cpu\":0,",
						     json_number(note, "ts_ns"))));
		lines = tracectl("report", file, "rare", "--cpu", "0", "--grep", kind);
		EXPECT_EQ(100, occurrences(lines, text(" before the %s\n", kind)));
		lines = tracectl("report", file, "rare", "--cpu", "1", "--tail", "1");
		EXPECT_CONTAINS(lines, "n=");
	}
	rare("say 6 1 still recording");
	EXPECT_CONTAINS(dump_story("rare", "--tail", "1"), "still recording");
	EXPECT_FALSE(contains(tracectl("dump", "rare", "--grep", "^step"), "step"));
	kill(watch.pid, SIGTERM);
	EXPECT_EQ(0, job_wait(&watch));
	EXPECT_EQ(3, occurrences(watch.out, "saved "));
	EXPECT_CONTAINS(watch.out, "trigger 1 on kmsg: rare: I/O error, sector 7; cause trigger, ");
	EXPECT_CONTAINS(watch.out, "; cause trigger in wait_for_device [tc_rare], signature ");
}

CASE(three_incidents_under_a_flood_become_three_files)
{
	check_three_incidents(_metadata, "");
}

CASE(the_same_in_reserved_ram)
{
	region_start();
	check_three_incidents(_metadata, IN_REGION);
}

CASE(freeze_stops_on_the_very_record)
{
	cpu_pin(0);
	EXPECT_CONTAINS(try_add("rare", "--level", "err", "--do", "freeze").err,
			"no channel 'rare' yet");
	EXPECT_STREQ("waiting", json_text(trigger(1), "state"));
	rare("incident interrupt");
	EXPECT_STREQ("armed", json_text(trigger(1), "state"));
	EXPECT_STREQ("trigger", json_text(status(), "frozen_by"));
	EXPECT_CONTAINS(dump_story("rare"),
			"step 100 before the interrupt|failed in an interrupt|<");
	EXPECT_CONTAINS(tracectl("dump", "rare", "--tail", "1"),
			"# trigger: 1, which is rare --level err --do freeze\n");
	EXPECT_CONTAINS(file_value(DEBUGFS "/kept/info"),
			"ending: frozen by trigger 1 on rare: failed in an interrupt");
	tracectl("thaw");
	EXPECT_FALSE(contains(tracectl("dump", "rare", "--tail", "1"), "# trigger"));
}

CASE(after_lets_the_aftermath_in)
{
	add("nic", "--match", "bang", "--do", "keep", "--after", "2s");
	say("nic", "lead-up");
	say("nic", "bang");
	say("nic", "bang again");
	WAIT_UNTIL(exists(DEBUGFS "/kept"));
	say("nic", "too late");
	EXPECT_STREQ("<run>|lead-up|bang|bang again", dump_story("--kept", "nic"));
	EXPECT_EQ(1, json_number(trigger(1), "fired"));

	tracectl("trigger", "del", "1");
	tracectl("clear");
	tracectl("clear", "--kept");
	add("nic", "--match", "bang", "--do", "freeze", "--after", "1s");
	say("nic", "bang");
	say("nic", "aftermath");
	WAIT_UNTIL(strcmp(file_value(SYSFS "/frozen"), "0"));
	EXPECT_CONTAINS(dump_story("--kept", "nic"), "|bang|aftermath");
}

CASE(a_record_has_to_match_everything)
{
	rare("named 0 0");
	add("rare", "--where", "state=broken", "--where", "flags=write", "--do", "keep");
	add("rare", "--where", "function=run_err*", "--match", "-5 of disk", "--do", "keep");
	add("r*", "--group", "timing", "--do", "keep");
	add("rare", "--where", "comm=nobody", "--do", "panic");
	rare("named -1 1");
	rare("named 1 2");
	rare("error tape");
	rare("say 3 1 -5 of disk");
	EXPECT_FALSE(exists(DEBUGFS "/kept"));
	rare("named -1 3");
	rare("error disk");
	for (int id = 1; id <= 4; id++)
		EXPECT_EQ(id <= 2, json_number(trigger(id), "fired"));

	/* A trigger that takes the place of another owes nothing to its verdicts on the sites. */
	tracectl("trigger", "del", "ALL");
	add("rare", "--match", "n=3", "--do", "freeze");
	rare("chatter 10");
	EXPECT_CONTAINS(dump_story("rare"), "n=0..3|<");
}

CASE(a_tracepoint_fires_one)
{
	tracectl("events", "syscalls:sys_enter_close", "--on");
	add("events*", "--where", "fd=98765", "--do", "keep");
	close(98764);
	EXPECT_EQ(0, json_number(trigger(1), "fired"));
	close(98765);
	EXPECT_EQ(1, json_number(trigger(1), "fired"));
	EXPECT_CONTAINS(file_value(DEBUGFS "/kept/info"), "fd=98765");
}

CASE(one_that_always_fires_rests_and_pushes_out_no_crash)
{
	const char *first = SAVED "/crash.1";
	struct json_object *row;

	forget_saved();
	provoke_oops();
	tracectl("save", SAVED);
	rare("flood");
	add("rare", "--do", "keep");
	WAIT_UNTIL(!strcmp(json_text(trigger(1), "state"), "resting"));
	rare("flood");
	row = trigger(1);
	EXPECT_EQ(5, json_number(row, "fired"));
	EXPECT_CONTAINS(tracectl("status"), "trigger 1: has fired too often, and rests for");
	EXPECT_EQ(5 - json_number(row, "missed"),
		  occurrences(tracectl("save", SAVED, "--keep", "1"), "saved "));
	EXPECT_CONTAINS(tracectl("report", first, "--tail", "1"), NULL_REPORT);
	EXPECT_FALSE(exists(SAVED "/crash.2"));
}

CASE(a_settings_file_owns_its_triggers)
{
	static const char both[] =
		"trigger add nic --match 'I/O error' --do Keep --after 200ms\r\n"
		"trigger add usb --do freeze\n";
	static const char bad[] = "set nic rx\ntrigger add nic --group nonsense --do keep\n";

	file_save(CONF, (struct buffer){ (char *)both, strlen(both) });
	tracectl("apply", CONF);
	tracectl("apply", CONF);
	EXPECT_STREQ("I/O error", json_text(trigger(1), "match"));
	EXPECT_EQ(200000000, json_number(trigger(1), "after_ns"));
	EXPECT_STREQ(CONF, json_text(trigger(2), "file"));

	file_save(CONF, (struct buffer){ (char *)bad, strlen(bad) });
	EXPECT_REFUSAL(try_tracectl("apply", CONF), 1, CONF ":2: channel 'nic': ");
	EXPECT_EQ(2, occurrences(tracectl("trigger", "--json"), "\n"));
	tracectl("apply", "--undo", CONF);
	EXPECT_STREQ("", tracectl("trigger", "list", "--json"));
}

CASE(mistakes_change_nothing)
{
	EXPECT_REFUSAL(try_add("nic"), 2, "needs --do");
	EXPECT_REFUSAL(try_add("nic", "--do", "save"), 2, "keep, freeze or panic");
	EXPECT_REFUSAL(try_add("nic", "--do", "keep", "--where", "size"), 2, "no operator");
	EXPECT_REFUSAL(try_add("nic", "--do", "keep", "--after", "2m"), 2, "at most 60 seconds");
	EXPECT_REFUSAL(try_add("nic", "--do", "keep", "--match", "I/O", "error"), 2, "in quotes");
	EXPECT_REFUSAL(try_add("nic", "--do", "keep", "--group", "hub"), 1, "hub");
	EXPECT_REFUSAL(try_add("nic,usb", "--do", "keep"), 2, "a trigger for each channel");
	EXPECT_STREQ("", tracectl("trigger", "--json"));

	EXPECT_CONTAINS(try_add("nic", "--do", "keep", "--group", "rx").err, "not record 'rx'");
	EXPECT_STREQ("trigger 1\n", add("nic", "--do", "keep", "--group", "rx"));
	EXPECT_REFUSAL(try_tracectl("trigger", "del", "1", "7"), 1, "no trigger 7");
	EXPECT_STREQ("rx", json_text(trigger(1), "groups"));
	add("usb", "--do", "keep");
	tracectl("trigger", "del", "1,", "2");
	EXPECT_STREQ("", tracectl("trigger", "--json"));
}

CASE(a_condition_that_no_site_can_meet_is_pointed_out)
{
	static const char *const fitting[] = {
		"duration>50ms", "State=BUSY", "size>1M", "calls>0", "line=1", "comm=sh",
	};
	static const char *const unmet[] = { "durration>50ms", "duration>50MB", "fd=3" };
	static const char line[] = "\ntrigger add rare --where stat=1 --do keep\n";

	rare("chatter 0");
	for (size_t i = 0; i < ARRAY_SIZE(unmet); i++) {
		EXPECT_CONTAINS(try_add("rare", "--where", "line>0", "--where", unmet[i], "--do",
					"keep").err, text("--where '%s' fits no value", unmet[i]));
		EXPECT_STREQ("waiting", json_text(trigger(i + 1), "state"));
		EXPECT_STREQ(unmet[i], json_text(trigger(i + 1), "unmet"));
	}
	for (size_t i = 0; i < ARRAY_SIZE(fitting); i++)
		EXPECT_STREQ("", try_add("rare", "--where", fitting[i], "--do", "keep").err);
	EXPECT_CONTAINS(tracectl("trigger"), "waiting for a site with durration>50ms");

	tracectl("events", "syscalls:sys_enter_close", "--on");
	EXPECT_STREQ("armed", json_text(trigger(3), "state"));
	file_save(CONF, (struct buffer){ (char *)line, strlen(line) });
	EXPECT_CONTAINS(try_tracectl("apply", CONF).err, CONF ":2: --where 'stat=1' fits no");
}

CASE(each_that_matches_fires_and_a_deleted_one_only_keeps)
{
	add("nic", "--do", "panic", "--after", "3s");
	add("nic", "--do", "keep");
	say("nic", "bang");
	tracectl("trigger", "del", "1");
	EXPECT_EQ(1, json_number(trigger(2), "fired"));
	/* What waits for its aftermath keeps its call sites, though the rings need them no more. */
	tracectl("clear");
	module_unload("tc_driver");
	tracectl("clear", "--stacks");
	tracectl("clear", "--kept");
	WAIT_UNTIL(exists(DEBUGFS "/kept"));
	EXPECT_STREQ("<run>|bang", dump_story("--kept", "nic"));
	EXPECT_FALSE(json_flag(status(), "frozen"));
}

CASE(errors_get_through_while_a_flooded_ring_is_held)
{
	cpu_pin(0);
	rare("chatter 1");
	EXPECT_CONTAINS(try_add("kmsg", "--match", "I/O error", "--do", "keep").err, "is off");
	tracectl("set", "kmsg", "all");
	rare("held");
	EXPECT_EQ(1, json_number(trigger(1), "fired"));
	EXPECT_CONTAINS(dump_story("rare", "--level", "warn"), "|a warning|<refused ");
	EXPECT_CONTAINS(dump_story("rare", "--level", "warn"), "|the error -5 of the hold");
	EXPECT_CONTAINS(file_value(DEBUGFS "/kept/info"), "refused while a lead-up was copied: ");
}

CASE(the_recorder_unloads_while_one_waits_for_its_aftermath)
{
	region_start();
	add("nic", "--do", "panic", "--after", "1m");
	say("nic", "bang");
	recorder_restart(IN_REGION);
	EXPECT_STREQ("<run>|bang", dump_story("--kept", "nic"));
}

TEST_HARNESS_MAIN
