/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The tables are all of a run but its rings: the two dictionaries, the clocks' offsets, the
 * description of the system, the registers of oopses, the stored snapshot and the open waits. This
 * lays them out, and gives a reader what it has not had of them.
 */
#ifndef _TCHAN_TABLES_H
#define _TCHAN_TABLES_H

#include <linux/sizes.h>

#include "lib/image/batch.h"
#include "dictionary.h"

/* The reserve of tchan_sites, for the call sites of the built-in channels. */
#define TCHAN_OWN_SITES_RESERVE	(12 * SZ_1K)

/* Each rank of stack has a part of the reserve of tchan_stacks that the lower ones cannot take. */
enum tchan_stack_rank {
	TCHAN_RANK_READER,	/* of a live snapshot */
	TCHAN_RANK_HANG,
	TCHAN_RANK_FIRST_HANG,
	TCHAN_RANK_OOPS,
	TCHAN_RANK_FINAL,	/* of the final snapshot */
	TCHAN_RANK_ENDING,
	TCHAN_NR_RANKS,
};

/* The @reserve of struct tchan_entry for each rank. */
extern u32 tchan_stack_reserves[TCHAN_NR_RANKS];

/* The room for the stored snapshot, which is zero. Only a recovery reads it. */
extern struct tchan_area {
	void *start;
	size_t size;
} tchan_snapshot_area;

/* Call sites. */
extern struct tchan_dictionary tchan_sites;

/* Stacks, their frames and those frames' objects. They are apart so as not to crowd out sites. */
extern struct tchan_dictionary tchan_stacks;

/**
 * struct tchan_entries_cursor - what a reader has been given of a dictionary
 * @given: the reader has the entries of this many ids, counted from the first
 * @finished: the dictionary's @finished, when the last search began
 * @end: the search is for the ids from @given up to this many
 * @step: which type of entry the search is at, from 1; 0 between searches
 * @position: how far it has got for that type
 */
struct tchan_entries_cursor {
	u32 given;
	u32 finished;
	u32 end;
	u32 step;
	u32 position;
};

/**
 * struct tchan_tables_cursor - what a reader has been given; starts zeroed
 * @wants_open_waits: the reader sets this to be given the open waits once
 * @open_waits: its position among the open waits
 * @system: its position in the description of the system
 * @registers: its position among the registers of oopses
 * @offsets: the last id of each clock
 * @sites: its place in tchan_sites
 * @stacks: its place in tchan_stacks
 */
struct tchan_tables_cursor {
	bool wants_open_waits;
	unsigned int open_waits;
	unsigned int system;
	unsigned int registers;
	u32 offsets[TCHAN_CLOCK_DMESG + 1];
	struct tchan_entries_cursor sites;
	struct tchan_entries_cursor stacks;
};

/*
 * Adds what is new to @batch. Returns false if that is full, and there may be more. When it
 * returns true, all that is needed for the records copied before the first call has been given.
 */
bool tchan_tables_read(struct tchan_tables_cursor *cursor, struct tchan_batch *batch);

/* A reader calls the first before it copies records, and the second once it has definitions. */
void tchan_tables_need(void);
void tchan_tables_done(void);

/* Waits, but not for ever, for the readers that need the tables as they are. */
void tchan_tables_wait_for_readers(void);

/* The bytes that they take together. */
size_t tchan_tables_bytes(void);

/* Writes back what has changed, if they are in reserved RAM. Only the heartbeat calls this. */
void tchan_tables_write_back(void);

int tchan_tables_init(void);
void tchan_tables_exit(void);

#endif /* _TCHAN_TABLES_H */
