// SPDX-License-Identifier: GPL-2.0
#include <linux/cache.h>
#include <asm/barrier.h>

#include "lib/text/kernel_crc.h"
#include "fast_path.h"

u64 tchan_fast_span __read_mostly;
static u32 clock_span;
static bool is_blocked;

static u32 wanted_span(void)
{
	return READ_ONCE(is_blocked) || !tchan_has_crc_instruction() ? 0 : READ_ONCE(clock_span);
}

/* Callers share no lock, since one may be an NMI. Each goes on until its store is current. */
static void update(void)
{
	u32 span;

	do {
		span = wanted_span();
		WRITE_ONCE(tchan_fast_span, span);
		/* Store before looking again. Pairs with the same barrier in other callers. */
		smp_mb();
	} while (span != wanted_span());
}

void tchan_fast_path_set_span(u32 ticks)
{
	if (ticks == READ_ONCE(clock_span))
		return;
	WRITE_ONCE(clock_span, ticks);
	update();
}

void tchan_fast_path_block(bool blocked)
{
	WRITE_ONCE(is_blocked, blocked);
	update();
}
