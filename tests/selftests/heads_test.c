// SPDX-License-Identifier: GPL-2.0
/* Whichever head the writer chooses, a record shows its own task, time and bytes. */
/* quick-kernel: 6.1 */
#include <pthread.h>
#include <semaphore.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/timex.h>

#include "lib/fixture.h"

#define SLACK_NS	10000
#define SHORT_HEAD_NS	32768
#define NR_SLEWS	21
/* More than one block can name. */
#define THREADS		80
#define ROUNDS		6

#define writer(...)	module_command("tc_writer", text(__VA_ARGS__))

static void start(void)
{
	module_load("tc_writer", "");
	cpu_pin(0);
}

/* Checks the records of "who" commands, and returns how many there are. */
static int check_actors(struct __test_metadata *_metadata)
{
	char *lines = tracectl("dump", "--json", "writer");
	struct json_object *event;
	int count = 0;

	for (; (event = event_next(&lines)); count++) {
		const char *ids = text("%" PRIu64 " %" PRIu64, json_number(event, "pid"),
				       json_number(event, "process"));

		EXPECT_STREQ(count % 2 ? text("%s %s", ids, json_text(event, "comm")) : ids,
			     json_text(event, "msg"));
	}
	return count;
}

static struct {
	sem_t turns[THREADS];
	int count;
} circle;

static void *take_turns(void *turn)
{
	const long own = (sem_t *)turn - circle.turns;
	char name[32];

	/* Some threads share a name. */
	snprintf(name, sizeof(name), "turn %ld", own % 3 ? own : 0);
	prctl(PR_SET_NAME, name);
	for (int round = 0; round < ROUNDS; round++) {
		sem_wait(turn);
		module_command("tc_writer", "who");
		sem_post(&circle.turns[(own + 1) % circle.count]);
	}
	return NULL;
}

static void run_circle(int count)
{
	pthread_t threads[THREADS];

	circle.count = count;
	for (int i = 0; i < count; i++)
		sem_init(&circle.turns[i], 0, 0);
	for (int i = 0; i < count; i++)
		if (pthread_create(&threads[i], NULL, take_turns, &circle.turns[i]))
			fail("cannot start a thread");
	sem_post(&circle.turns[0]);
	for (int i = 0; i < count; i++)
		pthread_join(threads[i], NULL);
}

CASE(threads_take_turns)
{
	start();
	run_circle(2);
	run_circle(20);
	run_circle(THREADS);
	EXPECT_EQ(2 * ROUNDS * (2 + 20 + THREADS), check_actors(_metadata));
}

/* Records so small that a block runs out of numbers for actors before it runs out of room. */
CASE(a_block_names_no_more_actors_than_it_can_number)
{
	struct json_object *event;
	char *lines;
	int count = 0;

	cpu_pin(0);
	for (int n = 0; n < 300; n++) {
		prctl(PR_SET_NAME, text("n=%d", n % 100));
		driver("fill nic %d 1", n % 100);
	}
	for (lines = tracectl("dump", "--json", "nic"); (event = event_next(&lines)); count++)
		EXPECT_STREQ(json_text(event, "msg"), json_text(event, "comm"));
	EXPECT_EQ(300, count);
}

CASE(a_block_names_each_actor_once)
{
	struct json_object *usb;

	cpu_pin(0);
	setting_write("usb", "size", "16K");
	for (int n = 0; n < 1000; n++) {
		prctl(PR_SET_NAME, text("name %d", n % 10));
		driver("fill usb %d 1", n);
	}
	/* With a note before each, the ring would hold 400. */
	usb = listed("usb");
	EXPECT_EQ(1000, json_number(usb, "written"));
	EXPECT_EQ(0, json_number(usb, "overwritten"));
}

/* The names differ in the very bit that tells a task from a hardirq. */
CASE(a_rename_is_not_taken_for_a_change_of_context)
{
	char *lines;

	start();
	prctl(PR_SET_NAME, "io0");
	writer("interrupt");
	prctl(PR_SET_NAME, "io1");
	writer("who");
	lines = tracectl("dump", "--json", "writer");
	EXPECT_STREQ("hardirq", json_text(event_next(&lines), "context"));
	EXPECT_STREQ("io1", json_text(event_next(&lines), "comm"));
}

static char *bytes_in_hex(int length, int most)
{
	char *hex = "";

	for (int i = 0; i < length && i < most; i++)
		hex = text("%s%02x", hex, (length - i) % 256);
	return hex;
}

CASE(blobs_of_every_length)
{
	static const int long_ones[] = { 500, 2047, 2048, 2049 };
	const int count = 72 + ARRAY_SIZE(long_ones);
	char *lines;

	start();
	/* In the first round there is one actor, and in the second each record has a new one. */
	for (int i = 0; i < 2 * count; i++) {
		const int length = i % count < 72 ? i % count : long_ones[i % count - 72];

		prctl(PR_SET_NAME, text("blob %d", i < count ? 0 : i));
		writer("blob %d", length);
		prctl(PR_SET_NAME, text("blob %d", i < count ? 0 : -i));
		writer("hex %d", length);
	}
	lines = tracectl("dump", "--json", "writer");
	for (int i = 0; i < 2 * count; i++) {
		const int length = i % count < 72 ? i % count : long_ones[i % count - 72];
		struct json_object *dump = event_next(&lines);

		EXPECT_EQ(length, json_number(dump, "length"));
		EXPECT_STREQ(bytes_in_hex(length, 2048), json_text(dump, "data"));
		EXPECT_STREQ(bytes_in_hex(length, 64), json_text(event_next(&lines), "msg"));
	}
}

/*
 * When the clock's rate was being changed. The kernel backdates a new rate to a moment before it
 * applies it, so its own clock jumps then, by more the longer the host has stopped that CPU.
 */
static struct change {
	int64_t from_ns, to_ns;
} *changes;

static bool clock_may_have_jumped(int64_t ns)
{
	for (int i = 0; changes && i < NR_SLEWS; i++)
		if (ns >= changes[i].from_ns && ns <= changes[i].to_ns + SHORT_HEAD_NS)
			return true;
	return false;
}

/* Checks that each record's time lies within its call, and clears them. */
static void check_stamps(struct __test_metadata *_metadata, int expected)
{
	char *lines = tracectl("dump", "--json", "writer");
	int64_t time_ns = 0, worst_ns = 0;
	struct json_object *event;
	int count = 0;

	for (; (event = event_next(&lines)); count++) {
		char *message = (char *)json_text(event, "msg");
		const int64_t after_ns = strtoll(message, &message, 10);
		const int64_t before_ns = strtoll(message, NULL, 10);

		if (after_ns && time_ns - after_ns > worst_ns && !clock_may_have_jumped(time_ns))
			worst_ns = time_ns - after_ns;
		time_ns = (int64_t)json_number(event, "ts_ns");
		if (before_ns - time_ns > worst_ns && !clock_may_have_jumped(time_ns))
			worst_ns = before_ns - time_ns;
	}
	TH_LOG("at most %" PRId64 " ns outside a call", worst_ns);
	EXPECT_GE(SLACK_NS, worst_ns);
	EXPECT_EQ(expected, count);
	tracectl("clear", "writer");
}

/* Pauses around the longest that a short head holds, of ticks, and of more than a line lasts. */
static void check_times(struct __test_metadata *_metadata)
{
	static const int pauses_us[] = { 0, 10, 20, 30, 40, 900 };

	for (size_t i = 0; i < ARRAY_SIZE(pauses_us); i++)
		writer("stamps 99 %d", pauses_us[i]);
	writer("stamps 19 5000");
	writer("stamps 2 150000");
	check_stamps(_metadata, ARRAY_SIZE(pauses_us) * 100 + 20 + 3);
}

static void slew(long percent, struct change *change)
{
	struct timex rate = { .modes = ADJ_TICK, .tick = 10000 + 100 * percent };

	change->from_ns = (int64_t)monotonic_ns();
	change->to_ns = INT64_MAX - SHORT_HEAD_NS;
	if (adjtimex(&rate) < 0)
		fail("cannot change the clock's rate: %m");
	change->to_ns = (int64_t)monotonic_ns();
}

/* The slews change while records are being written. */
static void check_times_under_slews(struct __test_metadata *_metadata)
{
	pid_t changer;

	changes = mmap(NULL, NR_SLEWS * sizeof(*changes), PROT_READ | PROT_WRITE,
		       MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	ASSERT_NE(MAP_FAILED, changes);
	changer = fork();
	if (!changer) {
		cpu_pin(1);
		for (int i = 0; i < NR_SLEWS - 1; i++) {
			slew(i % 2 ? 10 : -10, &changes[i]);
			usleep(30000);
		}
		slew(0, &changes[NR_SLEWS - 1]);
		_exit(0);
	}
	check_times(_metadata);
	waitpid(changer, NULL, 0);
}

static bool writer_is(const char *state)
{
	return !strcmp(json_text(status(), "writer"), state);
}

CASE(times_under_the_tsc)
{
	start();
	ASSERT_TRUE(writer_is("fast"));
	check_times(_metadata);
	check_times_under_slews(_metadata);
}

CASE(a_pause_that_needs_a_long_head)
{
	start();
	writer("stamps 1 0");
	writer("stamps 1 9000000");
	check_stamps(_metadata, 4);
}

CASE(times_under_the_hpet)
{
	start();
	clocksource_set("hpet");
	check_times(_metadata);
	WAIT_UNTIL(writer_is("fast"));
	check_times(_metadata);
	check_times_under_slews(_metadata);
}

CASE(a_damaged_commit_word_sends_no_writer_astray)
{
	start();
	writer("who");
	writer("damage");
	/* A new actor, and then the slow path. */
	prctl(PR_SET_NAME, "after");
	writer("who");
	setting_write("writer", "stack_mask", "all");
	writer("who");
	setting_write("writer", "size", "2M");
	EXPECT_EQ(6, check_actors(_metadata));
}

static unsigned long clock_reads(void)
{
	writer("stamps 999 0");
	return strtoul(file_value("/sys/kernel/debug/tc_writer/reads"), NULL, 10);
}

CASE(records_do_not_read_another_clock_source)
{
	start();
	clocksource_set("tc_writer");
	/* The host may take a CPU away during a sample, which stops the fast writer for a tick. */
	for (int tries = 0; clock_reads(); tries++) {
		ASSERT_GT(20, tries);
		usleep(100000);
	}
}

CASE(a_counter_that_changes_its_rate_is_measured_anew)
{
	start();
	clocksource_set("tc_writer");
	WAIT_UNTIL(writer_is("fast"));
	writer("rate 17");
	/* The next update of the timekeeper shows it. */
	usleep(20000);
	check_times(_metadata);
	WAIT_UNTIL(writer_is("fast"));
	check_times(_metadata);
}

TEST_HARNESS_MAIN
