/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Pinned blocks: copies of the blocks that hold fatal records or first hangs, in room of their own,
 * which no later record can take. To a reader, one is simply an old block that its ring still has.
 */
#ifndef _TCHAN_PIN_H
#define _TCHAN_PIN_H

#include <linux/tracechan.h>

enum tchan_pin {
	TCHAN_PIN_FIRST_OOPS,
	TCHAN_PIN_LATEST_OOPS,
	TCHAN_PIN_ENDING,
	TCHAN_PIN_FIRST_HUNG,
	TCHAN_PIN_FIRST_LOCKUP,
	TCHAN_PIN_FIRST_STALL,
	TCHAN_NR_PINS,
};

/* All but init and exit work in any context. */

/* Copies the block that @chan has just written on this CPU. Preemption is off since then. */
void tchan_pin_set(enum tchan_pin pin, const struct tchan_channel *chan);

/* The pinned block, which may change at any time; NULL if there is none. */
const struct tchan_block *tchan_pin_get(enum tchan_pin pin);

/* The pinned block of this ring with the lowest sequence number from @sequence on, or NULL. */
const struct tchan_block *tchan_pin_find(u32 channel, u32 cpu, u64 sequence);

/* Copies a pinned block and TCHAN_BLOCK_DATA bytes after it. False if it changed meanwhile. */
bool tchan_pin_copy(const struct tchan_block *pinned, void *to);

/* Forgets the pinned blocks of a channel that has been cleared. */
void tchan_pin_clear(u32 channel);

int tchan_pin_init(void);
void tchan_pin_exit(void);

#endif /* _TCHAN_PIN_H */
