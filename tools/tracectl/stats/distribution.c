// SPDX-License-Identifier: GPL-2.0
/* Collects durations, and gives their percentiles and a histogram. */
#include "util/arith.h"
#include "distribution.h"

/* A bin holds the values that share their highest BIN_BITS bits. */
#define BIN_BITS	8
#define OCTAVE_BINS	(1U << (BIN_BITS - 1))
#define NR_BINS		((64 - BIN_BITS + 2) * OCTAVE_BINS)

static unsigned int octave_of(u64 value)
{
	return value ? 64 - __builtin_clzll(value) : 0;
}

static size_t bin_of(u64 value)
{
	const unsigned int shift = MAX(octave_of(value), BIN_BITS) - BIN_BITS;

	return shift * OCTAVE_BINS + (value >> shift);
}

static u64 bin_middle(size_t bin)
{
	const unsigned int shift = MAX(bin / OCTAVE_BINS, 1) - 1;

	return ((u64)(bin - shift * OCTAVE_BINS) << shift) + BIT_ULL(shift) / 2;
}

static void turn_to_bins(struct distribution *distribution)
{
	const u64 *values = (const u64 *)distribution->values.data;

	distribution->bins = need(calloc(NR_BINS, sizeof(u64)));
	for (size_t i = 0; i < distribution->count; i++)
		distribution->bins[bin_of(values[i])]++;
	free(distribution->values.data);
	distribution->values = (struct buffer){};
}

void distribution_add(struct distribution *distribution, u64 value, size_t *budget)
{
	/* While there are fewer values than bins, the values themselves take less room. */
	if (!*budget && !distribution->bins && distribution->count >= NR_BINS) {
		turn_to_bins(distribution);
		*budget = distribution->count - NR_BINS;
	}
	if (distribution->bins) {
		distribution->bins[bin_of(value)]++;
	} else {
		buffer_append(&distribution->values, &value, sizeof(value));
		distribution->sorted = false;
		*budget -= !!*budget;
	}
	distribution->count++;
	distribution->sum += value;
	distribution->max = MAX(distribution->max, value);
	distribution->octaves[octave_of(value)]++;
}

u64 distribution_percentile(struct distribution *distribution, unsigned int percent)
{
	u64 rank = MAX(((__uint128_t)distribution->count * percent + 99) / 100, 1);
	u64 *values = (u64 *)distribution->values.data;
	size_t bin;

	if (!distribution->bins) {
		if (!distribution->sorted)
			qsort(values, distribution->count, sizeof(*values), compare_leading_u64);
		distribution->sorted = true;
		return values[rank - 1];
	}
	for (bin = 0; rank > distribution->bins[bin]; bin++)
		rank -= distribution->bins[bin];
	return tchan_min(bin_middle(bin), distribution->max);
}

void distribution_free(struct distribution *distribution)
{
	free(distribution->values.data);
	free(distribution->bins);
}
