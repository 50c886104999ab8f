// SPDX-License-Identifier: GPL-2.0
/* tracectl events and sites: the list of choices, its settings files, and the profiles. */
/* part: sources */
/* quick-kernel: none */
#include <sys/stat.h>

#include "lib/fixture.h"
#include "lib/netlink.h"

#define ETC	"/etc/tracechan.d"
#define FILE_A	"/tmp/a.conf"

static void shell(const char *command)
{
	if (system(command))
		fail("'%s' failed", command);
}

static const char *save(const char *content)
{
	file_save(FILE_A, (struct buffer){ (char *)content, strlen(content) });
	return FILE_A;
}

/* One key of each line, joined by commas. If @flag is given, only of the lines that have it. */
static const char *column(char *lines, const char *key, const char *flag)
{
	const char *all = "";

	for (char *line; (line = take_line(&lines));)
		if (!flag || json_flag(json_line(line), flag))
			all = text("%s%s%s", all, *all ? "," : "", json_text(json_line(line), key));
	return all;
}

#define events_on(...)		column(tracectl("events", "--json", __VA_ARGS__), "name", "on")
#define choices_of(command)	column(tracectl(command, "--choices", "--json"), "pattern", NULL)

CASE(the_last_choice_wins_and_removes_those_that_it_covers)
{
	EXPECT_STREQ("2 tracepoints on\n", tracectl("events", "SIGNAL", "--on"));
	EXPECT_STREQ("1 tracepoint switched off\n",
		     tracectl("events", "signal/signal_deliver", "--off"));
	EXPECT_STREQ("signal_generate", events_on("signal:*"));
	EXPECT_STREQ("SIGNAL,signal:signal_deliver", choices_of("events"));

	EXPECT_STREQ("3 tracepoints on (1 already)\n",
		     tracectl("events", "signal,task_rename", "--stack"));
	EXPECT_STREQ("signal,task_rename", choices_of("events"));
	EXPECT_STREQ("signal_deliver,signal_generate,task_rename",
		     column(tracectl("events", "--enabled", "--json"), "name", "stack"));
	tracectl("events", "--off");
	EXPECT_STREQ("", events_on("*"));
	EXPECT_STREQ("", choices_of("events"));
}

CASE(a_filter_decides_and_one_that_fits_nothing_changes_nothing)
{
	struct job partial;

	signal(SIGUSR1, SIG_IGN);
	signal(SIGUSR2, SIG_IGN);
	tracectl("events", "signal_generate", "--filter",
		 text("sig == %d && common_pid == %d", SIGUSR2, getpid()));
	EXPECT_REFUSAL(try_tracectl("events", "task_rename", "signal:*", "--filter", "oldcomm==x"),
		       1, "'oldcomm' is not a member; there are: sig errno");
	EXPECT_REFUSAL(try_tracectl("events", "--filter", "sig =="), 2, "at the end of the filter");
	EXPECT_STREQ("signal_generate", events_on("*"));
	raise(SIGUSR1);
	raise(SIGUSR2);
	EXPECT_EQ(1, json_number(listed("events.signal"), "written"));

	partial = try_tracectl("events", "signal:*", "--filter", "result == 0");
	EXPECT_EQ(0, partial.status);
	EXPECT_STREQ("1 tracepoint on, and 1 not\n", partial.out);
	EXPECT_CONTAINS(partial.err, "signal:signal_deliver is not recorded: ");
	EXPECT_CONTAINS(partial.err, "'result' is not a member");
	EXPECT_STREQ("signal_generate", events_on("signal"));
	EXPECT_REFUSAL(try_tracectl("events", "task_rename", "--filter", "a==1", "--optional"), 0,
		       "'a' is not a member");
}

CASE(a_choice_waits_for_its_module_and_says_so)
{
	if (small_kernel_fails("modprobe -nq jbd2"))
		SKIP(return, "this kernel has no jbd2");
	EXPECT_REFUSAL(try_tracectl("events", "sched_swich"), 1, "did you mean 'sched_switch'?");
	EXPECT_REFUSAL(try_tracectl("events", "blok:*", "--on"), 0,
		       "waits for a module to load; did you mean 'block'?");
	EXPECT_REFUSAL(try_tracectl("events", "irq:sched_switch", "--on"), 0,
		       "did you mean 'sched:sched_switch'?");
	EXPECT_REFUSAL(try_tracectl("sites", "--module", "absent", "--on"), 0, "waits");
	EXPECT_CONTAINS(tracectl("status"), "waiting for a module: sites --module absent\n");
	EXPECT_REFUSAL(try_tracectl("events", "blok:*"), 0, "is chosen, and waits");

	tracectl("events", "jbd2:jbd2_end_commit", "--on");
	shell("modprobe jbd2");
	EXPECT_STREQ("jbd2_end_commit", events_on("jbd2"));
	tracectl("clear", "--pending");
	EXPECT_STREQ("jbd2:jbd2_end_commit", choices_of("events"));
	EXPECT_STREQ("", choices_of("sites"));
	tracectl("events", "--off");
	shell("rmmod jbd2");
}

/* A kprobe's event is listed with the tracepoints, but cannot be recorded. */
CASE(a_switch_that_achieves_nothing_fails)
{
	if (small_kernel_fails("test -e /sys/kernel/tracing/kprobe_events"))
		SKIP(return, "this kernel has no events of kprobes");
	shell("echo p:tc/probe kernel_restart >> /sys/kernel/tracing/kprobe_events");
	EXPECT_REFUSAL(try_tracectl("events", "tc:probe", "--on"), 1, "tc:probe is not recorded: ");
	EXPECT_CONTAINS(tracectl("events", "tc:*"), "failed");
	EXPECT_REFUSAL(try_tracectl("apply", save("events signal --on\nevents tc:* --on\n")), 1,
		       FILE_A ":2: no tracepoint that matches could be switched on");
	EXPECT_STREQ("2 tracepoints on, and 1 not\n", tracectl("events", "tc:*,signal", "--on"));
	shell("echo -:tc/probe >> /sys/kernel/tracing/kprobe_events");
}

CASE(sites_are_chosen_by_each_criterion_and_reset)
{
	char *lines = tracectl("sites", "--file", "drivers/base/dd.c", "--json");
	struct json_object *site = json_line(take_line(&lines));
	const char *place = text("DD.c:%" PRIu64, json_number(site, "line"));

	/* Some of its own sites are on. */
	module_unload("tc_driver");
	EXPECT_FALSE(json_flag(site, "on") || json_flag(site, "dmesg"));
	EXPECT_STREQ("1 site on\n", tracectl("sites", "--file", place, "--on"));
	EXPECT_STREQ(json_text(site, "format"),
		     column(tracectl("sites", "--enabled", "--json"), "format", "on"));
	EXPECT_STREQ("1 site switched off\n",
		     tracectl("sites", "--module", json_text(site, "module"), "--function",
			      json_text(site, "function"), "--format", json_text(site, "format"),
			      "--off"));
	EXPECT_REFUSAL(try_tracectl("sites", "--file", "dd.c:1"), 1,
		       text("the nearest site is at line %" PRIu64, json_number(site, "line")));

	tracectl("sites", "--reset");
	tracectl("sites", "--file", "drivers/base/", "--on");
	tracectl("sites", "--file", "dd.c", "--reset");
	EXPECT_STREQ("", column(tracectl("sites", "--file", "dd.c", "--json"), "file", "on"));
	EXPECT_CONTAINS(tracectl("sites", "--enabled"), "drivers/base/core.c:");
	tracectl("sites", "--reset");
	EXPECT_STREQ("", choices_of("sites"));
}

CASE(a_file_is_replaced_and_the_latest_change_wins)
{
	tracectl("events", "signal_deliver", "--on");
	tracectl("apply", save("events signal --off\nevents task_rename --on\n"
			       "set events.task --size 128K\n"));
	EXPECT_STREQ("task_rename", events_on("signal,task"));
	EXPECT_STREQ("131072", setting("events.task", "size"));
	tracectl("events", "task", "--off");
	EXPECT_STREQ("", events_on("signal,task"));
	tracectl("apply", FILE_A);
	EXPECT_STREQ("task_rename", events_on("signal,task"));

	tracectl("apply", save("set events.signal --size 512K\nevents signal_generate --on\n"));
	EXPECT_STREQ("signal_deliver,signal_generate", events_on("signal,task"));
	EXPECT_STREQ("524288", setting("events.signal", "size"));
	unlink(FILE_A);
	tracectl("apply", "--undo", FILE_A);
	EXPECT_STREQ("signal_deliver", events_on("signal,task"));
}

CASE(a_mistake_in_a_file_changes_no_choice_and_no_setting)
{
	tracectl("apply", save("events task_rename --on\n"));
	tracectl("apply", "--check", save("events signal --on\n"));
	EXPECT_REFUSAL(try_tracectl("apply", save("set nic rx\nevents signal --filter a==1\n")), 1,
		       FILE_A ":2: signal:signal_");
	EXPECT_REFUSAL(try_tracectl("apply", save("events signal --on\nset nic absent\n")), 1,
		       FILE_A ":2: channel 'nic'");
	EXPECT_STREQ("task_rename", events_on("signal,task"));
	EXPECT_STREQ("0x8000000000000000", setting("nic", "mask"));
}

CASE(the_list_has_a_limit_and_can_always_be_emptied)
{
	const char *list = "";

	for (int i = 0; i < TCHAN_MAX_CHOICES; i++)
		list = text("%sabsent:%d,", list, i);
	tracectl("events", list, "--on", "--optional");
	EXPECT_REFUSAL(try_tracectl("events", "signal", "--on"), 1, "more than 512 choices");
	EXPECT_EQ(TCHAN_MAX_CHOICES,
		  occurrences(tracectl("events", "--choices", "--json"), "\"waiting\":true"));
	EXPECT_STREQ("0 tracepoints switched off, and 512 waiting choices taken back\n",
		     tracectl("events", "absent:*", "--off"));
	EXPECT_STREQ("", choices_of("events"));
}

#define profiles(flag)	column(tracectl("apply", "--list", "--json"), "name", flag)

CASE(each_profile_applies_in_silence_and_is_taken_back)
{
	static const char *const expected[][2] = {
		{ "gpu", "dma_fence_wait_start" }, { "hangs", "sched_switch" },
		{ "network", "kfree_skb" }, { "storage", "block_rq_issue" },
	};

	if (small_kernel_fails("modprobe -nq nvme-core"))
		SKIP(return, "the profiles are for a kernel with a distribution's drivers");
	EXPECT_STREQ("gpu,hangs,network,storage", profiles(NULL));
	for (size_t i = 0; i < ARRAY_SIZE(expected); i++) {
		const struct job job = try_tracectl("apply", expected[i][0]);

		EXPECT_EQ(0, job.status);
		EXPECT_STREQ("", job.err);
		EXPECT_STREQ(expected[i][1], events_on(expected[i][1]));
		EXPECT_STREQ(expected[i][0], profiles("applied"));
		EXPECT_FALSE(contains(tracectl("status"), "waiting"));
		tracectl("apply", "--undo", expected[i][0]);
		EXPECT_STREQ("", events_on("*"));
		EXPECT_STREQ("", choices_of("sites"));
	}
	EXPECT_STREQ("0x0", setting("locks", "mask"));
	EXPECT_REFUSAL(try_tracectl("apply", "storge"), 1, "did you mean 'storage'?");
}

CASE(a_link_applies_a_profile_at_boot_and_for_later_modules)
{
	if (small_kernel_fails("modprobe -nq nvme-core"))
		SKIP(return, "this kernel has no nvme-core");
	mkdir(ETC, 0755);
	ASSERT_EQ(0, symlink(text("%s/tools/tracectl/profiles/storage.conf", getenv("TC_BUILD")),
			     ETC "/50-disks.conf"));
	tracectl("apply");
	EXPECT_STREQ("storage", profiles("at_boot"));
	shell("modprobe -a nvme-core libata");
	EXPECT_STREQ("nvme_async_event,nvme_complete_rq", events_on("nvme"));
	EXPECT_CONTAINS(events_on("scsi"), "scsi_dispatch_cmd_done");
	EXPECT_CONTAINS(events_on("libata"), "ata_eh_done");
	EXPECT_FALSE(contains(tracectl("events", "--enabled"), " failed"));

	EXPECT_REFUSAL(try_tracectl("apply", "--undo", "storage"), 0,
		       "remove " ETC "/50-disks.conf");
	EXPECT_STREQ("", choices_of("events"));
	unlink(ETC "/50-disks.conf");
	rmdir(ETC);
	shell("modprobe -r nvme-core libata");
}

TEST_HARNESS_MAIN
