// SPDX-License-Identifier: GPL-2.0
/*
 * stream --journal --resume. The test stands in for journald, so that it decides when an entry is
 * taken. The part "journal" of the slow tests has the real one.
 */
/* quick-kernel: 6.12 */
#include <pthread.h>
#include <signal.h>
#include <sys/ptrace.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/wait.h>

#include "lib/fixture.h"
#include "lib/region.h"

#define SOCKET		"/run/systemd/journal/socket"
#define POSITION	"/run/position"
#define RESUME		"stream", "--journal", "--resume", POSITION
#define ENTRY_AS_JSON \
	"{\"type\":\"%s\",\"channel\":\"%s\",\"msg\":\"%s\",\"reason\":\"lost\",\"count\":%lu}\n"

static int journal = -1;
/* The entries that have come, as the lines of JSON that story() reads. */
static struct buffer entries;

static void journal_start(void)
{
	const struct sockaddr_un address = { .sun_family = AF_UNIX, .sun_path = SOCKET };

	mkdir("/run/systemd", 0755);
	mkdir("/run/systemd/journal", 0755);
	unlink(SOCKET);
	journal = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
	if (bind(journal, (const struct sockaddr *)&address, sizeof(address)))
		fail("cannot bind %s: %m", SOCKET);
	buffer_add(&entries, "", 0);
}

static void start_afresh(void)
{
	cpu_pin(0);
	unlink(POSITION);
	journal_start();
}

/* Returns the value of the field @name, or "". */
static char *field(const char *entry, size_t size, const char *name)
{
	for (const char *at = entry; at < entry + size;) {
		const char *value = strchr(at, '\n') + 1 + sizeof(uint64_t);
		uint64_t length;

		memcpy(&length, value - sizeof(length), sizeof(length));
		if (!strncmp(at, name, strlen(name)) && at[strlen(name)] == '\n')
			return text("%.*s", (int)length, value);
		at = value + length + 1;
	}
	return "";
}

static void take_entries(void)
{
	static char entry[1 << 18];
	ssize_t size;

	while ((size = recv(journal, entry, sizeof(entry), 0)) > 0) {
		const char *message = field(entry, size, "MESSAGE");
		const char *line = text(ENTRY_AS_JSON, field(entry, size, "TRACECHAN_TYPE"),
					field(entry, size, "TRACECHAN_CHANNEL"),
					strrchr(message, ' ') + 1,
					strtoul(field(entry, size, "TRACECHAN_COUNT"), NULL, 10));

		buffer_add(&entries, line, strlen(line));
	}
}

/* Returns the story of the entries since the last call. */
static char *news(void)
{
	char *told;

	take_entries();
	told = story(entries.data);
	entries.size = 0;
	buffer_add(&entries, "", 0);
	return told;
}

static bool has_come(const char *word)
{
	take_entries();
	return contains(entries.data, text("\"%s\"", word));
}

static bool ends_once_served(const struct job *job)
{
	take_entries();
	return job_has_ended(job);
}

static void stop(struct job *job)
{
	kill(job->pid, SIGTERM);
	WAIT_UNTIL(ends_once_served(job));
	if (job_wait(job))
		fail("'%s' ended with status %d: %s", job->command, job->status, job->err);
}

static bool catches_signals(const struct job *job)
{
	const char *caught = strstr(file_value(text("/proc/%d/status", job->pid)), "SigCgt:");

	return contains(file_value(text("/proc/%d/cmdline", job->pid)), "tracectl") &&
	       strtoull(caught + strlen("SigCgt:"), NULL, 16) & 1 << (SIGTERM - 1);
}

static void start(struct job *job, const char *const *args)
{
	*job = (struct job){};
	job_start(job, args);
	WAIT_UNTIL(catches_signals(job));
}

/* Starts a stream and stops it at once, which leaves it to send all that there is. */
static char *visit_with(const char *const *args)
{
	struct job job;

	start(&job, args);
	stop(&job);
	return news();
}

#define visit(...)	visit_with(ARGS(RESUME, ##__VA_ARGS__))

static unsigned long first_number(const char *told)
{
	return strtoul(told + strcspn(told, "0123456789"), NULL, 10);
}

CASE(goes_on_where_it_stopped)
{
	unsigned long lost;
	char *told;

	start_afresh();
	setting_write("usb", "size", "16K");
	driver("fill usb 0 10");
	EXPECT_STREQ("n=0..9", visit());
	EXPECT_STREQ("", visit());

	/* The ring overflows, and then grows. */
	driver("fill usb 10 5000");
	setting_write("usb", "size", "64K");
	driver("fill usb 5010 5");
	told = visit();
	lost = first_number(told);
	EXPECT_STREQ(text("<lost %lu>|n=%lu..5014", lost, 10 + lost), told);

	driver("fill usb 5015 7");
	tracectl("clear");
	EXPECT_STREQ("<lost 7>", visit());
	driver("fill usb 5022 2");
	EXPECT_STREQ("n=5022..5023", visit());

	cpu_pin(1);
	say("usb", "offline");
	cpu_pin(0);
	cpu_set_online(1, false);
	driver("unregister nic");
	driver("register nic_v2");
	say("nic_v2", "anew");
	tracectl("freeze");
	say("nic_v2", "refused");
	EXPECT_STREQ("offline|anew|<frozen>|<lost 1>", visit());
	EXPECT_STREQ("", visit());
}

CASE(what_a_filter_drops_is_not_lost_later)
{
	start_afresh();
	setting_write("usb", "size", "16K");
	driver("fill usb 0 100");
	say("nic", "unselected");
	EXPECT_STREQ("n=7", visit("usb", "--grep", "=7$"));
	tracectl("clear", "usb");
	say("usb", "later");
	EXPECT_STREQ("unselected|later", visit());
}

static uint64_t sum_of_evictions(void)
{
	char *lines = text("%s", entries.data);
	struct json_object *event;
	uint64_t count = 0;

	while ((event = event_next(&lines)))
		count += event_is(event, "evicted") ? json_number(event, "count") : 0;
	return count;
}

CASE(evictions_are_told_once)
{
	struct job job;

	start_afresh();
	recorder_restart("enable=modules=none;nic=rx;kmsg=none");
	module_unload("tc_driver");
	module_load("tc_devices", "");
	for (int round = 0; round < 3; round++) {
		if (round < 2)
			module_command("tc_devices", "churn 140");
		start(&job, ARGS(RESUME, "messages"));
		stop(&job);
	}
	EXPECT_EQ(2U, occurrences(entries.data, "\"evicted\""));
	EXPECT_EQ(json_number(event_find(tracectl("dump", "--json"), "evicted"), "count"),
		  sum_of_evictions());
}

static void step(const struct job *job, enum __ptrace_request how)
{
	if (ptrace(how, job->pid, 0, 0) || waitpid(job->pid, NULL, 0) < 0)
		fail("cannot trace '%s': %m", job->command);
}

/* Kills the job on its way into its next sendmmsg(), or @steps instructions later. */
static void kill_near_send(struct job *job, unsigned int steps)
{
	struct __ptrace_syscall_info call = {};

	while (call.op != PTRACE_SYSCALL_INFO_ENTRY || call.entry.nr != SYS_sendmmsg) {
		step(job, PTRACE_SYSCALL);
		ptrace(PTRACE_GET_SYSCALL_INFO, job->pid, sizeof(call), &call);
	}
	/* A send to a full socket would never end. */
	take_entries();
	while (steps--)
		step(job, PTRACE_SINGLESTEP);
	kill(job->pid, SIGKILL);
	job_wait(job);
}

CASE(killed_around_a_send)
{
	/* The first step completes the system call. */
	static const unsigned int steps[] = { 0, 1, 0, 1, 10, 30, 60, 120, 400 };
	unsigned int n = 0;
	struct job job;

	start_afresh();
	for (size_t i = 0; i < ARRAY_SIZE(steps); i++, n += 3) {
		start(&job, ARGS(RESUME));
		ASSERT_EQ(0, ptrace(PTRACE_SEIZE, job.pid, 0, PTRACE_O_TRACESYSGOOD));
		step(&job, PTRACE_INTERRUPT);
		driver("fill usb %u 3", n);
		kill_near_send(&job, steps[i]);
		take_entries();
	}
	EXPECT_STREQ(text("n=0..%u", n - 1), visit());
}

static bool is_blocked_in_send(const struct job *job)
{
	return atoi(file_value(text("/proc/%d/syscall", job->pid))) == SYS_sendmmsg;
}

CASE(journal_is_busy_or_gone)
{
	struct job job;

	start_afresh();
	driver("fill usb 0 1000");
	start(&job, ARGS(RESUME));
	WAIT_UNTIL(is_blocked_in_send(&job));
	EXPECT_REFUSAL(try_tracectl(RESUME), 1, "another stream");
	kill(job.pid, SIGKILL);
	job_wait(&job);

	start(&job, ARGS(RESUME));
	WAIT_UNTIL(has_come("n=999"));
	unlink(SOCKET);
	driver("fill usb 1000 1");
	job_wait(&job);
	EXPECT_REFUSAL(job, 1, "cannot write to the journal");
	journal_start();
	EXPECT_STREQ("n=0..1000", visit());
}

static bool has_said(const struct job *job, const char *words)
{
	return contains(file_value(text("/proc/self/fd/%d", job->err_fd)), words);
}

CASE(goes_on_after_a_reload)
{
	struct job job;

	start_afresh();
	say("usb", "first");
	start(&job, ARGS(RESUME, "usb"));
	WAIT_UNTIL(has_come("first"));
	recorder_unload();
	WAIT_UNTIL(has_said(&job, "unloaded"));
	/* This fails if the stream has loaded the module. */
	module_load("tracechan", "");
	module_load("tc_driver", "");
	say("usb", "second");
	WAIT_UNTIL(has_come("second"));
	recorder_unload();
	stop(&job);
	EXPECT_STREQ("first|second", news());
	EXPECT_CONTAINS(job.err, "an unknown number");
}

CASE(reserved_ram_keeps_the_end_of_a_run)
{
	struct job job;

	start_afresh();
	region_start();
	driver("fill usb 0 3");
	start(&job, ARGS(RESUME, "usb"));
	WAIT_UNTIL(has_come("n=2"));
	job_pause(&job);
	driver("fill usb 3 3");
	recorder_restart(IN_REGION);
	driver("fill usb 6 3");
	job_resume(&job);
	WAIT_UNTIL(has_come("n=8"));
	stop(&job);
	EXPECT_FALSE(contains(job.err, "unknown"));

	driver("fill usb 9 3");
	recorder_restart(IN_REGION);
	driver("fill usb 12 3");
	EXPECT_STREQ("n=0..14", visit("usb"));
	EXPECT_STREQ("", visit("usb"));
}

CASE(the_end_of_a_channel_outside_reserved_ram_is_not_lost_silently)
{
	struct job job;

	start_afresh();
	region_start();
	driver("register big0");
	ASSERT_FALSE(json_flag(listed("big0"), "persistent"));
	say("big0", "sent");
	start(&job, ARGS(RESUME, "big0"));
	WAIT_UNTIL(has_come("sent"));
	job_pause(&job);
	say("big0", "gone");
	recorder_restart(IN_REGION);
	job_resume(&job);
	WAIT_UNTIL(has_said(&job, "an unknown number"));
	stop(&job);
}

static void *say_from_thread(void *thread)
{
	*(pid_t *)thread = gettid();
	say("nic", "thread");
	return NULL;
}

CASE(an_entry_names_its_thread_and_its_process)
{
	char entry[4096];
	pthread_t handle;
	struct job job;
	ssize_t size;
	pid_t thread;

	start_afresh();
	ASSERT_EQ(0, pthread_create(&handle, NULL, say_from_thread, &thread));
	pthread_join(handle, NULL);
	start(&job, ARGS(RESUME, "nic"));
	WAIT_UNTIL((size = recv(journal, entry, sizeof(entry), 0)) > 0);
	stop(&job);
	EXPECT_STREQ(text("%d", thread), field(entry, size, "TRACECHAN_PID"));
	EXPECT_STREQ(text("%d", getpid()), field(entry, size, "TRACECHAN_PROCESS"));
}

CASE(without_resume_it_starts_from_now)
{
	struct job job;

	start_afresh();
	say("usb", "old");
	start(&job, ARGS("stream", "--journal"));
	WAIT_UNTIL((say("ping", "there"), has_come("there")));
	say("usb", "new");
	stop(&job);
	EXPECT_STREQ("new", news());

	file_save(POSITION, (struct buffer){ "precious", strlen("precious") });
	EXPECT_REFUSAL(try_tracectl(RESUME), 1, "not written by --resume");
	EXPECT_STREQ("precious", file_value(POSITION));
	EXPECT_REFUSAL(try_tracectl("stream", "--resume", POSITION), 2, "needs --journal");
	unlink(SOCKET);
	EXPECT_REFUSAL(try_tracectl("stream", "--journal"), 1, "cannot reach the journal");
}

CASE(the_kernel_log_is_copied_only_when_named)
{
	struct job job;

	start_afresh();
	setting_write("kmsg", "mask", "user");
	for (int named = 0; named < 2; named++) {
		start(&job, named ? ARGS("stream", "--journal", "*") : ARGS("stream", "--journal"));
		WAIT_UNTIL((say("ping", "there"), has_come("there")));
		file_write("/dev/kmsg", "logged\n");
		say("usb", "new");
		stop(&job);
		EXPECT_STREQ(named ? "logged|new" : "new", news());
	}
}

TEST_HARNESS_MAIN
