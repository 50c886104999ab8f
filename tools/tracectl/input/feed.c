// SPDX-License-Identifier: GPL-2.0
/* Fetches an image from the kernel into a reader, batch by batch. */
#include <stdint.h>
#include <unistd.h>

#include "kernel/connection.h"
#include "kernel/records.h"
#include "lib/image/chunk.h"
#include "feed.h"

/*
 * The pause between two reads of a stream. A record should be shown within 100 ms, and it may
 * have to wait for two reads before a watermark lets the decoder release it.
 */
#define PAUSE_MS	40

#define PREFETCH_SIZE	(6 << 20)

/* A shortage of kernel memory is waited out. What is overwritten meanwhile shows as lost. */
#define RETRY_US	100000
#define MAX_RETRIES	100

static bool is_worth_retrying(int err, unsigned int *retries)
{
	if (err != -ENOMEM || ++*retries > MAX_RETRIES)
		return false;
	usleep(RETRY_US);
	return true;
}

void feed_open(struct reader *reader, bool history)
{
	static const char *const actions[] = {
		[TCHAN_SOURCE_LIVE] = "read the records",
		[TCHAN_SOURCE_PREVIOUS] = "read the previous run",
		[TCHAN_SOURCE_KEPT] = "read the kept run",
	};
	struct open_request open = {
		.which_run = reader->which_run,
		.incident = reader->incident,
		.history = history,
	};
	unsigned int retries = 0;
	int err;

	/* An earlier run is fetched whole, since only its image can show that a name is wrong. */
	if (reader->which_run == TCHAN_SOURCE_LIVE)
		open.patterns = reader->filter.channels;
	do
		err = kernel_try_open(&open);
	while (is_worth_retrying(err, &retries));
	if (err)
		kernel_fail(err, actions[reader->which_run]);
}

int feed_read(struct reader *reader, bool restart)
{
	struct batch batch = {
		.restart = restart,
		.alarm = reader->follow,
		.chunks = &reader->unread,
	};
	unsigned int retries = 0;
	int err;

	do {
		err = kernel_try_read(&batch);
		/* A stream waits for memory for as long as that takes. */
		if (reader->follow)
			retries = 0;
	} while (is_worth_retrying(err, &retries));
	reader->behind = batch.more;
	return err;
}

int feed_finish_pass(struct reader *reader)
{
	int err = 0;

	while (!err && reader->behind) {
		reader_drain(reader);
		err = feed_read(reader, false);
	}
	return err;
}

int feed_catch_up(struct reader *reader)
{
	return feed_finish_pass(reader) ?: feed_read(reader, false) ?: feed_finish_pass(reader);
}

void feed_require(int err)
{
	/*
	 * After an unload, the family's id belongs to nobody, to a new module or to another
	 * family.
	 */
	if (err == -ENOENT || err == -EOPNOTSUPP)
		fail("cannot read the records: the tracechan module was unloaded");
	if (err)
		kernel_fail(err, "read the records");
}

static void prefetch(struct reader *reader, bool restart)
{
	feed_require(feed_read(reader, restart));
	while (reader->behind && reader->unread.length < PREFETCH_SIZE)
		feed_require(feed_read(reader, false));
}

void feed_prefetch(struct reader *reader)
{
	prefetch(reader, false);
}

void feed_rewind(struct reader *reader)
{
	reader->unread.length = 0;
	if (reader->which_run == TCHAN_SOURCE_LIVE)
		feed_open(reader, true);
	prefetch(reader, true);
}

void feed_end(struct reader *reader)
{
	const size_t size = tchan_chunk_size(0);

	tchan_chunk_seal(buffer_reserve(&reader->unread, size), TCHAN_CHUNK_END, 0, 0);
	reader->unread.length += size;
}

void feed_end_run(struct reader *reader)
{
	const u64 end_ns = INT64_MAX;
	const size_t size = tchan_chunk_size(sizeof(end_ns));
	struct tchan_chunk *chunk = buffer_reserve(&reader->unread, size);

	memcpy(chunk + 1, &end_ns, sizeof(end_ns));
	tchan_chunk_seal(chunk, TCHAN_CHUNK_WATERMARK, 0, sizeof(end_ns));
	reader->unread.length += size;
	feed_end(reader);
}

void feed_wait(const struct reader *reader)
{
	if (!reader->behind)
		kernel_await_alarm(PAUSE_MS);
}
