/* SPDX-License-Identifier: GPL-2.0 */
/* Durations, for their percentiles and a histogram. */
#ifndef TRACECTL_DISTRIBUTION_H
#define TRACECTL_DISTRIBUTION_H

#include "filter/number.h"
#include "util/buffer.h"

/* Octave 0 holds 0, and octave n the values from 2^(n-1) to below 2^n. */
#define NR_OCTAVES		65

/* A budget for all of a command's distributions, in values. */
#define DISTRIBUTION_BUDGET	(4UL << 20)

/* How far off a percentile may be that is not exact: 1/256. */
#define DISTRIBUTION_ERROR	"0.4%"

/**
 * struct distribution - starts as all zeros
 * @count: of the values
 * @sum: of them
 * @max: the largest
 * @octaves: the histogram
 * @values: each of them, until there are @bins
 * @sorted: @values are
 * @bins: a much finer histogram, or NULL while percentiles are exact
 */
struct distribution {
	u64 count;
	u128 sum;
	u64 max;
	u64 octaves[NR_OCTAVES];
	struct buffer values;
	bool sorted;
	u64 *bins;
};

/* Keeping a value spends one of @budget. Once that is 0, large distributions turn to bins. */
void distribution_add(struct distribution *distribution, u64 value, size_t *budget);

/* The smallest value that @percent of all are not above. There is at least one. */
u64 distribution_percentile(struct distribution *distribution, unsigned int percent);

/* It stops at U64_MAX. */
static inline u64 distribution_total(const struct distribution *distribution)
{
	return MIN(distribution->sum, U64_MAX);
}

static inline u64 distribution_mean(const struct distribution *distribution)
{
	return distribution->sum / distribution->count;
}

/* Where @octave starts, and the one before it ends; U64_MAX after the last. */
static inline u64 octave_start(unsigned int octave)
{
	return octave == NR_OCTAVES ? U64_MAX : octave ? BIT_ULL(octave - 1) : 0;
}

void distribution_free(struct distribution *distribution);

#endif /* TRACECTL_DISTRIBUTION_H */
