// SPDX-License-Identifier: GPL-2.0
/* Syncs the file of a stream in the background, as often as --sync asks. */
#include <fcntl.h>
#include <libgen.h>
#include <unistd.h>

#include "util/container.h"
#include "util/output.h"
#include "syncer.h"

/* There is no second try: the kernel reports an error once, and gives up on the data. */
static _Noreturn void fail_to_sync(const struct syncer *syncer, int err)
{
	fail("cannot sync %s: %s; its latest records may not be on the disk", syncer->path,
	     strerror(err));
}

static void sync_now(struct syncer *syncer)
{
	syncer->started_ns = container_host_now_ns();
	if (fdatasync(syncer->request.aio_fildes))
		fail_to_sync(syncer, errno);
}

/* If @path is a link, the entry that may be new is that of its target. */
static void sync_directory_of(const char *path)
{
	char *target = realpath(path, NULL);
	const int directory = target ? open(dirname(target), O_RDONLY | O_CLOEXEC) : -1;

	if (directory < 0 || fsync(directory))
		fail("cannot sync the directory of %s: %m", path);
	close(directory);
	free(target);
}

void syncer_open(struct syncer *syncer, const char *path)
{
	syncer->path = need(strdup(path));
	syncer->request = (struct aiocb){
		.aio_fildes = output_duplicate(),
		.aio_sigevent.sigev_notify = SIGEV_NONE,
	};
	sync_now(syncer);
	sync_directory_of(path);
}

static bool is_busy(struct syncer *syncer)
{
	int err;

	if (!syncer->busy)
		return false;
	err = aio_error(&syncer->request);
	if (err == EINPROGRESS)
		return true;
	if (aio_return(&syncer->request))
		fail_to_sync(syncer, err);
	syncer->busy = false;
	return false;
}

void syncer_poll(struct syncer *syncer, bool *has_news)
{
	u64 now_ns;

	if (!syncer->path || is_busy(syncer) || !*has_news)
		return;
	now_ns = container_host_now_ns();
	if (now_ns - syncer->started_ns < syncer->interval_ns)
		return;
	if (aio_fsync(O_DSYNC, &syncer->request))
		fail_to_sync(syncer, errno);
	syncer->started_ns = now_ns;
	syncer->busy = true;
	*has_news = false;
}

void syncer_close(struct syncer *syncer)
{
	if (!syncer->path)
		return;
	while (is_busy(syncer))
		aio_suspend(&(const struct aiocb *){ &syncer->request }, 1, NULL);
	sync_now(syncer);
	close(syncer->request.aio_fildes);
	free(syncer->path);
	syncer->path = NULL;
}
