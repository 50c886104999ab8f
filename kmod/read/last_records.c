// SPDX-License-Identifier: GPL-2.0
/*
 * The last records of channels that are not in reserved RAM, for the kernel log.
 *
 * pstore keeps only the end of that log, 10K of it by default, and a console shows
 * less. So the output is small, and repeats the panic message at its end.
 *
 * A panic can neither allocate nor wait: this reads the rings where they are, and
 * uses only the decoder's renderer. One CPU panics, so the buffers are static.
 */
#include "base/klog.h"
#include "base/privilege.h"
#include "channel/storage.h"
#include "lib/image/chunk.h"
#include "lib/image/event.h"
#include "memory/tables.h"
#include "ring/ring.h"
#include "last_records.h"

#define MAX_LINES	24
#define CHANNEL_LINES	8
#define LINE_LENGTH	160

/* The newest block may hold a single record, so this many blocks before it are read too. */
#define BLOCKS_BACK	2

#define print(format, ...) \
	tchan_klog_print_unheard(LOGLEVEL_EMERG, KBUILD_MODNAME ": " format, ##__VA_ARGS__)

struct found {
	struct tchan_record record;
	struct tchan_actor actor;
	unsigned int cpu;
};

/* A channel's newest records, oldest first. */
struct tail {
	const struct tchan_core *core;
	struct found found[CHANNEL_LINES];
	unsigned int count;
};

static void keep_if_newer(struct tail *tail, const struct found *found)
{
	const u64 time_ns = found->record.time_ns;
	unsigned int i;

	if (tail->count == CHANNEL_LINES) {
		if (time_ns < tail->found[0].record.time_ns)
			return;
		memmove(tail->found, tail->found + 1, --tail->count * sizeof(*found));
	}
	for (i = tail->count++; i && tail->found[i - 1].record.time_ns > time_ns; i--)
		tail->found[i] = tail->found[i - 1];
	tail->found[i] = *found;
}

static void search_block(struct tail *tail, const struct tchan_block *block)
{
	static struct tchan_actor cast[TCHAN_MAX_ACTORS];
	struct tchan_walk walk;

	if (!tchan_block_intact(block, TCHAN_BLOCK_SIZE))
		return;
	tchan_for_each_record(walk, block, cast) {
		const struct found found = { walk.record, *tchan_walk_actor(&walk), block->cpu };

		keep_if_newer(tail, &found);
	}
}

static void search_channel(struct tail *tail, const struct tchan_core *core)
{
	unsigned int cpu;

	*tail = (struct tail){ .core = core };
	for_each_cpu(cpu, &tchan_cpus) {
		struct tchan_ring *ring = READ_ONCE(per_cpu_ptr(core->percpu, cpu)->ring);
		const u64 head = ring ? local64_read(&ring->head) : TCHAN_RING_MOVED;
		u64 sequence;

		if (head == TCHAN_RING_MOVED)
			continue;
		for (sequence = head - BLOCKS_BACK; sequence <= head; sequence++) {
			const struct tchan_block *block = tchan_ring_slot(ring, sequence)->block;

			if (block->sequence == sequence)
				search_block(tail, block);
		}
	}
}

static u64 last_time(const struct tail *tail)
{
	return tail->count ? tail->found[tail->count - 1].record.time_ns : 0;
}

static const struct tchan_chunk *find_site(u32 id)
{
	const struct tchan_chunk *chunk;
	u32 position = 0;

	do {
		chunk = tchan_dictionary_next(&tchan_sites, &position);
	} while (chunk && chunk->id != id);
	return chunk;
}

static void print_record(const struct tchan_core *core, const struct found *found)
{
	static char scratch[TCHAN_MESSAGE_MAX], buffer[LINE_LENGTH];
	static struct tchan_channel_info channel;
	static struct tchan_event event;
	const struct tchan_chunk *chunk = find_site(found->record.id);
	struct tchan_text line = TCHAN_TEXT(buffer);
	struct tchan_site_info site;

	channel.name = core->name;
	memcpy(channel.groups, core->groups, sizeof(channel.groups));
	event.time_ns = found->record.time_ns;
	event.channel = &channel;
	event.cpu = found->cpu;
	tchan_event_of_record(&event, &found->record, &found->actor,
			      chunk && tchan_site_parse(chunk, &site) ? &site : NULL);

	tchan_event_line(&event, scratch, &line);
	print("%.*s%s", (int)line.length - !line.cut, line.data, line.cut ? "..." : "");
}

void tchan_last_records_print(const char *ending, const char *message, bool others_stopped)
{
	static struct tail tails[MAX_LINES], tail;
	unsigned int count = 0, active = 0, each, i, j;
	const struct tchan_core *core;

	if (tchan_locked_down())
		return;
	/* Never released, so that no CPU that still runs frees a ring under us. */
	if (!others_stopped && !down_read_trylock(&tchan_rings_lock))
		return;

	/* With more channels than lines, those that spoke last are shown. */
	tchan_for_each_channel(core) {
		if (core->dormant || tchan_storage_is_reserved(core) ||
		    (core->driver && core->driver->flags & (TCHAN_IGNORE_FREEZE | TCHAN_FROM_KLOG)))
			continue;
		search_channel(&tail, core);
		if (!tail.count)
			continue;
		active++;
		for (i = 0, j = 1; j < count; j++)
			if (last_time(&tails[j]) < last_time(&tails[i]))
				i = j;
		if (count < MAX_LINES)
			tails[count++] = tail;
		else if (last_time(&tail) > last_time(&tails[i]))
			tails[i] = tail;
	}
	if (!count)
		return;

	print("last records of %u of %u channels:", count, active);
	each = MAX_LINES / count;
	for (i = 0; i < count; i++)
		for (j = tails[i].count - min(each, tails[i].count); j < tails[i].count; j++)
			print_record(tails[i].core, &tails[i].found[j]);
	print("end of records; the %s was: %.*s", ending, LINE_LENGTH, message);
}
