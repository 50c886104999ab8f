// SPDX-License-Identifier: GPL-2.0
#include <linux/smp.h>

#include "compat.h"
#include "defer.h"

/* The queue is unbound, since the CPU that asks is the busy one. */
void tchan_deferral_interrupt(struct irq_work *interrupt)
{
	struct tchan_deferral *deferral = container_of(interrupt, typeof(*deferral), interrupt);

	mod_delayed_work(system_dfl_wq, &deferral->work, 0);
}

bool tchan_defer(struct tchan_deferral *deferral)
{
	if (!cpu_online(raw_smp_processor_id()))
		return false;
	irq_work_queue(&deferral->interrupt);
	return true;
}

void tchan_defer_by(struct tchan_deferral *deferral, unsigned long delay)
{
	if (delay)
		queue_delayed_work(system_dfl_wq, &deferral->work, delay);
	else
		mod_delayed_work(system_dfl_wq, &deferral->work, 0);
}

void tchan_defer_cancel(struct tchan_deferral *deferral)
{
	might_sleep();
	irq_work_sync(&deferral->interrupt);
	cancel_delayed_work_sync(&deferral->work);
}
