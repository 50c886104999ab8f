// SPDX-License-Identifier: GPL-2.0
/* The channel "locks", "tracectl locks" and "tracectl sleeps", on waits whose causes are known. */
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "lib/fixture.h"

#define TRACING		"/sys/kernel/tracing"
#define BEGIN_EVENT	TRACING "/events/lock/contention_begin"
#define END_EVENT	TRACING "/events/lock/contention_end"
#define COMMAND		"/sys/kernel/debug/tc_blame/command"
#define MIN_WAIT	SYSFS "/lock_min_wait_ns"
#define IMAGE		"/tmp/locks.tchan"
#define CROWDED		"/tmp/crowded"
#define CREATORS	12
#define HELD_IN		"\"holder_stack\":{\"caller\":\""

/* Runs a command of tc_blame under "tracectl locks". */
#define blame(command, ...) \
	tracectl("locks", "--json", __VA_ARGS__, "--", "sh", "-c", \
		 text("echo %s >" COMMAND, command))

static void load_blame(void)
{
	if (!module_is_loaded("tc_blame"))
		module_load("tc_blame", "");
}

/* The first node at @depth whose line has both parts, or NULL. */
static struct json_object *node(const char *report, uint64_t depth, const char *a, const char *b)
{
	char *lines = text("%s", report), *line;

	while ((line = take_line(&lines)))
		if (contains(line, text("\"depth\":%" PRIu64 ",", depth)) && contains(line, a) &&
		    contains(line, b))
			return json_line(line);
	return NULL;
}

/* Of a lock, or of one @caller under it. */
static uint64_t figure(const char *report, const char *lock, const char *caller, const char *key)
{
	struct json_object *found = node(report, caller ? 2 : 1, text("\"name\":\"%s\"", lock),
					 caller ? text("\"caller\":\"%s\"", caller) : "");

	return found ? json_number(found, key) : 0;
}

static void ftrace_start(const char *lock)
{
	const char *symbols = file_read("/proc/kallsyms").data;
	const char *name = strstr(symbols, text(" %s\t[tc_blame]", lock));

	if (!name)
		fail("%s is not in /proc/kallsyms", lock);
	file_write(END_EVENT "/filter", text("lock_addr == 0x%.16s", name - 18));
	/* The flags of a wait for a spinlock are 1. */
	file_write(BEGIN_EVENT "/filter", text("lock_addr == 0x%.16s && flags == 1", name - 18));
	close(file_open(TRACING "/trace", O_WRONLY | O_TRUNC));
	/* An oops in an earlier test has switched it off. */
	file_write(TRACING "/tracing_on", "1");
	file_write(BEGIN_EVENT "/enable", "1");
	file_write(END_EVENT "/enable", "1");
}

static uint64_t ftrace_stop(void)
{
	const char *trace;

	file_write(END_EVENT "/enable", "0");
	file_write(END_EVENT "/filter", "0");
	file_write(BEGIN_EVENT "/enable", "0");
	file_write(BEGIN_EVENT "/filter", "0");
	trace = file_read(TRACING "/trace").data;
	/* An rtmutex starts with a spinlock, whose own waits therefore have the same address. */
	return occurrences(trace, "contention_end:") - occurrences(trace, "contention_begin:");
}

static void check_three_to_one(struct __test_metadata *_metadata, const char *kind,
			       const char *group)
{
	const char *lock = text("blame_%s", kind), *report;
	uint64_t waits, counted;
	double all, slow, quick;

	load_blame();
	ftrace_start(lock);
	report = blame(text("contend %s 60 15000", kind), "--group", group);
	waits = ftrace_stop();
	counted = figure(report, lock, NULL, "count");
	EXPECT_GE(waits, counted);
	/* A wait is untracked if the host stops a CPU inside a probe. It does not name its lock. */
	EXPECT_LE(waits, counted + json_number(event_find(report, "summary"), "untracked"));
	EXPECT_LE(50U, counted);
	EXPECT_EQ(0U, json_number(event_find(report, "summary"), "lost"));

	all = figure(report, lock, NULL, "total_ns");
	slow = figure(report, lock, "hold_long", "total_ns");
	quick = figure(report, lock, "hold_short", "total_ns");
	TH_LOG("hold_long %.1f%%, hold_short %.1f%%", 100 * slow / all, 100 * quick / all);
	/* The rest is the time that a woken waiter takes to run, which is the host's affair. */
	ASSERT_GT(slow + quick, all / 2);
	EXPECT_LE(70, (int)(100 * slow / (slow + quick)));
	EXPECT_GT(80, (int)(100 * slow / (slow + quick)));
}

CASE(blames_the_holders_of_a_mutex)
{
	check_three_to_one(_metadata, "mutex", mutex_group());
}

CASE(blames_the_writers_of_an_rwsem)
{
	if (kernel_is_realtime())
		SKIP(return, "here a writer waits for an rtmutex");
	check_three_to_one(_metadata, "rwsem", "rwsem");
}

/* A spinlock reports only its third contender, and a busy host may not run three at once. */
static bool has_blamed(const char *kind, const char *group, const char *name, const char *holder)
{
	const char *report = blame(text("contend %s 16 3000", kind), "--group", group, "--by",
				   "lock,waiter-stack,holder,holder-stack");

	return node(report, 2, text("%s\",\"kind\":\"%s\"", name, group), "\"caller\":\"hold_") &&
	       node(report, 4, name, holder);
}

CASE(reports_each_kind_of_lock)
{
	static const char *const kinds[] = { "rtmutex", "percpu_rwsem", "spinlock", "rwlock" };
	/* On PREEMPT_RT the last two are rtmutexes. */
	const size_t count = ARRAY_SIZE(kinds) - 2 * kernel_is_realtime();
	const char *known = HELD_IN "hold_";

	load_blame();
	for (size_t i = 0; i < count; i++) {
		TH_LOG("%s", kinds[i]);
		WAIT_UNTIL(has_blamed(kinds[i], kinds[i], text("blame_%s", kinds[i]), known));
	}
	EXPECT_TRUE(has_blamed("semaphore", "semaphore", "blame_semaphore", "\"holder\":null"));
	EXPECT_TRUE(node(blame("contend heap 8 3000", "--group", mutex_group()), 2, "\"name\":\"#",
			 known));
}

CASE(reads_the_history_and_a_file_alike)
{
	load_blame();
	setting_write("locks", "mask", mutex_group());
	module_command("tc_blame", "contend mutex 8 3000");
	setting_write("locks", "mask", "none");
	tracectl("dump", "-o", IMAGE);

	EXPECT_STREQ(tracectl("locks"), tracectl("locks", IMAGE));
	EXPECT_CONTAINS(tracectl("locks", IMAGE), "held in hold_long [tc_blame]\n");
	EXPECT_CONTAINS(tracectl("locks", "--folded", "--by", " Lock, HOLDER_STACK"),
			";take_turns [tc_blame];hold_long [tc_blame] ");
	EXPECT_CONTAINS(tracectl("locks", "--group", "rwsem"), "no waits");
	EXPECT_REFUSAL(try_tracectl("locks", "--by", "owner"), 2, "'owner' is not one of");
	EXPECT_REFUSAL(try_tracectl("locks", "--by", "lock,lock"), 2, "twice");
	EXPECT_REFUSAL(try_tracectl("locks", "--min-wait", "soon"), 2, "--min-wait");
	EXPECT_REFUSAL(try_tracectl("locks", "sleep", "1"), 2, "goes after --");
	EXPECT_REFUSAL(try_tracectl("locks", IMAGE, "--", "true"), 2, "choose one");
}

CASE(leaves_out_short_waits)
{
	const char *records;

	load_blame();
	file_write(MIN_WAIT, "100 S\n");
	EXPECT_EQ(EINVAL, file_try_write(MIN_WAIT, "-1"));
	setting_write("locks", "mask", mutex_group());
	module_command("tc_blame", "contend mutex 8 3000");
	/* If the host stops a CPU inside a probe, a wait is untracked, and its length unknown. */
	records = tracectl("dump", "locks", "--json");
	EXPECT_EQ(occurrences(records, "\"name\":\"wait untracked\""),
		  occurrences(records, "\"type\":\"event\""));

	EXPECT_LE(20000000U, figure(blame("contend mutex 8 10000", "--min-wait", "20ms"),
				    "blame_mutex", NULL, "mean_ns"));
	EXPECT_CONTAINS(tracectl("dump", "locks"), "wait end");
	EXPECT_STREQ("", tracectl("dump", "locks", "--where", "wait<20ms"));
	EXPECT_STREQ("100000000000", file_value(MIN_WAIT));
}

static char *settings(void)
{
	return text("%s %s %s", setting("locks", "mask"), setting("locks", "level"),
		    setting("locks", "size"));
}

CASE(undoes_only_what_it_switched_on)
{
	struct job job = {};
	const char *before;

	tracectl("set", "locks", "rwsem", "--level", "warn");
	before = settings();
	EXPECT_CONTAINS(tracectl("locks", "--", "cat", text(SYSFS "/channels/locks/mask")),
			"0x7f\n");
	EXPECT_STREQ(before, settings());
	EXPECT_REFUSAL(try_tracectl("locks", "--", "false"), 1, "status 1");
	EXPECT_REFUSAL(try_tracectl("locks", "--", "/nonexistent"), 1, "cannot run");
	EXPECT_STREQ(before, settings());

	job_start(&job, ARGS("locks", "--group", "mutex,rwsem", "--", "sleep", "1000"));
	WAIT_UNTIL(!strcmp(setting("locks", "mask"), "0x3"));
	setting_write("locks", "mask", "+rtmutex");
	EXPECT_EQ(0, job_interrupt(&job));
	EXPECT_CONTAINS(job.out, "wait");
	EXPECT_STREQ("0x6", setting("locks", "mask"));
	EXPECT_STREQ("warn", setting("locks", "level"));
}

static void start_watching(struct job *job, const char *min_wait, const char *flag)
{
	unlink(flag);
	job_start(job, ARGS("locks", "--json", "--min-wait", min_wait, "--", "sh", "-c",
			    text("touch %s; exec sleep 1000", flag)));
	WAIT_UNTIL(exists(flag));
}

CASE(overlapping_runs_each_get_their_own_waits)
{
	struct job first = {}, all = {}, slow = {};

	load_blame();
	start_watching(&first, "100s", "/tmp/first");
	start_watching(&all, "0", "/tmp/all");
	start_watching(&slow, "100s", "/tmp/slow");
	ASSERT_EQ(0, job_interrupt(&first));
	module_command("tc_blame", "contend mutex 8 3000");
	ASSERT_EQ(0, job_interrupt(&all));
	ASSERT_EQ(0, job_interrupt(&slow));

	EXPECT_LT(0, figure(all.out, "blame_mutex", NULL, "count"));
	EXPECT_EQ(0, figure(slow.out, "blame_mutex", NULL, "count"));
	EXPECT_STREQ("0x0", setting("locks", "mask"));
}

CASE(a_killed_run_leaves_nothing_behind)
{
	const char *before = settings();
	struct job job = {};

	job_start(&job, ARGS("locks", "--min-wait", "7ms", "--", "sleep", "5"));
	WAIT_UNTIL(!strcmp(settings(), "0x7f info 1048576"));
	EXPECT_STREQ("7000000", file_value(MIN_WAIT));
	kill(job.pid, SIGKILL);
	job_wait(&job);
	EXPECT_STREQ(before, settings());
	EXPECT_STREQ("0", file_value(MIN_WAIT));
}

CASE(does_not_blame_a_reader_that_has_exited)
{
	const char *report;

	load_blame();
	report = blame("abandon", "--by", "lock,holder");
	ASSERT_EQ(1U, figure(report, "blame_rwsem", NULL, "count"));
	EXPECT_TRUE(node(report, 2, "blame_rwsem", "\"holder\":null"));
	EXPECT_FALSE(node(report, 2, "blame_rwsem", "\"holder\":{"));
}

/* Looking a name up takes the directory's lock for reading, and the other two for writing. */
static void crowd_a_directory(void)
{
	pid_t children[CREATORS];

	for (int i = 0; i < CREATORS; i++) {
		children[i] = fork();
		if (children[i] < 0)
			fail("fork: %m");
		while (!children[i]) {
			const char *path = text(CROWDED "/%d", i);

			close(open(path, O_CREAT | O_WRONLY, 0600));
			unlink(path);
			if (!access(path, F_OK))
				_exit(1);
		}
	}
	usleep(300000);
	for (int i = 0; i < CREATORS; i++)
		kill(children[i], SIGKILL);
	for (int i = 0; i < CREATORS; i++)
		waitpid(children[i], NULL, 0);
}

static bool names_the_path_of_open(void)
{
	const char *report;
	struct job job = {};

	/* Its tasks exit while a report is being made, and the probes go while they wait. */
	job_start(&job, ARGS("locks", "--", "sleep", "0.1"));
	crowd_a_directory();
	if (job_wait(&job))
		fail("tracectl locks: %s", job.err);

	setting_write("locks", "mask", "rwsem");
	crowd_a_directory();
	report = tracectl("locks", "--json", "--by", "lock,waiter-stack,holder-stack");
	setting_write("locks", "mask", "none");
	return node(report, 2, "\"kind\":\"rwsem\"", "\"function\":\"path_openat\"") &&
	       (node(report, 3, "\"kind\":\"rwsem\"", HELD_IN "do_unlinkat\"") ||
		node(report, 3, "\"kind\":\"rwsem\"", HELD_IN "filename_unlinkat\""));
}

CASE(names_the_lock_path_of_file_creation)
{
	struct stat directory;

	mkdir(CROWDED, 0700);
	ASSERT_EQ(0, mount("tmpfs", CROWDED, "tmpfs", 0, NULL));
	WAIT_UNTIL(names_the_path_of_open());
	ASSERT_EQ(0, stat(CROWDED, &directory));
	EXPECT_CONTAINS(tracectl("locks", "--top", "0"),
			text("rwsem i_rwsem of directory %lu on tmpfs\n", directory.st_ino));
	EXPECT_EQ(0, umount(CROWDED));
}

static void *map_and_unmap(void *result)
{
	for (int i = 0; i < 50; i++)
		munmap(mmap(NULL, 1 << 20, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE,
			    -1, 0), 1 << 20);
	return result;
}

static bool names_our_mmap_lock(void)
{
	pthread_t threads[4];

	for (size_t i = 0; i < ARRAY_SIZE(threads); i++)
		pthread_create(&threads[i], NULL, map_and_unmap, NULL);
	for (size_t i = 0; i < ARRAY_SIZE(threads); i++)
		pthread_join(threads[i], NULL);
	return contains(tracectl("locks", "--json"),
			text("\"name\":\"mmap_lock of locks_test-%d\"", getpid()));
}

CASE(names_the_mmap_lock_of_a_process)
{
	if (kernel_is_realtime())
		SKIP(return, "a writer waits for the rtmutex inside the semaphore");
	setting_write("locks", "mask", "rwsem");
	WAIT_UNTIL(names_our_mmap_lock());
}

CASE(sleeps_are_summed_by_stack_and_waker)
{
	static const char script[] = "sleep 0.5 | cat";
	const char *report = tracectl("sleeps", "--json", "--by", "task,stack,waker", "--",
				      "sh", "-c", script);
	struct json_object *timed = node(report, 3, "nanosleep\"", "\"comm\":\"(timer)\"");

	ASSERT_NE(NULL, timed);
	EXPECT_EQ(1, json_number(timed, "count"));
	EXPECT_GE(json_number(timed, "total_ns"), 400000000);
	EXPECT_NE(NULL, node(report, 3, "pipe_read\"", "\"comm\":\"sleep\""));
	/* Only the command's own tasks count, and its settings have gone with it. */
	EXPECT_FALSE(node(report, 1, "\"comm\":\"rcu_", ""));
	EXPECT_FALSE(contains(report, "do_wait"));
	EXPECT_GE(json_number(event_find(report, "summary"), "for_children"), 1);
	EXPECT_STREQ("0x0", setting("sched", "mask"));
	EXPECT_CONTAINS(tracectl("sleeps", "--folded", "--", "sh", "-c", script), "sleep;(timer) ");
	EXPECT_CONTAINS(tracectl("sleeps", "--top", "1", "--", "sh", "-c", script),
			" more; --top 0 shows all)\n");
}

TEST_HARNESS_MAIN
