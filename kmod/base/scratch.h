/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Per-CPU buffers for a record or a line that is too large for the stack. They are taken and
 * given back in nested order, in any context, and preemption is off in between.
 */
#ifndef _TCHAN_SCRATCH_H
#define _TCHAN_SCRATCH_H

#include <linux/percpu.h>

#define TCHAN_SCRATCH_SIZE	2336

/* A CPU's buffers form a stack, which grows down from the end of its allocation to the base. */
DECLARE_PER_CPU(unsigned long, tchan_scratch_base);
DECLARE_PER_CPU(unsigned long, tchan_scratch_top);

/* Returns NULL if this CPU has no buffer left. */
static __always_inline void *tchan_scratch_get(void)
{
	const unsigned long top = raw_cpu_read(tchan_scratch_top);

	if (unlikely(top == raw_cpu_read(tchan_scratch_base)))
		return NULL;
	/* A nested call leaves the top as it found it, so this need not be atomic. */
	raw_cpu_write(tchan_scratch_top, top - TCHAN_SCRATCH_SIZE);
	barrier();
	return (void *)top - TCHAN_SCRATCH_SIZE;
}

static __always_inline void tchan_scratch_put(void)
{
	barrier();
	raw_cpu_add(tchan_scratch_top, TCHAN_SCRATCH_SIZE);
}

/* Takes back this CPU's buffers from calls that have oopsed, and so will never return. */
void tchan_scratch_abandon(void);

int tchan_scratch_init(void);
void tchan_scratch_exit(void);

#endif /* _TCHAN_SCRATCH_H */
