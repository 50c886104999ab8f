/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
/* Blocks. A ring, one CPU's part of a channel, numbers its records from 0. */
#ifndef _UAPI_LINUX_TRACECHAN_IMAGE_BLOCKS_H
#define _UAPI_LINUX_TRACECHAN_IMAGE_BLOCKS_H

#include <linux/types.h>

#include "records.h"

#define TCHAN_BLOCK_FORMAT	2
#define TCHAN_BLOCK_SIZE	4096
/* Leaves room for a whole TCHAN_CHUNK_BLOCK in TCHAN_BLOCK_SIZE. */
#define TCHAN_BLOCK_DATA	4016

/* One word, so that one store commits a record. 0 in a block that is not in use. */
#define TCHAN_COMMIT_BYTES(commit)	((__u16)(commit))
#define TCHAN_COMMIT_RECORDS(commit)	((__u16)((commit) >> 16))
#define TCHAN_COMMIT_CHECK(commit)	((__u32)((commit) >> 32))

/**
 * struct tchan_block - the header of a block; the records follow it
 * @commit: the bytes and number of finished records, and a check that covers
 *	everything after itself up to the end of those records
 * @sequence: rises along a ring, and may skip
 * @first: the number of the block's first record. Numbers that no block holds
 *	are lost records.
 * @refused: how many of the numbers just below @first were never written
 * @cleared: numbers below this were cleared on request
 * @run: tells this run's blocks from older ones in the same memory
 * @channel: the channel's id
 * @cpu: the CPU that wrote it
 * @format: of its records: TCHAN_BLOCK_FORMAT, or 0 for format 1
 */
struct tchan_block {
	__u64 commit;
	__u64 sequence;
	__u64 first;
	__u64 refused;
	__u64 cleared;
	__u32 run;
	__u32 channel;
	__u32 cpu;
	__u32 format;
};

/**
 * struct tchan_block_start - a block, as far as it was written
 * @from: records below this number are neither shown nor reported as lost
 * @block: followed by its records
 */
struct tchan_block_start {
	__u64 from;
	struct tchan_block block;
};

/**
 * struct tchan_block_more - records added to the ring's last block since it was given
 * @sequence: that block's
 * @commit: that block's, with these records
 * @cpu: the ring
 * @offset: the bytes of records given before; the rest follow
 */
struct tchan_block_more {
	__u64 sequence;
	__u64 commit;
	__u32 cpu;
	__u32 offset;
};

/**
 * struct tchan_ring_total - loss that no block has come after yet
 * @from: as in struct tchan_block_start
 * @next: numbers below this that were not given are lost
 * @refused: how many of the numbers just below @next were never written
 * @time_ns: when this was seen
 * @cpu: the ring
 * @reserved: 0
 */
struct tchan_ring_total {
	__u64 from;
	__u64 next;
	__u64 refused;
	__u64 time_ns;
	__u32 cpu;
	__u32 reserved;
};

/**
 * struct tchan_refuge_def - starts a page that has copies of a channel's errors or warnings
 * @mark: a random number that is not 0, with which each entry in the page starts
 * @run: as in struct tchan_block
 *
 * The chunk's id is the channel's. Entries may be anywhere in the rest of the page, at multiples of
 * 8 bytes. Remains of older entries lie between them, and are not damage.
 */
struct tchan_refuge_def {
	__u32 mark;
	__u32 run;
};

/**
 * struct tchan_refuge_entry - a copy of a record; its payload follows
 * @mark: the page's
 * @check: covers everything after itself, and the payload
 * @number: the record's, in its ring
 * @sequence: that of its block
 * @time_ns: the record's time
 * @cpu: its ring
 * @site: the id of its site
 * @stack: the id of its stack, or TCHAN_STACK_NONE
 * @size: the bytes of its payload, a multiple of 4
 * @context: enum tchan_context
 * @actor: who wrote it
 */
struct tchan_refuge_entry {
	__u32 mark;
	__u32 check;
	__u64 number;
	__u64 sequence;
	__u64 time_ns;
	__u32 cpu;
	__u32 site;
	__u32 stack;
	__u16 size;
	__u16 context;
	struct tchan_actor_note actor;
};

#endif /* _UAPI_LINUX_TRACECHAN_IMAGE_BLOCKS_H */
