// SPDX-License-Identifier: GPL-2.0
/* tracectl threads and tracectl explain, on the running kernel. */
/* quick-kernel: 6.12 */
#include <linux/futex.h>
#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "lib/fixture.h"

#define ACTIONS	"/sys/kernel/debug/tc_threads/"

static void reload(void)
{
	if (module_is_loaded("tc_threads"))
		module_unload("tc_threads");
	module_load("tc_threads", "");
}

static void begin(void)
{
	reload();
	tracectl("set", "locks", mutex_group(), "rwsem");
}

/* Like fork(). The child does not outlive the test. */
static pid_t spawn(const char *name)
{
	const pid_t pid = fork();

	if (pid < 0)
		fail("cannot fork: %m");
	if (!pid && (prctl(PR_SET_PDEATHSIG, SIGKILL) || prctl(PR_SET_NAME, name)))
		_exit(1);
	return pid;
}

/* A task named after @action, which exits after it. */
static pid_t start(const char *action)
{
	const pid_t pid = spawn(action);

	if (!pid)
		_exit(file_try_write(text(ACTIONS "%s", action), "1"));
	return pid;
}

static int reap(pid_t pid)
{
	int status;

	if (waitpid(pid, &status, 0) != pid)
		fail("cannot wait for %d: %m", pid);
	return status;
}

static void stop(pid_t pid)
{
	kill(pid, SIGKILL);
	reap(pid);
}

static char *shown(pid_t pid)
{
	return tracectl("threads", "--pid", text("%d", pid));
}

static char *shown_json(pid_t pid)
{
	return tracectl("threads", "--json", "--pid", text("%d", pid));
}

/* The line before the first one that has @part. */
static char *line_before(char *lines, const char *part)
{
	char *line, *before = "";

	while ((line = take_line(&lines)) && !contains(line, part))
		before = line;
	return line ? before : "";
}

CASE(deadlock_is_named_with_both_stacks)
{
	pid_t ab, ba, bystander;
	char *all;

	begin();
	ab = start("a_then_b");
	ba = start("b_then_a");
	WAIT_UNTIL(contains(shown(ab), "== deadlock"));
	bystander = start("use_a");
	WAIT_UNTIL(contains(shown(bystander), "waiting to lock"));

	all = tracectl("threads");
	EXPECT_CONTAINS(all, text(": a_then_b-%d -> lock_b -> b_then_a-%d -> lock_a -> a_then_b-%d",
				  ab, ba, ab));
	EXPECT_CONTAINS(all, "\nkthreadd-2: S (sleeping)\n    at kthreadd+0x");
	EXPECT_CONTAINS(all, "deadlocks: 1\n# A lock that nobody waits for is not seen.");

	all = shown(ba);
	EXPECT_CONTAINS(all, text("a_then_b-%d: D (disk sleep)\n    at a_then_b+0x", ab));
	EXPECT_CONTAINS(all, text("b_then_a-%d: D (disk sleep)\n    at b_then_a+0x", ba));
	EXPECT_CONTAINS(all, "- holds lock_a, 2 waiting\n");
	EXPECT_CONTAINS(all, "- holds lock_b, 1 waiting\n");
	EXPECT_CONTAINS(line_before(strdup(all), text("- waiting to lock lock_b, held by %d ", ba)),
			"at a_then_b+0x");
	EXPECT_CONTAINS(line_before(strdup(all), text("- waiting to lock lock_a, held by %d ", ab)),
			"at b_then_a+0x");
	EXPECT_FALSE(contains(all, "mutex_lock"));

	all = tracectl("threads", "--plumbing", "--blocked");
	EXPECT_CONTAINS(all, "mutex_lock");
	EXPECT_FALSE(contains(all, "kthreadd"));
	EXPECT_CONTAINS(line_before(all, "waiting to lock lock_b"), "at a_then_b+0x");

	EXPECT_TRUE(json_flag(event_find(shown_json(ab), "deadlock"), "certain"));
	EXPECT_FALSE(json_flag(event_find(shown_json(bystander), "thread"), "deadlocked"));
	EXPECT_CONTAINS(shown_json(bystander), text("\"holder\":{\"pid\":%d,", ab));

	/* Saving it, and copying one channel of that, loses no wait. */
	tracectl("dump", "-o", "/tmp/whole.tchan");
	tracectl("report", "/tmp/whole.tchan", "nic", "-o", "/tmp/part.tchan");
	EXPECT_CONTAINS(tracectl("threads", "/tmp/part.tchan"), "-> lock_b -> b_then_a-");

	stop(ab);
	EXPECT_EQ(0, reap(ba));
	EXPECT_EQ(0, reap(bystander));
	all = tracectl("threads", "--blocked");
	EXPECT_CONTAINS(all, "deadlocks: 0\n");
	EXPECT_FALSE(contains(all, "lock_a"));
}

/* With PREEMPT_RT, only the channel knows the holder of a mutex. */
static void begin_unwatched(void)
{
	reload();
	if (kernel_is_realtime())
		tracectl("set", "locks", mutex_group());
}

static struct json_object *explained(const char *file)
{
	/* Without a file, the arguments end there. */
	return event_find(tracectl("explain", "--json", file), "explanation");
}

CASE(explain_finds_a_deadlock_while_locks_is_off)
{
	struct json_object *verdict;
	pid_t ab, ba, bystander;

	begin_unwatched();
	ab = start("a_then_b");
	/* However slow the guest is, the second task is then older than the first one's wait. */
	WAIT_UNTIL(contains(shown(ab), "at a_then_b+0x"));
	ba = start("b_then_a");
	WAIT_UNTIL(contains(shown(ab), "== deadlock"));
	bystander = start("use_a");
	WAIT_UNTIL(contains(tracectl("explain"),
			    "for mutex lock_a (with 1 more), held by a_then_b"));

	verdict = explained(NULL);
	EXPECT_STREQ("deadlock", json_text(verdict, "cause"));
	EXPECT_CONTAINS(json_text(verdict, "function"), "_then_");
	EXPECT_STREQ("tc_threads", json_text(verdict, "module"));
	tracectl("dump", "-o", "/tmp/whole.tchan");
	EXPECT_STREQ(json_text(verdict, "signature"),
		     json_text(explained("/tmp/whole.tchan"), "signature"));

	stop(ab);
	EXPECT_EQ(0, reap(ba));
	EXPECT_EQ(0, reap(bystander));
	EXPECT_STREQ("none", json_text(explained(NULL), "cause"));
}

CASE(a_deadlock_goes_through_a_work_item)
{
	pid_t canceller, ba;

	begin_unwatched();
	canceller = start("a_then_cancel");
	ba = start("b_then_a");
	WAIT_UNTIL(contains(shown(canceller), "== deadlock"));
	EXPECT_CONTAINS(shown(canceller), text("a_then_cancel-%d -> use_b -> kworker/", canceller));
	EXPECT_CONTAINS(shown_json(canceller), "\"lock\":\"use_b\",\"kind\":\"work\"");
	EXPECT_STREQ("a_then_cancel", json_text(explained(NULL), "function"));
	stop(ba);
	EXPECT_EQ(0, reap(canceller));
}

CASE(holders_that_exit_do_no_harm)
{
	pid_t writer, keeper, waiter;

	begin();
	/* The rwsem's owner word points to a task that is gone. */
	ASSERT_EQ(0, reap(start("keep_read")));
	writer = start("use_write");
	WAIT_UNTIL(contains(shown(writer), "waiting to lock table_sem, holder unknown; rwsem"));
	ASSERT_EQ(0, reap(start("drop_read")));
	EXPECT_EQ(0, reap(writer));

	keeper = spawn("keeper");
	if (!keeper) {
		file_write(ACTIONS "keep_a", "1");
		raise(SIGSTOP);
		_exit(0);
	}
	ASSERT_EQ(keeper, waitpid(keeper, NULL, WUNTRACED));
	waiter = start("use_a");
	WAIT_UNTIL(contains(shown(waiter), text("lock_a, held by %d (keeper)", keeper)));
	stop(keeper);
	EXPECT_CONTAINS(shown(keeper), ": exited\n    - holds lock_a, 1 waiting\n");
	stop(waiter);

	waiter = start("use_a");
	WAIT_UNTIL(contains(shown(waiter), "waiting to lock lock_a, holder unknown"));
	stop(waiter);
}

CASE(a_known_holder_stays_known_while_it_is_idle)
{
	pid_t keeper, waiter;

	begin();
	keeper = spawn("keeper");
	if (!keeper) {
		file_write(ACTIONS "keep_a", "1");
		raise(SIGSTOP);
		sleep(1000);
		_exit(0);
	}
	ASSERT_EQ(keeper, waitpid(keeper, NULL, WUNTRACED));
	waiter = start("use_a");
	WAIT_UNTIL(contains(shown(waiter), text("lock_a, held by %d (keeper)", keeper)));
	stop(waiter);

	kill(keeper, SIGCONT);
	WAIT_UNTIL(contains(shown(keeper), "nanosleep"));
	waiter = start("use_a");
	WAIT_UNTIL(contains(shown(waiter), "waiting to lock lock_a"));
	EXPECT_CONTAINS(shown(waiter), text("lock_a, held by %d (keeper)", keeper));
	stop(waiter);
	stop(keeper);
}

static void watch_locks(bool on)
{
	setting_write("locks", "mask", on ? "mutex,rwsem,rtmutex" : "none");
}

/* Whether a new task now has the address of the one that kept the locks. */
static bool find_heir(void)
{
	return !file_try_write(ACTIONS "find_heir", "1");
}

/* What a thread dump says of a waiter for each of the locks that "keep_all" takes. */
static char *wait_for_all(void)
{
	const pid_t waiters[] = { start("use_a"), start("use_write"), start("use_rt") };
	const char *pids = text("%d,%d,%d", waiters[0], waiters[1], waiters[2]);
	char *dump;

	WAIT_UNTIL((dump = tracectl("threads", "--pid", pids)) && contains(dump, "lock lock_a") &&
		   contains(dump, "lock table_sem") && contains(dump, "lock lock_rt"));
	for (size_t i = 0; i < ARRAY_SIZE(waiters); i++)
		stop(waiters[i]);
	return dump;
}

static void expect_no_holder(struct __test_metadata *_metadata)
{
	/* With PREEMPT_RT, a writer waits for the rtmutex inside the semaphore. */
	const char *const locks[] = {
		"lock_a", kernel_is_realtime() ? "table_sem+0x8" : "table_sem", "lock_rt",
	};
	const char *dump = wait_for_all();
	const char *blame = tracectl("locks", "--json", "--by", "lock,holder");

	for (size_t i = 0; i < ARRAY_SIZE(locks); i++) {
		const char *name = text("\"name\":\"%s\"", locks[i]);
		char *lines = text("%s", blame), *line;

		EXPECT_CONTAINS(dump, text("lock %s, holder unknown", locks[i]));
		EXPECT_CONTAINS(blame, name);
		/* The heir may really have held some of the kernel's own locks. */
		while ((line = take_line(&lines)))
			EXPECT_FALSE(contains(line, name) && contains(line, "heir"));
	}
}

CASE(the_next_task_does_not_inherit_locks)
{
	reload();
	watch_locks(true);
	ASSERT_EQ(0, reap(start("keep_all")));
	find_heir();
	expect_no_holder(_metadata);
}

/* The allocator may give the address to something else, so this can take several attempts. */
static bool inherit_after_a_wait(void)
{
	reload();
	watch_locks(false);
	watch_locks(true);
	reap(start("keep_all"));
	wait_for_all();
	/* A search that fails ends many tasks, until the recorder lets go of the address. */
	for (int search = 0; search < 8; search++)
		if (find_heir())
			return true;
	return false;
}

CASE(a_much_later_task_does_not_inherit_locks)
{
	WAIT_UNTIL(inherit_after_a_wait());
	expect_no_holder(_metadata);
}

static bool inherit_unwatched(void)
{
	reload();
	reap(start("keep_all"));
	return find_heir();
}

CASE(an_idle_task_does_not_inherit_locks)
{
	WAIT_UNTIL(inherit_unwatched());
	file_write(ACTIONS "let_heir_doze", "1");
	watch_locks(true);
	expect_no_holder(_metadata);
}

CASE(no_task_inherits_locks_from_an_oops)
{
	reload();
	file_write(SYSFS "/on_oops", "continue");
	file_write("/dev/kmsg", "<2>tc-expect: kernel BUG at .*tc_threads\n");
	file_write(ACTIONS "keep_all_and_oops", "1");
	find_heir();
	watch_locks(true);
	expect_no_holder(_metadata);
}

/* Readers that exit with the lock held, and writers that are killed while they wait for them. */
static _Noreturn void churn(void)
{
	for (;;) {
		const uint64_t since_ns = monotonic_ns();
		uint64_t life_us;
		pid_t writer;

		reap(start("keep_read"));
		life_us = (monotonic_ns() - since_ns) / 1000;
		writer = start("use_write");
		/* So that one is waiting most of the time, however slowly tasks come and go. */
		usleep(10 * life_us);
		stop(writer);
		reap(start("drop_read"));
	}
}

CASE(tasks_may_exit_while_they_are_reported)
{
	pid_t churner;

	begin();
	churner = spawn("churner");
	if (!churner)
		churn();
	for (int gone = 0, round = 0; !gone || round < 3; round++) {
		struct job job = try_tracectl("threads", "--json");
		const char *line;

		ASSERT_EQ(0, job.status);
		ASSERT_STREQ("", job.err);
		ASSERT_LT(round, 100);
		while ((line = take_line(&job.out))) {
			struct json_object *thread = json_line(line);

			ASSERT_TRUE(event_is(thread, "thread"));
			gone += !strcmp(json_text(thread, "state"), "exited");
		}
	}
	EXPECT_EQ(0, waitpid(churner, NULL, WNOHANG));
	stop(churner);
}

/* It goes to sleep on CPU 1, and is woken on CPU 0, where it also exits. */
static pid_t sleep_and_exit_elsewhere(void)
{
	const cpu_set_t first_cpu = { { 1 } };
	const pid_t pid = spawn("sleeper");

	if (!pid) {
		cpu_pin(1);
		pause();
		_exit(0);
	}
	WAIT_UNTIL(contains(file_value(text("/proc/%d/stat", pid)), ") S "));
	if (sched_setaffinity(pid, sizeof(first_cpu), &first_cpu))
		fail("cannot move the sleeper: %m");
	stop(pid);
	return pid;
}

CASE(a_sleep_whose_end_was_overwritten_is_uncertain)
{
	const char *said;
	pid_t sleeper;

	cpu_pin(0);
	tracectl("set", "sched", "sleep,wake", "--size", "256K");
	sleeper = sleep_and_exit_elsewhere();
	for (int i = 0; i < 5000; i++)
		usleep(50);
	tracectl("dump", "-o", "/tmp/sched.tchan");

	said = tracectl("threads", "/tmp/sched.tchan", "--pid", text("%d", sleeper));
	EXPECT_CONTAINS(said, text("\nsleeper-%d: (uncertain", sleeper));
	EXPECT_CONTAINS(said, "# tasks: 0, and 1 uncertain;");
}

CASE(sleepers_say_what_they_wait_on)
{
	static uint32_t word;
	pid_t reader, waiter;
	int ends[2];

	ASSERT_EQ(0, pipe(ends));
	reader = spawn("evil\n\033[2J");
	if (!reader)
		_exit(read(ends[0], &word, 1) < 0);
	waiter = spawn("waiter");
	if (!waiter)
		_exit(syscall(SYS_futex, &word, FUTEX_WAIT, 0, NULL) < 0);
	WAIT_UNTIL(contains(shown(reader), text("    - sleeping on fd %d, pipe:[", ends[0])));
	WAIT_UNTIL(contains(shown_json(waiter), text("\"sleeps_on\":\"futex %p\"", &word)));
	EXPECT_FALSE(contains(shown(reader), "evil\n") || contains(shown(reader), "\033"));
	EXPECT_STREQ("evil\n\033[2J", json_text(event_find(shown_json(reader), "thread"), "comm"));
	EXPECT_CONTAINS(try_tracectl("threads", "--pid", "1").err, "'locks' is off");
	EXPECT_REFUSAL(try_tracectl("threads", "--kept", "file"), 2, "choose one of");
	stop(reader);
	stop(waiter);
}

CASE(a_stuck_exec_does_not_stop_the_dump)
{
	pid_t stuck;

	begin();
	stuck = start("stall_exec");
	WAIT_UNTIL(contains(shown(stuck), ": D (disk sleep)\n    (no stack: reading it blocks"));
	stop(stuck);
}

TEST_HARNESS_MAIN
