/* SPDX-License-Identifier: GPL-2.0 */
/* Turning CLOCK_MONOTONIC into the time that another clock showed at that moment. */
#ifndef _TCHAN_LIB_CLOCKS_H
#define _TCHAN_LIB_CLOCKS_H

#include "lib/text/platform.h"

/* More than a recorder keeps. In a long stream the oldest go, which no record needs any more. */
#define TCHAN_CLOCK_HISTORY	1024

/**
 * struct tchan_clock_history - one clock in one run; starts zeroed
 * @offset_ns: from struct tchan_run, for an image that has no definitions
 * @count: of @defs
 * @defs: by rising time
 */
struct tchan_clock_history {
	s64 offset_ns;
	size_t count;
	struct tchan_clock_def defs[TCHAN_CLOCK_HISTORY];
};

struct tchan_clocks {
	struct tchan_clock_history of[TCHAN_CLOCK_DMESG + 1];
};

/* The offset that @def gives for @time_ns. */
s64 tchan_clock_offset_at(const struct tchan_clock_def *def, u64 time_ns);

/* Takes a TCHAN_CHUNK_CLOCK, in any order. Returns 0, or -EBADMSG for a malformed one. */
int tchan_clocks_add(struct tchan_clocks *clocks, const struct tchan_chunk *chunk);

/* What @clock showed at @time_ns. False if that is not known. */
bool tchan_clocks_convert(const struct tchan_clocks *clocks, enum tchan_clock clock, u64 time_ns,
			  u64 *result);

#endif /* _TCHAN_LIB_CLOCKS_H */
