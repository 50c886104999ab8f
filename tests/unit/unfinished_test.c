// SPDX-License-Identifier: GPL-2.0
/* What is said of the sleeps, waits and scopes that a history does not show the end of. */
#include <unistd.h>

#include "invoke.h"

#define FIELD(kind, name)	TCHAN_FIELD_START TCHAN_FIELD_##kind name

enum { SCHED = IMAGE_CHANNEL + 1, LOCKS };
enum { SLEEP = IMAGE_SITE + 1, WAKE, WAIT_END, BEGIN, END };

static void define(struct image *image, u32 id, enum tchan_site_type type, const char *kinds,
		   const char *text)
{
	image_site(image, id, &(struct tchan_site_def){ .type = type, .level = TCHAN_INFO }, kinds,
		   text);
}

static struct image begin(void)
{
	struct image image = {};

	image_begin(&image, &(struct tchan_run){ .start_ns = 1 });
	image_channel(&image, SCHED, 0, "sched");
	image_channel(&image, LOCKS, 0, "locks");
	define(&image, SLEEP, TCHAN_SITE_EVENT, "2", "sleep" FIELD(STRING, "state"));
	define(&image, WAKE, TCHAN_SITE_EVENT, "1", "wake" FIELD(COUNT, "task"));
	define(&image, WAIT_END, TCHAN_SITE_EVENT, "1", "wait end" FIELD(DURATION, "from"));
	define(&image, BEGIN, TCHAN_SITE_BEGIN, "1", "reset");
	define(&image, END, TCHAN_SITE_END, "11", "reset");
	return image;
}

/* Each task has the CPU of its own number. @lost records of that CPU come before this one. */
static void record(struct image *image, u32 site, u32 pid, u64 seconds, u64 lost,
		   const void *payload, size_t size)
{
	struct block block;

	block_begin(&block, pid, lost + (site == END), seconds * SECOND);
	block.start.block.channel = site >= BEGIN ? IMAGE_CHANNEL :
				    site == WAIT_END ? LOCKS : SCHED;
	block_task(&block, TCHAN_CONTEXT_TASK, pid, "task");
	block_record(&block, site, 0, payload, size);
	image_block(image, &block);
}

static void sleep_at(struct image *image, u32 pid, u64 seconds)
{
	record(image, SLEEP, pid, seconds, 0, "\6\0iowait", 8);
}

UNIT_TEST(unfinished_sleep_before_a_loss_is_uncertain)
{
	struct image image = begin();
	const char *out;

	sleep_at(&image, 10, 1);
	record(&image, WAKE, 11, 2, 500, &(u64){ 99 }, sizeof(u64));
	sleep_at(&image, 12, 3);
	image_end(&image);

	out = invoke(threads, &image, "-", "--blocked").out;
	assert_has(out, "\ntask-10: (uncertain");
	assert_has(out, "\ntask-12:\n");
	assert_has(out, "# tasks: 1, and 1 uncertain;");
	out = invoke(threads, &image, "-", "--json", "--pid", "10").out;
	assert_has(out, "\"certain\":false");
	assert_lacks(out, "\"certain\":true");
	out = invoke(threads, &image, "-", "--json", "--pid", "12").out;
	assert_has(out, "\"certain\":true");
	assert_lacks(out, "\"certain\":false");

	image.size -= sizeof(struct tchan_chunk);
	assert_has(invoke(threads, &image, "-").out, "# tasks: 0, and 2 uncertain;");
	image_free(&image);
}

UNIT_TEST(unfinished_sleep_is_uncertain_where_no_wake_up_was_recorded)
{
	struct image image = begin();

	sleep_at(&image, 10, 1);
	image_end(&image);
	assert_has(invoke(threads, &image, "-").out, "\ntask-10: (uncertain");
	image_free(&image);
}

UNIT_TEST(unfinished_count_of_deadlocks_says_what_it_counts)
{
	struct image image = begin();

	image_end(&image);
	assert_has(invoke(threads, &image, "-").out, "counts cycles of locks and work items");
	image_free(&image);
}

/* A scope begins at 1 s, and the recorder is then idle until it is dumped at 41 s. */
static struct image idle_in_a_scope(void)
{
	struct image image = begin();

	record(&image, BEGIN, 10, 1, 0, &(u64){ SECOND }, sizeof(u64));
	for (u64 seconds = 2; seconds <= 41; seconds++)
		image_watermark(&image, seconds * SECOND);
	return image;
}

UNIT_TEST(unfinished_scope_has_its_age_at_the_dump)
{
	struct image image = idle_in_a_scope();
	char copy[] = "/tmp/unfinished.XXXXXX";

	image_end(&image);
	assert_has(invoke(report, &image, "-", "--by-channel").out, "reset, open for 40.000 s\n");
	assert_has(invoke(report, &image, "-", "--by-channel", "--json").out,
		   "\"age_ns\":40000000000");
	assert_has(invoke(export, &image, "-").out, "\"certain\":true},\"dur\":40000000.000");
	assert_has(invoke(stats, &image, "-").out, "1 scope still open, the oldest for 40.000 s");
	assert_has(invoke(stats, &image, "-", "--json").out,
		   "\"open_scopes\":1,\"oldest_open_ns\":40000000000");

	close(mkstemp(copy));
	assert_int_equal(invoke(report, &image, "-", "nic", "-o", copy).status, 0);
	assert_has(invoke(report, &image, copy, "--by-channel").out, "reset, open for 40.000 s\n");
	unlink(copy);
	image_free(&image);
}

UNIT_TEST(unfinished_is_not_said_of_a_scope_whose_end_is_filtered_out)
{
	struct image image = idle_in_a_scope();
	const char *out;

	record(&image, END, 10, 43, 0, (u64 []){ SECOND, 42 * SECOND }, 2 * sizeof(u64));
	image_end(&image);
	out = invoke(export, &image, "-", "--until", "5").out;
	assert_has(out, "\"dur\":42000000.000");
	assert_lacks(out, "unfinished");
	assert_lacks(invoke(stats, &image, "-", "--until", "5").out, "still open");
	image_free(&image);
}

UNIT_TEST(unfinished_is_not_said_of_a_wait_that_a_stream_saw_end)
{
	struct image image = begin();

	for (u32 pid = 10; pid <= 11; pid++)
		image_chunk(&image, TCHAN_CHUNK_WAIT, 0,
			    &(struct tchan_wait_def){ .start_ns = SECOND, .pid = pid },
			    sizeof(struct tchan_wait_def));
	record(&image, WAIT_END, 10, 2, 0, &(u64){ SECOND }, sizeof(u64));
	image_end(&image);
	assert_has(invoke(locks, &image, "-", "--json").out, "\"open\":1,");
	image_free(&image);
}

static void add_open_wait(struct image *image, u64 seconds, u64 dump_seconds)
{
	image_chunk(image, TCHAN_CHUNK_WAIT, 0,
		    &(struct tchan_wait_def){ .start_ns = seconds * SECOND, .pid = 10 },
		    sizeof(struct tchan_wait_def));
	image_watermark(image, dump_seconds * SECOND);
	image_end(image);
}

UNIT_TEST(unfinished_wait_has_its_age_at_the_dump)
{
	struct image image = begin();

	add_open_wait(&image, 1, 41);
	assert_has(invoke(locks, &image, "-").out, "1 wait still open, the oldest for 40.000 s");

	/* Another run's waits are measured on that run's clock. */
	image_begin(&image, &(struct tchan_run){ .start_ns = 2 });
	add_open_wait(&image, 1, 3);
	image_begin(&image, &(struct tchan_run){ .start_ns = 3 });
	add_open_wait(&image, 100, 105);
	assert_has(invoke(locks, &image, "-", "--json").out,
		   "\"open\":3,\"oldest_open_ns\":40000000000,");
	image_free(&image);
}

UNIT_TEST(where_takes_any_duration)
{
	static const char *const true_of_90_s[] = {
		"duration=1m30s", "duration=1.5min", "duration>1m", "duration<1 h", "duration=90 S",
		"duration=090000ms", "duration=90 000 000 000", "duration>89999999999.5ns",
		"duration>-1d",
	};
	struct image image = begin();

	record(&image, END, 10, 91, 0, (u64 []){ SECOND, 90 * SECOND }, 2 * sizeof(u64));
	image_end(&image);
	for (size_t i = 0; i < ARRAY_SIZE(true_of_90_s); i++)
		assert_has(invoke(report, &image, "-", "--where", true_of_90_s[i]).out,
			   "end reset");
	assert_lacks(invoke(report, &image, "-", "--where", "duration>1m30s").out, "end reset");
	assert_has(invoke(report, &image, "-", "--where", "duration>1K").err, "makes no sense");
	image_free(&image);
}
