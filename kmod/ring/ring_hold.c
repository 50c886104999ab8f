// SPDX-License-Identifier: GPL-2.0
#include <linux/ktime.h>

#include "memory/run.h"
#include "ring_hold.h"

/* If no task gets to copy the rings, the machine is in trouble, and what comes next matters too. */
#define TIMEOUT_NS	(5 * NSEC_PER_SEC)

atomic64_t tchan_ring_holds;

void tchan_rings_hold(void)
{
	const s64 first = (ktime_get_mono_fast_ns() & ~(u64)TCHAN_MAX_HOLDS) + 1;
	s64 old = atomic64_read(&tchan_ring_holds);

	while (!atomic64_try_cmpxchg(&tchan_ring_holds, &old,
				     old & TCHAN_MAX_HOLDS ? old + 1 : first))
		;
}

void tchan_rings_let_go(void)
{
	atomic64_dec_return(&tchan_ring_holds);
}

bool tchan_hold_forbids(struct tchan_held *held, u32 nr_blocks, u64 head,
			enum tchan_urgency urgency)
{
	const u64 since_ns = atomic64_read(&tchan_ring_holds) & ~(u64)TCHAN_MAX_HOLDS;

	/* The words of a crash matter most. An oops is printed before it freezes the recorder. */
	if (tchan_run_frozen() || data_race(oops_in_progress) ||
	    (s64)(ktime_get_mono_fast_ns() - since_ns) > TIMEOUT_NS)
		return false;
	if (READ_ONCE(held->since_ns) != since_ns) {
		WRITE_ONCE(held->head, head);
		WRITE_ONCE(held->refused, false);
		WRITE_ONCE(held->since_ns, since_ns);
	}
	if ((s64)(head - READ_ONCE(held->head)) < nr_blocks * (urgency + 1) / 4)
		return false;
	/* After a reset, a ring cannot tell of refusals that came after its last block. */
	tchan_run_count_held_refusal(!READ_ONCE(held->refused));
	WRITE_ONCE(held->refused, true);
	return true;
}
