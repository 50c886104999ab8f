// SPDX-License-Identifier: GPL-2.0
/*
 * Framing finds the chunks, the catalog keeps the definitions, the ledger turns
 * blocks into records and losses, and its merge orders them. This file routes
 * each chunk, follows the run, and decides which events are due.
 */
#include "lib/image/chunk.h"
#include "decoder.h"
#include "ledger.h"
#include "stacks.h"

/* Events wait for a watermark in this much memory, and a block for each ring. */
#define QUEUE_BASE	(32UL << 20)
#define MEMORY_MAX	(TCHAN_STORE_MAX + QUEUE_BASE)

/**
 * struct tchan_decoder - one pass over an image
 * @event: the last one handed out
 * @ledger: the current run's rings and events
 * @watermark_ns: events up to this time are due
 * @reached_ns: the latest watermark in any image of the current run
 * @queue_max: with more queued than this, the oldest event is due
 * @used: the budget that the stores have spent
 * @framing: the search for chunks
 * @damaged_bytes: the length of the current stretch of damage
 * @error: once set, no more input is taken
 * @version: 0 until there has been an intact chunk
 * @run_changes: how often another run has begun
 * @awaits_run: the current image has had no TCHAN_CHUNK_RUN yet
 * @ended: the last chunk was TCHAN_CHUNK_END
 * @finished: no more input will come
 * @has_run: @run is valid
 * @changing_run: @next_run is another run, and waits for this one's events to leave
 * @run: the current run
 * @next_run: the last one read
 * @clocks: those of the current run
 * @surroundings: the system and its tasks
 * @catalog: the definitions
 */
struct tchan_decoder {
	struct tchan_event event;
	struct tchan_ledger ledger;
	u64 watermark_ns;
	u64 reached_ns;
	size_t queue_max;
	size_t used;
	struct tchan_framing framing;
	u64 damaged_bytes;
	int error;
	u32 version;
	u32 run_changes;
	bool awaits_run;
	bool ended;
	bool finished;
	bool has_run;
	bool changing_run;
	struct tchan_run run;
	struct tchan_run next_run;
	struct tchan_clocks clocks;
	struct tchan_surroundings surroundings;
	struct tchan_catalog catalog;
};

struct tchan_decoder *tchan_decoder_new(void)
{
	struct tchan_decoder *decoder = tchan_zalloc(sizeof(*decoder));

	if (!decoder)
		return NULL;
	tchan_catalog_init(&decoder->catalog, &decoder->used);
	tchan_ledger_reset(&decoder->ledger, &decoder->used);
	decoder->queue_max = QUEUE_BASE;
	decoder->event.clocks = &decoder->clocks;
	return decoder;
}

void tchan_decoder_free(struct tchan_decoder *decoder)
{
	if (!decoder)
		return;
	tchan_ledger_reset(&decoder->ledger, &decoder->used);
	tchan_catalog_destroy(&decoder->catalog);
	tchan_free(decoder);
}

/* How far the image has got: the time for an event that has none of its own. */
static u64 now(const struct tchan_decoder *decoder)
{
	return tchan_max(decoder->reached_ns, decoder->run.start_ns);
}

static int add_notice(struct tchan_decoder *decoder, enum tchan_event_type type, u64 count,
		      u64 time_ns)
{
	struct tchan_notice notice = { .type = type, .count = count, .time_ns = time_ns };

	return tchan_ledger_notice(&decoder->ledger, &notice);
}

static int add_damage(struct tchan_decoder *decoder, enum tchan_damage_kind kind, u64 count)
{
	struct tchan_notice notice = {
		.type = TCHAN_EVENT_DAMAGE,
		.time_ns = now(decoder),
		.count = count,
		.damage = kind,
	};

	return count ? tchan_ledger_notice(&decoder->ledger, &notice) : 0;
}

static int end_damaged_stretch(struct tchan_decoder *decoder)
{
	u64 count = decoder->damaged_bytes;

	decoder->damaged_bytes = 0;
	return add_damage(decoder, TCHAN_DAMAGE_BYTES, count);
}

/* Makes @next_run current, and tells what changed. */
static int adopt_run(struct tchan_decoder *decoder)
{
	const struct tchan_run *next = &decoder->next_run;
	struct tchan_run *run = &decoder->run;
	u64 evicted = decoder->has_run ? run->evicted_records : 0;
	bool froze = next->frozen != TCHAN_THAWED;
	int err = 0;

	if (decoder->has_run)
		froze = next->frozen != run->frozen || next->frozen_ns != run->frozen_ns;
	*run = *next;
	decoder->has_run = true;
	decoder->clocks.of[TCHAN_CLOCK_WALL].offset_ns = run->wall_offset_ns;
	decoder->clocks.of[TCHAN_CLOCK_DMESG].offset_ns = run->dmesg_offset_ns;
	if (froze)
		err = add_notice(decoder, TCHAN_EVENT_FROZEN, run->frozen, run->frozen_ns);
	if (!err && run->evicted_records > evicted)
		err = add_notice(decoder, TCHAN_EVENT_EVICTED, run->evicted_records - evicted,
				 now(decoder));
	return err;
}

/* Ids, record numbers and times all start again in another run. */
static void change_run(struct tchan_decoder *decoder)
{
	tchan_ledger_reset(&decoder->ledger, &decoder->used);
	tchan_catalog_forget_ids(&decoder->catalog);
	memset(&decoder->clocks, 0, sizeof(decoder->clocks));
	decoder->surroundings.system = NULL;
	tchan_surroundings_start_image(&decoder->surroundings);
	decoder->watermark_ns = 0;
	decoder->reached_ns = 0;
	decoder->run_changes++;
	decoder->has_run = false;
	decoder->changing_run = false;
	decoder->error = adopt_run(decoder);
}

static bool has_history(const struct tchan_run *run)
{
	return run->ending != TCHAN_ENDING_RUNNING || run->flags & TCHAN_RUN_HAS_HISTORY;
}

/*
 * The pieces of a stream carry on from each other. An image that has another ending than the last,
 * or that may reach further back than those before it, counts as another run. Otherwise its records
 * would pass for ones that are accounted for.
 */
static bool carries_on(const struct tchan_decoder *decoder, const struct tchan_run *next)
{
	const struct tchan_run *run = &decoder->run;
	const u64 time_ns = next->end_ns ? next->end_ns : next->read_ns;

	if (next->start_ns != run->start_ns || strcmp(next->boot_id, run->boot_id))
		return false;
	if (!decoder->awaits_run)
		return true;
	if (has_history(next) && !has_history(run))
		return false;
	if (run->ending == TCHAN_ENDING_RUNNING)
		return !time_ns || time_ns >= decoder->reached_ns;
	return next->ending == run->ending && next->end_ns == run->end_ns &&
	       next->trigger.id == run->trigger.id;
}

static int take_run(struct tchan_decoder *decoder, const struct tchan_chunk *chunk)
{
	struct tchan_run *next = &decoder->next_run;
	const void *body = chunk + 1;

	memset(next, 0, sizeof(*next));
	memcpy(next, body, tchan_min(sizeof(*next), tchan_chunk_body_size(chunk)));
	next->boot_id[sizeof(next->boot_id) - 1] = '\0';
	next->release[sizeof(next->release) - 1] = '\0';
	next->machine[sizeof(next->machine) - 1] = '\0';
	next->message[sizeof(next->message) - 1] = '\0';
	next->oops[sizeof(next->oops) - 1] = '\0';
	next->trigger.channel[sizeof(next->trigger.channel) - 1] = '\0';
	next->trigger.rule[sizeof(next->trigger.rule) - 1] = '\0';
	next->trigger.message[sizeof(next->trigger.message) - 1] = '\0';

	decoder->changing_run = decoder->has_run && !carries_on(decoder, next);
	/* A further image may have other channels, whose records go further back. */
	if (decoder->has_run && decoder->awaits_run)
		decoder->watermark_ns = 0;
	decoder->awaits_run = false;
	return decoder->changing_run ? 0 : adopt_run(decoder);
}

static int take_watermark(struct tchan_decoder *decoder, const struct tchan_chunk *chunk)
{
	const u64 *time_ns = (const void *)(chunk + 1);

	if (tchan_chunk_body_size(chunk) < sizeof(*time_ns))
		return add_damage(decoder, TCHAN_DAMAGE_BYTES, chunk->size);
	decoder->watermark_ns = tchan_max(decoder->watermark_ns, *time_ns);
	decoder->reached_ns = tchan_max(decoder->reached_ns, *time_ns);
	return 0;
}

static int take_damage(struct tchan_decoder *decoder, const struct tchan_chunk *chunk)
{
	const size_t size = tchan_chunk_body_size(chunk);
	struct tchan_damage damage = {};

	if (size < offsetof(struct tchan_damage, absent))
		return add_damage(decoder, TCHAN_DAMAGE_BYTES, chunk->size);
	memcpy(&damage, (const void *)(chunk + 1), tchan_min(size, sizeof(damage)));
	return add_damage(decoder, TCHAN_DAMAGE_PAGES, damage.absent) ?:
	       add_damage(decoder, TCHAN_DAMAGE_BLOCKS, damage.blocks) ?:
	       add_damage(decoder, TCHAN_DAMAGE_ENTRIES, damage.entries);
}

/* A malformed chunk costs only itself. */
static int tolerate(struct tchan_decoder *decoder, enum tchan_damage_kind kind, int err)
{
	return err == -EBADMSG ? add_damage(decoder, kind, 1) : err;
}

static int route_chunk(struct tchan_decoder *decoder, const struct tchan_chunk *chunk)
{
	struct tchan_catalog *catalog = &decoder->catalog;
	struct tchan_ledger *ledger = &decoder->ledger;

	switch (chunk->type) {
	case TCHAN_CHUNK_START:
		decoder->version = tchan_max(decoder->version, chunk->id);
		decoder->awaits_run = true;
		tchan_surroundings_start_image(&decoder->surroundings);
		return chunk->id > TCHAN_FORMAT_VERSION ? -EPROTONOSUPPORT : 0;
	case TCHAN_CHUNK_RUN:
		return take_run(decoder, chunk);
	case TCHAN_CHUNK_CHANNEL:
		return tolerate(decoder, TCHAN_DAMAGE_ENTRIES,
				tchan_catalog_add_channel(catalog, chunk));
	case TCHAN_CHUNK_SITE:
		return tolerate(decoder, TCHAN_DAMAGE_ENTRIES,
				tchan_catalog_add_site(catalog, chunk));
	case TCHAN_CHUNK_OBJECT:
	case TCHAN_CHUNK_FRAME:
	case TCHAN_CHUNK_STACK:
		return tolerate(decoder, TCHAN_DAMAGE_ENTRIES,
				tchan_catalog_add_stack_part(catalog, chunk));
	case TCHAN_CHUNK_BLOCK:
		return tolerate(decoder, TCHAN_DAMAGE_BLOCKS,
				tchan_ledger_block(ledger, catalog, chunk));
	case TCHAN_CHUNK_MORE:
		return tolerate(decoder, TCHAN_DAMAGE_BLOCKS,
				tchan_ledger_more(ledger, chunk, now(decoder)));
	case TCHAN_CHUNK_TOTAL:
		return tolerate(decoder, TCHAN_DAMAGE_BLOCKS,
				tchan_ledger_total(ledger, catalog, chunk));
	case TCHAN_CHUNK_CLOCK:
		return tolerate(decoder, TCHAN_DAMAGE_ENTRIES,
				tchan_clocks_add(&decoder->clocks, chunk));
	case TCHAN_CHUNK_KERNEL:
	case TCHAN_CHUNK_MODULE:
	case TCHAN_CHUNK_SNAPSHOT:
	case TCHAN_CHUNK_TASK:
	case TCHAN_CHUNK_BLOCKER:
		return tolerate(decoder, TCHAN_DAMAGE_ENTRIES,
				tchan_surroundings_add(&decoder->surroundings,
						       &catalog->definitions, chunk));
	case TCHAN_CHUNK_WATERMARK:
		return take_watermark(decoder, chunk);
	case TCHAN_CHUNK_DAMAGE:
		return take_damage(decoder, chunk);
	default:
		return 0;
	}
}

static int take_chunk(struct tchan_decoder *decoder, const struct tchan_chunk *chunk)
{
	int err = end_damaged_stretch(decoder);

	/* The start may be what was damaged. If not, it raises this to the image's version. */
	if (!decoder->version)
		decoder->version = 1;
	decoder->ended = chunk->type == TCHAN_CHUNK_END;
	if (!err)
		err = route_chunk(decoder, chunk);
	decoder->queue_max = tchan_min(QUEUE_BASE + decoder->ledger.nr_accounts * TCHAN_BLOCK_SIZE,
				       MEMORY_MAX - decoder->used);
	return err;
}

long tchan_decoder_feed(struct tchan_decoder *decoder, const void *data, size_t size, bool last)
{
	enum tchan_found kind;
	size_t length;

	tchan_merge_release(&decoder->ledger.merge);
	if (decoder->changing_run)
		change_run(decoder);
	if (decoder->error)
		return decoder->error;

	kind = tchan_framing_next(&decoder->framing, data, size, last, &length);
	if (kind == TCHAN_FOUND_CHUNK)
		decoder->error = take_chunk(decoder, data);
	else if (kind == TCHAN_FOUND_DAMAGE)
		decoder->damaged_bytes += length;
	else if (length)
		decoder->ended = false;

	if (!decoder->version &&
	    (decoder->damaged_bytes >= TCHAN_FEED_MIN || (last && length == size)))
		decoder->error = -EILSEQ;
	return decoder->error ? decoder->error : (long)length;
}

bool tchan_decoder_finish(struct tchan_decoder *decoder)
{
	tchan_merge_release(&decoder->ledger.merge);
	decoder->finished = true;
	if (decoder->version && !decoder->error)
		decoder->error = end_damaged_stretch(decoder);
	return decoder->ended && !decoder->error;
}

const struct tchan_event *tchan_decoder_next(struct tchan_decoder *decoder)
{
	struct tchan_merge *merge = &decoder->ledger.merge;
	u64 limit_ns;

	tchan_merge_release(merge);
	if (decoder->changing_run && !merge->heap.count)
		change_run(decoder);

	limit_ns = decoder->watermark_ns;
	if (decoder->finished || decoder->changing_run || merge->queued > decoder->queue_max)
		limit_ns = U64_MAX;
	if (!tchan_merge_take(merge, limit_ns, &decoder->catalog, &decoder->event))
		return NULL;
	return &decoder->event;
}

u32 tchan_decoder_version(const struct tchan_decoder *decoder)
{
	return decoder->version;
}

const struct tchan_run *tchan_decoder_run(const struct tchan_decoder *decoder)
{
	return decoder->has_run ? &decoder->run : NULL;
}

u32 tchan_decoder_run_changes(const struct tchan_decoder *decoder)
{
	return decoder->run_changes;
}

const struct tchan_system *tchan_decoder_system(const struct tchan_decoder *decoder)
{
	return decoder->surroundings.system;
}

const struct tchan_snapshot_info *tchan_decoder_snapshot(const struct tchan_decoder *decoder)
{
	const struct tchan_snapshot_info *snapshot = &decoder->surroundings.snapshot;

	return snapshot->has_head || snapshot->nr_tasks ? snapshot : NULL;
}

const struct tchan_stack_info *tchan_decoder_stack(const struct tchan_decoder *decoder, u32 id)
{
	return tchan_catalog_stack(&decoder->catalog, id);
}

void tchan_decoder_forget_stacks(struct tchan_decoder *decoder)
{
	tchan_catalog_forget_stacks(&decoder->catalog);
}

const struct tchan_channel_info *tchan_decoder_channel(const struct tchan_decoder *decoder,
						       size_t index)
{
	const struct tchan_vector *in_order = &decoder->catalog.in_order;

	return index < in_order->count ? in_order->items[index] : NULL;
}
