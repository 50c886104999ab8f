// SPDX-License-Identifier: GPL-2.0
#include <linux/sched.h>

#include "base/arch/crash.h"
#include "bank.h"

/* Two CPUs that write a header at once may garble it. The last to finish then writes again. */
#define SAVE_ATTEMPTS	4

struct header_chunk {
	struct tchan_chunk chunk;
	struct tchan_bank_header header;
};

struct tchan_bank tchan_live_bank;
static bool is_away;

void tchan_bank_set_away(bool away)
{
	/* An NMI sees the bank's contents and this flag change in order. */
	barrier();
	WRITE_ONCE(is_away, away && tchan_live_bank.base);
	barrier();
}

bool tchan_bank_is_away(void)
{
	return READ_ONCE(is_away);
}

void tchan_bank_write_header(const struct tchan_bank *bank, const struct tchan_run *run)
{
	void *const copies[] = {
		bank->base, bank->base + TCHAN_HEADER_SPACING,
		bank->header.size ? tchan_bank_spare_header(bank->base, bank->header.size) : NULL,
	};
	const unsigned int nr_copies = ARRAY_SIZE(copies) - !copies[ARRAY_SIZE(copies) - 1];
	struct header_chunk new = { .header = bank->header };
	unsigned int attempt, i;
	bool intact = false;

	BUILD_BUG_ON(sizeof(new) > TCHAN_HEADER_SPACING);
	new.header.run = *run;
	tchan_chunk_seal(&new.chunk, TCHAN_CHUNK_BANK, bank->number, sizeof(new.header));
	for (attempt = 0; attempt < SAVE_ATTEMPTS && !intact; attempt++) {
		for (i = 0; i < nr_copies; i++) {
			/* One after the other, so that a reset tears one copy at the most. */
			data_race(memcpy(copies[i], &new, sizeof(new)));
			tchan_arch_write_back(copies[i], sizeof(new));
		}
		for (i = 0, intact = true; i < nr_copies; i++)
			/* Another CPU that is still writing will look again itself. */
			intact &= data_race(tchan_is_bank_header(copies[i]));
	}
}

/* The header is wiped last. Blocks without a header would be taken for a damaged crash. */
void tchan_bank_wipe(void *base, u64 size)
{
	might_sleep();
	for (; size; cond_resched()) {
		size -= TCHAN_BLOCK_SIZE;
		memset(base + size, 0, TCHAN_BLOCK_SIZE);
		tchan_arch_write_back(base + size, TCHAN_BLOCK_SIZE);
	}
}

void tchan_bank_flush(const struct tchan_bank *bank)
{
	if (bank->base)
		tchan_arch_write_back(bank->base, bank->header.size);
}
