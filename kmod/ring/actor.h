/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An actor is the task that runs, with its name and the context that writes. A block names each
 * of its actors once, in a note, and from then on by a number. Any context, with preemption off.
 *
 * A ring has a hash table from actors to their numbers in its newest block. An entry is a key,
 * with the number mixed into its top bits, so it is stored at once. A key covers the block's
 * sequence number, so a new block finds none of the old entries, and the table is never cleared.
 *
 * Only the owner of a BUSY slot writes an entry. If it has been interrupted, it may overwrite
 * one of a newer block, whose actor is then merely named again.
 */
#ifndef _TCHAN_ACTOR_H
#define _TCHAN_ACTOR_H

#include <linux/bitops.h>
#include <linux/hash.h>
#include <linux/log2.h>
#include <linux/preempt.h>
#include <linux/sched.h>
#include <linux/threads.h>
#include <linux/tracechan.h>

#include "lib/image/codec.h"

/* The table is at most half full, so that searches are short and always end. */
#define TCHAN_ACTOR_PLACES		(2 * TCHAN_MAX_ACTORS)

/* An entry has its number where a print has none of the process id. */
#define TCHAN_ENTRY_NUMBER_SHIFT	58

static_assert(TCHAN_MAX_ACTORS == BIT(64 - TCHAN_ENTRY_NUMBER_SHIFT));
static_assert(PID_MAX_LIMIT <= BIT(TCHAN_ENTRY_NUMBER_SHIFT - 32));

static __always_inline u32 tchan_irq_bits(void)
{
	return irq_count() & (NMI_MASK | HARDIRQ_MASK | SOFTIRQ_OFFSET);
}

static inline enum tchan_context tchan_context_of(u32 irq_bits)
{
	if (likely(!irq_bits))
		return TCHAN_CONTEXT_TASK;
	if (irq_bits & NMI_MASK)
		return TCHAN_CONTEXT_NMI;
	return irq_bits & HARDIRQ_MASK ? TCHAN_CONTEXT_HARDIRQ : TCHAN_CONTEXT_SOFTIRQ;
}

/* The thread id and the process id, as a note has them. Usually this is a single load. */
static __always_inline u64 tchan_actor_ids(const struct task_struct *task)
{
	/* Only a thread that calls execve() changes its id, or the leader's. */
	return data_race((u32)task->pid | (u64)(u32)task->tgid << 32);
}

/*
 * One word that stands for an actor: its ids, with a checksum of its name and context over the
 * thread id. Two actors can have the same print only if they belong to one process, and differ
 * in name or context. The chance is then that of a damaged block passing its check, 1 in 2^32.
 */
static __always_inline u64 tchan_actor_print(u64 ids, u32 irq_bits, u64 comm0, u64 comm1, bool fast)
{
	/* A seed is XORed into the name, where one bit could undo a rename from "io0" to "io1". */
	const u32 seed = __hash_32(irq_bits);

	return ids ^ tchan_crc_word(tchan_crc_word(seed, comm0, sizeof(u64), fast), comm1,
				    sizeof(u64), fast);
}

/* If another thread's rename tears the name, the next record names the task anew. */
static __always_inline u64 tchan_current_print(bool fast)
{
	const struct task_struct *task = current;

	return tchan_actor_print(tchan_actor_ids(task), tchan_irq_bits(), __tchan_comm(task, 0),
				 __tchan_comm(task, 1), fast);
}

/* When a record came about and who caused it, for one that is written later or elsewhere. */
struct tchan_origin {
	u64 ns;
	u64 ids;
	u64 comm[2];
	u32 irq_bits;
};

static inline void tchan_origin_here(struct tchan_origin *origin, u64 ns)
{
	const struct task_struct *task = current;

	*origin = (struct tchan_origin){
		.ns = ns,
		.ids = tchan_actor_ids(task),
		.comm = { __tchan_comm(task, 0), __tchan_comm(task, 1) },
		.irq_bits = tchan_irq_bits(),
	};
}

/* A key is a print, XORed with this odd number. */
static __always_inline u64 tchan_actor_salt(u64 sequence)
{
	return (2 * sequence + 1) * GOLDEN_RATIO_64;
}

/* Where the search for an actor starts. Two that collide in one block seldom do in the next. */
static __always_inline u64 tchan_actor_place(u64 print, u64 salt)
{
	return print * salt >> (64 - ilog2(TCHAN_ACTOR_PLACES));
}

static __always_inline u64 tchan_actor_entry(u64 key, u64 number)
{
	return key ^ number << TCHAN_ENTRY_NUMBER_SHIFT;
}

/* Whether @entry is that of @key. If so, @bits are the number as tchan_actor_bits() has it. */
static __always_inline bool tchan_actor_is(u64 entry, u64 key, u64 *bits)
{
	*bits = rol64(entry ^ key, 64 - TCHAN_ENTRY_NUMBER_SHIFT + TCHAN_FULL_ACTOR_SHIFT);
	OPTIMIZER_HIDE_VAR(*bits);
	return !(*bits & ~(u64)tchan_actor_bits(TCHAN_MAX_ACTORS - 1));
}

#endif /* _TCHAN_ACTOR_H */
