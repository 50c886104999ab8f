/* SPDX-License-Identifier: GPL-2.0 */
/* Durations, for their percentiles and a histogram. */
#ifndef TRACECTL_DISTRIBUTION_H
#define TRACECTL_DISTRIBUTION_H

#include "lib/text/platform.h"
#include "util/buffer.h"

/* Octave 0 holds 0, and octave n the values from 2^(n-1) to below 2^n. */
#define NR_OCTAVES		65

/* How many values all of a command's distributions may keep together. */
#define DISTRIBUTION_BUDGET	(4UL << 20)

/* The largest error of a percentile that comes from bins, which is 1/256. */
#define DISTRIBUTION_ERROR	"0.4%"

/**
 * struct distribution - a collection of values; it starts as all zeros
 * @count: how many values there are
 * @sum: their sum
 * @max: the largest value
 * @octaves: the histogram
 * @values: every value, until @bins take their place
 * @sorted: @values are in rising order
 * @bins: a much finer histogram, or NULL while percentiles are exact
 */
struct distribution {
	u64 count;
	__uint128_t sum;
	u64 max;
	u64 octaves[NR_OCTAVES];
	struct buffer values;
	bool sorted;
	u64 *bins;
};

/*
 * Each value that is kept takes 1 from @budget. Once that is 0, a large distribution gives up
 * its values and only counts them in bins.
 */
void distribution_add(struct distribution *distribution, u64 value, size_t *budget);

/* Returns the smallest value that @percent of all values do not exceed. There must be a value. */
u64 distribution_percentile(struct distribution *distribution, unsigned int percent);

/* Returns the sum, or U64_MAX if the sum is larger. */
static inline u64 distribution_total(const struct distribution *distribution)
{
	return MIN(distribution->sum, U64_MAX);
}

static inline u64 distribution_mean(const struct distribution *distribution)
{
	return distribution->sum / distribution->count;
}

/* Returns the lowest value of @octave. For NR_OCTAVES, which is past the last, it is U64_MAX. */
static inline u64 octave_start(unsigned int octave)
{
	return octave == NR_OCTAVES ? U64_MAX : octave ? BIT_ULL(octave - 1) : 0;
}

void distribution_free(struct distribution *distribution);

#endif /* TRACECTL_DISTRIBUTION_H */
