// SPDX-License-Identifier: GPL-2.0
#include <linux/cpuhotplug.h>
#include <linux/slab.h>

#include "scratch.h"

/*
 * A task, a softirq, a hardirq and an NMI may each hold three: one for a record, and two in which a
 * trigger looks at it. The last two are for the messages of ported drivers.
 */
#define NR_BUFFERS	14

DEFINE_PER_CPU(unsigned long, tchan_scratch_base);
DEFINE_PER_CPU(unsigned long, tchan_scratch_top);
static enum cpuhp_state hotplug_state;

static unsigned long top_above(unsigned long base)
{
	return base ? base + NR_BUFFERS * TCHAN_SCRATCH_SIZE : 0;
}

void tchan_scratch_abandon(void)
{
	raw_cpu_write(tchan_scratch_top, top_above(raw_cpu_read(tchan_scratch_base)));
}

/* This never fails. A CPU without buffers counts the records that need one as refused. */
static int prepare_cpu(unsigned int cpu)
{
	unsigned long base;

	if (per_cpu(tchan_scratch_base, cpu))
		return 0;
	base = (unsigned long)kmalloc_node(NR_BUFFERS * TCHAN_SCRATCH_SIZE, GFP_KERNEL,
					   cpu_to_node(cpu));
	per_cpu(tchan_scratch_base, cpu) = base;
	per_cpu(tchan_scratch_top, cpu) = top_above(base);
	return 0;
}

int tchan_scratch_init(void)
{
	const int state = cpuhp_setup_state(CPUHP_BP_PREPARE_DYN, "tracechan:buffers", prepare_cpu,
					    NULL);

	if (state < 0)
		return state;
	hotplug_state = state;
	return 0;
}

void tchan_scratch_exit(void)
{
	unsigned int cpu;

	cpuhp_remove_state_nocalls(hotplug_state);
	for_each_possible_cpu(cpu)
		kfree((void *)per_cpu(tchan_scratch_base, cpu));
}
