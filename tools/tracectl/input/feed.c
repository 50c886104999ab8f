// SPDX-License-Identifier: GPL-2.0
#include <linux/genetlink.h>
#include <unistd.h>

#include "kernel/kernel.h"
#include "lib/image/chunk.h"
#include "feed.h"

/* A record is due within 100 ms, and may have to wait two rounds for its watermark. */
#define PAUSE_MS	40

#define PREFETCH_SIZE	(6 << 20)

/* A shortage of kernel memory is waited out. What is overwritten meanwhile shows as lost. */
#define RETRY_US	100000
#define MAX_RETRIES	100

static int try_open(const struct reader *reader, bool history)
{
	struct nl_msg *request = kernel_request(TCHAN_CMD_OPEN, false);

	/* An earlier run is fetched whole: only its image can tell what a wrong name meant. */
	if (reader->which_run == TCHAN_SOURCE_LIVE)
		kernel_put_patterns(request, &reader->filter.channels);
	kernel_put(request, TCHAN_A_SOURCE, &(u32){ reader->which_run }, sizeof(u32));
	if (reader->incident)
		kernel_put(request, TCHAN_A_INCIDENT, &reader->incident, sizeof(u32));
	if (history)
		kernel_put(request, TCHAN_A_HISTORY, NULL, 0);
	return kernel_try(request, NULL, NULL);
}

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
	unsigned int retries = 0;
	int err;

	do
		err = try_open(reader, history);
	while (is_worth_retrying(err, &retries));
	if (err)
		kernel_fail(err, actions[reader->which_run]);
}

/* A dump in progress pins the module, so nothing here may wait for the output. */
static void take_chunks(const struct reply *reply, void *context)
{
	struct reader *reader = context;
	struct nlattr *attr;
	int left;

	reader->behind |= !!reply->attrs[TCHAN_A_MORE];
	nlmsg_for_each_attr(attr, reply->message, GENL_HDRLEN, left)
		if (nla_type(attr) == TCHAN_A_CHUNKS)
			buffer_append(&reader->unread, nla_data(attr), nla_len(attr));
}

static int try_read(struct reader *reader, bool restart)
{
	struct nl_msg *request = kernel_request(TCHAN_CMD_READ, true);

	kernel_put(request, TCHAN_A_BATCH, NULL, 0);
	if (reader->follow)
		kernel_put(request, TCHAN_A_ALARM, NULL, 0);
	if (restart)
		kernel_put(request, TCHAN_A_RESTART, NULL, 0);
	reader->behind = false;
	return kernel_try(request, take_chunks, reader);
}

int feed_read(struct reader *reader, bool restart)
{
	unsigned int retries = 0;
	int err;

	do {
		err = try_read(reader, restart);
		/* A stream has nothing better to do. */
		if (reader->follow)
			retries = 0;
	} while (is_worth_retrying(err, &retries));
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
	/* The family's id is now nobody's, a reloaded module's, or another family's. */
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

void feed_wait(const struct reader *reader)
{
	if (!reader->behind)
		kernel_await_alarm(PAUSE_MS);
}
