/* SPDX-License-Identifier: GPL-2.0 */
/* Work that any context can ask for. A writer may hold any lock, so its way out is an irq_work. */
#ifndef _TCHAN_DEFER_H
#define _TCHAN_DEFER_H

#include <linux/irq_work.h>
#include <linux/workqueue.h>

struct tchan_deferral {
	struct irq_work interrupt;
	struct delayed_work work;
};

void tchan_deferral_interrupt(struct irq_work *interrupt);

#define TCHAN_DEFERRAL(name, function)						\
	struct tchan_deferral name = {						\
		.interrupt = IRQ_WORK_INIT_HARD(tchan_deferral_interrupt),	\
		.work = __DELAYED_WORK_INITIALIZER((name).work, function, 0),	\
	}

/* Runs it soon, in a task. False on a CPU that is going down, which would take it along. */
bool tchan_defer(struct tchan_deferral *deferral);

/* Runs it after @delay jiffies, unless it is due sooner. Only in a task. */
void tchan_defer_by(struct tchan_deferral *deferral, unsigned long delay);

/* Cancels it and waits for it, once nobody else can ask for it. */
void tchan_defer_cancel(struct tchan_deferral *deferral);

#endif /* _TCHAN_DEFER_H */
