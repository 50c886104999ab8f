// SPDX-License-Identifier: GPL-2.0
/* The file of --resume, which is mapped into memory and changed one word at a time. */
#include <fcntl.h>
#include <stdatomic.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/image/chunk.h"
#include "util/arith.h"
#include "util/map.h"
#include "util/message.h"
#include "position.h"

#define MAGIC		"tracectl resume 1\n"
#define FIRST_SIZE	4096

/* The key of a ring has its channel's id in the high half, and that is never 0. */
enum { KEY_FREEZES, KEY_EVICTIONS, KEY_DAMAGE };

/*
 * How far one sequence of events has been passed on. For a ring, @reached is the number of its
 * next record. For freezes it is the time of the last, and for evictions the sum of their counts.
 */
struct mark {
	u64 key;
	u64 reached;
};

/**
 * struct position_file - the contents of the file
 * @magic: MAGIC
 * @boot_id: that of the run
 * @start_ns: that of the run, or 0 before the first run
 * @is_finished: nothing of the run is left to pass on
 * @offered_mark: the index of the mark that the offered event moves
 * @offered_reach: where that event moves it to
 * @receipt: its msg_len is not 0 if that event has been sent
 * @nr_marks: how many of @marks are in use
 * @marks: in no order
 */
struct position_file {
	char magic[24];
	char boot_id[sizeof(((struct tchan_run *)0)->boot_id)];
	u64 start_ns;
	u64 is_finished;
	u64 offered_mark;
	u64 offered_reach;
	struct mmsghdr receipt;
	u64 nr_marks;
	struct mark marks[];
};

struct mark_index {
	u64 key;
	u64 index;
};

/**
 * struct position - an open file
 * @path: its name
 * @fd: holds its lock
 * @size: its size, all of which is mapped
 * @file: the mapping
 * @indexes: a struct mark_index for each mark
 * @evicted: the sum of the counts of the evictions that the decoder has given in this run
 * @remainder: the part of an eviction that no earlier process has passed on
 */
struct position {
	const char *path;
	int fd;
	size_t size;
	struct position_file *file;
	struct map indexes;
	u64 evicted;
	struct tchan_event remainder;
};

static const struct map_type index_map = {
	.item_size = sizeof(struct mark_index),
	.compare = compare_leading_u64,
};

/* Stores a whole word, after all earlier stores and before all later ones. */
static void store(u64 *word, u64 value)
{
	atomic_signal_fence(memory_order_seq_cst);
	__atomic_store_n(word, value, __ATOMIC_RELAXED);
	atomic_signal_fence(memory_order_seq_cst);
}

static size_t capacity(const struct position *position)
{
	return (position->size - sizeof(*position->file)) / sizeof(struct mark);
}

static void map_file(struct position *position, size_t size)
{
	/* A store into a hole would raise SIGBUS on a full file system. */
	const int err = posix_fallocate(position->fd, 0, (off_t)size);

	if (err)
		fail("cannot write %s: %s", position->path, strerror(err));
	if (position->file)
		munmap(position->file, position->size);
	position->size = size;
	position->file = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, position->fd, 0);
	if (position->file == MAP_FAILED)
		fail("cannot map %s: %m", position->path);
	/* For a process that is being killed, the kernel would not fetch the receipt from swap. */
	if (mlock(position->file, sizeof(*position->file)))
		fail("cannot lock %s in memory: %m", position->path);
}

/* Returns the size of the file, which is then locked and starts with MAGIC. */
static size_t claim_file(const struct position *position)
{
	const char *path = position->path;
	char magic[sizeof(MAGIC)];
	struct stat status;

	if (position->fd < 0)
		fail("cannot open %s: %m", path);
	if (flock(position->fd, LOCK_EX | LOCK_NB))
		fail("cannot lock %s: %m; is another stream using it?", path);
	if (fstat(position->fd, &status) || !S_ISREG(status.st_mode))
		fail("--resume: %s is not a regular file", path);
	if (!status.st_size && write(position->fd, MAGIC, sizeof(MAGIC)) < 0)
		fail("cannot write %s: %m", path);
	if (pread(position->fd, magic, sizeof(magic), 0) != sizeof(magic) ||
	    memcmp(magic, MAGIC, sizeof(magic)))
		fail("%s was not written by --resume; name a file that does not exist yet", path);
	return status.st_size;
}

static _Noreturn void fail_damaged(const struct position *position)
{
	fail("%s is damaged; remove it to start again from the oldest record", position->path);
}

struct position *position_open(const char *path)
{
	struct position *position = need(calloc(1, sizeof(*position)));
	const struct position_file *file;
	size_t size;

	position->path = path;
	position->fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOCTTY, 0600);
	size = claim_file(position);
	map_file(position, tchan_max(size, (size_t)FIRST_SIZE));
	file = position->file;
	if (file->nr_marks > capacity(position))
		fail_damaged(position);
	for (u64 i = 0; i < file->nr_marks; i++)
		map_find_or_add(&position->indexes, &index_map,
				&(struct mark_index){ file->marks[i].key, i });

	if (file->receipt.msg_len && file->offered_mark >= file->nr_marks)
		fail_damaged(position);
	if (file->receipt.msg_len)
		position_advance(position);
	return position;
}

void position_close(struct position *position)
{
	munmap(position->file, position->size);
	close(position->fd);
	map_clear(&position->indexes, &index_map);
	free(position);
}

static bool is_in_boot_of(const struct position_file *file, const struct tchan_run *run)
{
	return !strncmp(file->boot_id, run->boot_id, sizeof(file->boot_id));
}

bool position_is_in(const struct position *position, const struct tchan_run *run)
{
	return position->file->start_ns == run->start_ns && is_in_boot_of(position->file, run);
}

void position_finish_run(struct position *position)
{
	store(&position->file->is_finished, true);
}

void position_take_run(struct position *position, const struct tchan_run *run)
{
	struct position_file *file = position->file;

	if (position_is_in(position, run))
		return;
	if (file->start_ns && !file->is_finished && is_in_boot_of(file, run))
		note("warning: the module was reloaded; %s",
		     "an unknown number of the earlier run's last records went with it");
	store(&file->start_ns, 0);
	file->receipt.msg_len = 0;
	store(&file->nr_marks, 0);
	store(&file->is_finished, false);
	memcpy(file->boot_id, run->boot_id, sizeof(file->boot_id));
	store(&file->start_ns, run->start_ns);
	map_clear(&position->indexes, &index_map);
	position->evicted = 0;
}

/* A new mark is at 0. The result is valid until the next call. */
static struct mark *mark_of(struct position *position, u64 key)
{
	const struct mark_index next = { key, position->file->nr_marks };
	const struct mark_index *found = map_find_or_add(&position->indexes, &index_map, &next);

	if (found->index == next.index) {
		if (next.index == capacity(position))
			map_file(position, 2 * position->size);
		position->file->marks[next.index] = (struct mark){ .key = key };
		store(&position->file->nr_marks, next.index + 1);
	}
	return &position->file->marks[found->index];
}

static struct mark *ring_mark(struct position *position, u32 channel, u32 cpu)
{
	return mark_of(position, (u64)channel << 32 | cpu);
}

void position_edit_chunk(struct position *position, struct tchan_chunk *chunk)
{
	struct tchan_block_start *start = (void *)(chunk + 1);
	struct tchan_ring_total *total = (void *)(chunk + 1);
	const size_t size = tchan_chunk_body_size(chunk);

	if (chunk->type == TCHAN_CHUNK_BLOCK && size >= sizeof(*start))
		start->from = ring_mark(position, chunk->id, start->block.cpu)->reached;
	else if (chunk->type == TCHAN_CHUNK_TOTAL && size >= sizeof(*total))
		total->from = ring_mark(position, chunk->id, total->cpu)->reached;
	else
		return;
	tchan_chunk_seal(chunk, chunk->type, chunk->id, size);
}

/* Returns whether moving @mark to @reach would be a step forward. */
static bool offer(struct position *position, const struct mark *mark, u64 reach)
{
	struct position_file *file = position->file;

	if (reach <= mark->reached)
		return false;
	file->receipt.msg_len = 0;
	store(&file->offered_mark, mark - file->marks);
	store(&file->offered_reach, reach);
	return true;
}

/* The recorder has only one sum for all evictions, which a new decoder gives as one event. */
static const struct tchan_event *offer_eviction(struct position *position,
						const struct tchan_event *event)
{
	const struct mark *mark = mark_of(position, KEY_EVICTIONS);

	position->evicted += event->count;
	if (!offer(position, mark, position->evicted))
		return NULL;
	position->remainder = *event;
	position->remainder.count = position->evicted - mark->reached;
	return &position->remainder;
}

const struct tchan_event *position_offer(struct position *position,
					 const struct tchan_event *event)
{
	const struct mark *mark;

	switch (event->type) {
	case TCHAN_EVENT_RECORD:
	case TCHAN_EVENT_LOST:
		mark = ring_mark(position, event->channel->id, event->cpu);
		offer(position, mark,
		      mark->reached + (event->type == TCHAN_EVENT_LOST ? event->count : 1));
		return event;
	case TCHAN_EVENT_FROZEN:
		mark = mark_of(position, KEY_FREEZES);
		return offer(position, mark, event->time_ns) ? event : NULL;
	case TCHAN_EVENT_EVICTED:
		return offer_eviction(position, event);
	default:
		/* Damage has no identity, and is always shown. What it costs is counted as lost. */
		mark = mark_of(position, KEY_DAMAGE);
		offer(position, mark, mark->reached + 1);
		return event;
	}
}

void position_advance(struct position *position)
{
	struct position_file *file = position->file;

	store(&file->marks[file->offered_mark].reached, file->offered_reach);
}

struct mmsghdr *position_receipt(struct position *position)
{
	return &position->file->receipt;
}
