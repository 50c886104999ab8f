/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How the wall clock and the kernel log's clock differed from CLOCK_MONOTONIC during the
 * run. The tables hold the newest TCHAN_CHUNK_CLOCK chunks of each clock.
 */
#ifndef _TCHAN_OFFSETS_H
#define _TCHAN_OFFSETS_H

#include "place.h"

union tchan_offset_copy {
	struct tchan_chunk chunk;
	u64 words[TCHAN_PLACE_SIZE(tchan_clock_def) / sizeof(u64)];
};

/* CLOCK_REALTIME less CLOCK_MONOTONIC, now. Any context. */
s64 tchan_wall_offset(void);

/* Copies the chunk of @clock after the one with @id, or returns NULL. @id starts at 0. */
const struct tchan_chunk *tchan_offsets_next(enum tchan_clock clock, u32 *id,
					     union tchan_offset_copy *copy);

/* Stores the steps that came while the bank was away. No other CPU runs, and interrupts are off. */
void tchan_offsets_catch_up(void);

/* Writes them back from the CPU caches, if they have changed. Only the heartbeat calls this. */
void tchan_offsets_write_back(void);

/* Gives the offsets their room in the tables, which is zero. This precedes the init. */
void tchan_offsets_set_area(void *area, size_t size);

int tchan_offsets_init(void);
void tchan_offsets_exit(void);

#endif /* _TCHAN_OFFSETS_H */
