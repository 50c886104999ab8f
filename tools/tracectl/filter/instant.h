/* SPDX-License-Identifier: GPL-2.0 */
/* A time that can be compared across joined runs, though each boot has its own clock. */
#ifndef TRACECTL_INSTANT_H
#define TRACECTL_INSTANT_H

#include "lib/text/platform.h"

/* @ns is on the CLOCK_MONOTONIC of @run. An instant that is all zeros is not set. */
struct instant {
	bool is_set;
	u64 ns;
	struct tchan_run run;
};

static inline struct instant instant_of(const struct tchan_run *run, u64 ns)
{
	return (struct instant){ .is_set = true, .ns = ns, .run = *run };
}

/* Converts @instant to the CLOCK_MONOTONIC of @run. Only the wall clock relates two boots. */
static inline __int128 instant_in(const struct instant *instant, const struct tchan_run *run)
{
	if (!strcmp(instant->run.boot_id, run->boot_id))
		return instant->ns;
	return (__int128)instant->ns + instant->run.wall_offset_ns - run->wall_offset_ns;
}

#endif /* TRACECTL_INSTANT_H */
