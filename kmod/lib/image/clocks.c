// SPDX-License-Identifier: GPL-2.0
#include "chunk.h"
#include "clocks.h"

s64 tchan_clock_offset_at(const struct tchan_clock_def *def, u64 time_ns)
{
	const u64 span = time_ns - tchan_min(time_ns, def->from_ns);
	const u64 rate = def->drift < 0 ? -(s64)def->drift : def->drift;
	/* In two halves, since the whole product has 96 bits. */
	const u64 gain = (span >> TCHAN_DRIFT_SHIFT) * rate +
			 ((u32)span * rate >> TCHAN_DRIFT_SHIFT);

	return (s64)((u64)def->offset_ns + (def->drift < 0 ? -gain : gain));
}

/* How many of the definitions start at or before @time_ns. */
static size_t count_until(const struct tchan_clock_history *history, u64 time_ns)
{
	size_t low = 0, high = history->count;

	while (low < high) {
		const size_t middle = (low + high) / 2;

		if (history->defs[middle].from_ns <= time_ns)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

int tchan_clocks_add(struct tchan_clocks *clocks, const struct tchan_chunk *chunk)
{
	const struct tchan_clock_def *def = (const void *)(chunk + 1);
	struct tchan_clock_history *history;
	size_t at;

	if (tchan_chunk_body_size(chunk) < sizeof(*def))
		return -EBADMSG;
	if (def->clock >= ARRAY_SIZE(clocks->of))
		return 0;
	history = &clocks->of[def->clock];
	if (history->count == TCHAN_CLOCK_HISTORY) {
		history->count /= 2;
		memcpy(history->defs, history->defs + history->count,
		       history->count * sizeof(*def));
	}

	at = count_until(history, def->from_ns);
	if (at && history->defs[at - 1].from_ns == def->from_ns)
		at--;
	else
		memmove(history->defs + at + 1, history->defs + at,
			(history->count++ - at) * sizeof(*def));
	history->defs[at] = *def;
	return 0;
}

bool tchan_clocks_convert(const struct tchan_clocks *clocks, enum tchan_clock clock, u64 time_ns,
			  u64 *result)
{
	const struct tchan_clock_history *history = &clocks->of[clock];
	const size_t count = count_until(history, time_ns);

	if (!count && history->count)
		return false;
	*result = time_ns + (count ? tchan_clock_offset_at(&history->defs[count - 1], time_ns) :
				     history->offset_ns);
	return true;
}
