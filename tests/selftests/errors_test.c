// SPDX-License-Identifier: GPL-2.0
/* What goes wrong gets a status and a message that says what to do, and changes nothing. */
/* quick-kernel: 6.1 */
#include <sched.h>
#include <sys/mount.h>
#include <sys/stat.h>

#include "lib/fixture.h"

/* For this case alone. */
static void mount_tmpfs(const char *path, const char *options)
{
	if (unshare(CLONE_NEWNS) || mount(NULL, path, "tmpfs", 0, options))
		fail("cannot mount a tmpfs on %s: %m", path);
}

CASE(help_needs_no_module)
{
	static const char *const commands[] = {
		"list", "set", "stream", "dump", "report", "mark", "freeze", "thaw", "clear",
	};
	const char *overview;

	recorder_unload();
	overview = tracectl("--help");
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		EXPECT_CONTAINS(overview, commands[i]);
		EXPECT_CONTAINS(tracectl(commands[i], "--help"), text("tracectl %s", commands[i]));
	}
	EXPECT_CONTAINS(tracectl("set", "-h"), "--level");
	EXPECT_FALSE(module_is_loaded("tracechan"));
}

CASE(usage_errors)
{
	EXPECT_REFUSAL(job_run((const char *[]){ NULL }), 2, "tracectl");
	EXPECT_REFUSAL(try_tracectl("dmup"), 2, "dmup");
	EXPECT_REFUSAL(try_tracectl("dump", "--jsno"), 2, "jsno");
	EXPECT_REFUSAL(try_tracectl("dump", "--level", "loud"), 2, "loud");
	EXPECT_REFUSAL(try_tracectl("dump", "--cpu", "first"), 2, "first");
	/* A file selects by channel only. */
	EXPECT_REFUSAL(try_tracectl("dump", "--cpu", "0", "-o", "/tmp/filtered"), 2, "-o");
	EXPECT_REFUSAL(try_tracectl("set"), 2, "set");
	EXPECT_REFUSAL(try_tracectl("report"), 2, "report");
	EXPECT_REFUSAL(try_tracectl("mark"), 2, "mark");
}

CASE(mistyped_names)
{
	struct job job;

	say("nic", "kept");
	EXPECT_REFUSAL(try_tracectl("set", "nci", "all"), 1, "nci");
	EXPECT_REFUSAL(try_tracectl("dump", "nci"), 1, "nci");
	EXPECT_REFUSAL(try_tracectl("clear", "nic", "nci"), 1, "nci");
	EXPECT_CONTAINS(try_tracectl("dump", "--group", "txx").err, "txx");
	EXPECT_STREQ("kept", debugfs_messages("nic"));

	job = try_tracectl("set", "nic", "txx");
	EXPECT_CONTAINS(job.err, "txx");
	EXPECT_CONTAINS(job.err, "power");

	tracectl("dump", "-o", "/tmp/names");
	EXPECT_CONTAINS(try_tracectl("report", "/tmp/names", "nci").err, "nci");
	EXPECT_REFUSAL(try_tracectl("report", "/tmp/absent"), 1, "/tmp/absent");
	EXPECT_REFUSAL(try_tracectl("report", "/proc/version"), 1, "/proc/version");
	EXPECT_REFUSAL(try_tracectl("dump", "-o", "/tmp/absent/file"), 1, "/tmp/absent/file");
}

CASE(full_disk)
{
	struct job to_stdout = { .out_fd = file_open("/dev/full", O_WRONLY) };

	mkdir("/tmp/small", 0755);
	mount_tmpfs("/tmp/small", "size=8k");
	driver("fill nic 0 3000");
	EXPECT_REFUSAL(try_tracectl("dump", "-o", "/tmp/small/out"), 1, "No space left");
	unlink("/tmp/small/out");
	EXPECT_REFUSAL(try_tracectl("stream", "--all", "-o", "/tmp/small/out"), 1, "No space left");

	job_start(&to_stdout, ARGS("dump"));
	job_wait(&to_stdout);
	EXPECT_REFUSAL(to_stdout, 1, "No space left");
}

CASE(module_is_loaded_on_demand)
{
	recorder_unload();
	tracectl("mark", "loaded");
	EXPECT_STREQ("loaded", debugfs_messages("messages"));
}

CASE(module_is_missing)
{
	struct job job;

	recorder_unload();
	mount_tmpfs("/lib/modules", "");
	job = try_tracectl("list");
	EXPECT_REFUSAL(job, 1, "module");
	EXPECT_CONTAINS(job.err, "install");
}

CASE(ordinary_user_is_told_to_use_sudo)
{
	const char *const *commands[] = {
		ARGS("list"), ARGS("set", "nic", "all"), ARGS("stream", "--all"), ARGS("dump"),
		ARGS("mark", "forged"), ARGS("freeze"), ARGS("clear"),
	};

	say("nic", "secret");
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		struct job job = { .uid = NOBODY };

		job_start(&job, commands[i]);
		job_wait(&job);
		EXPECT_REFUSAL(job, 1, "sudo");
		EXPECT_STREQ("", job.out);
	}
	EXPECT_STREQ("0x8000000000000000", setting("nic", "mask"));
	EXPECT_STREQ("0", file_value(SYSFS "/frozen"));
	EXPECT_STREQ("secret", dump_story("nic", "messages"));
}

TEST_HARNESS_MAIN
