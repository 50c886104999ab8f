// SPDX-License-Identifier: GPL-2.0
#include "lib/image/chunk.h"
#include "memory/bank.h"
#include "memory/pool.h"
#include "ring/ring.h"
#include "gate.h"
#include "pin.h"

static struct tchan_block *pins[TCHAN_NR_PINS];

void tchan_pin_set(enum tchan_pin pin, const struct tchan_channel *chan)
{
	const struct tchan_core *core = tchan_core_of(chan);
	const struct tchan_block *block;
	struct tchan_block *to = pins[pin];
	u64 commit;

	block = core ? READ_ONCE(raw_cpu_ptr(core->percpu)->slot)->block : NULL;
	if (!block)
		return;
	/* An NMI may add to the block, but not before this length. */
	commit = READ_ONCE(block->commit);
	WRITE_ONCE(to->commit, 0);
	barrier();
	/* Readers verify the check. */
	data_race(memcpy((u64 *)to + 1, (const u64 *)block + 1, TCHAN_BLOCK_SIZE - sizeof(commit)));
	/* The contents before the commit, also for a reset. */
	smp_store_release(&to->commit, commit);
}

const struct tchan_block *tchan_pin_get(enum tchan_pin pin)
{
	/* Pairs with tchan_pin_set(). */
	return smp_load_acquire(&pins[pin]->commit) ? pins[pin] : NULL;
}

static u16 bytes_in(const struct tchan_block *block)
{
	return TCHAN_COMMIT_BYTES(READ_ONCE(block->commit));
}

const struct tchan_block *tchan_pin_find(u32 channel, u32 cpu, u64 sequence)
{
	const struct tchan_block *best = NULL;
	u64 lowest = U64_MAX;
	unsigned int pin;

	for (pin = 0; pin < TCHAN_NR_PINS; pin++) {
		const struct tchan_block *block = tchan_pin_get(pin);

		if (!block || READ_ONCE(block->channel) != channel ||
		    READ_ONCE(block->cpu) != cpu || READ_ONCE(block->sequence) < sequence ||
		    READ_ONCE(block->sequence) > lowest)
			continue;
		/* Of two copies of one block, the one that was made later has more records. */
		if (!best || READ_ONCE(block->sequence) < lowest ||
		    bytes_in(block) > bytes_in(best))
			best = block;
		lowest = READ_ONCE(block->sequence);
	}
	return best;
}

bool tchan_pin_copy(const struct tchan_block *pinned, void *to)
{
	const size_t size = sizeof(*pinned) + TCHAN_BLOCK_DATA;

	/* The check tells whether it changed meanwhile. */
	data_race(memcpy(to, (const void *)pinned, size));
	return tchan_block_intact(to, size);
}

void tchan_pin_clear(u32 channel)
{
	unsigned int pin;

	for (pin = 0; pin < TCHAN_NR_PINS; pin++)
		if (READ_ONCE(pins[pin]->channel) == channel)
			WRITE_ONCE(pins[pin]->commit, 0);
}

int tchan_pin_init(void)
{
	unsigned int pin;
	int err = 0;

	down_write(&tchan_rings_lock);
	for (pin = 0; pin < TCHAN_NR_PINS && !err; pin++) {
		pins[pin] = tchan_pool_get_page(tchan_live_bank.base);
		if (!pins[pin])
			err = -ENOMEM;
	}
	up_write(&tchan_rings_lock);
	if (err)
		tchan_pin_exit();
	return err;
}

/* Those in reserved RAM stay there, for the next run to read. */
void tchan_pin_exit(void)
{
	unsigned int pin;

	down_write(&tchan_rings_lock);
	for (pin = 0; pin < TCHAN_NR_PINS && !tchan_live_bank.base; pin++)
		tchan_pool_put_page(pins[pin]);
	up_write(&tchan_rings_lock);
}
