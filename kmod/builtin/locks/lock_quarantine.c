// SPDX-License-Identifier: GPL-2.0
#include <linux/kdebug.h>
#include <linux/notifier.h>
#include <linux/sched/task.h>

#include "lock_quarantine.h"

/* Each takes about 10K. */
static struct task_struct *exited[256];
static atomic_t nr_exited;

/* These are the likeliest to have held a lock, so they are never pushed out. */
static struct task_struct *oopsed[32];

static void replace(struct task_struct **place, struct task_struct *task)
{
	struct task_struct *old = xchg(place, task);

	if (old)
		put_task_struct(old);
}

static void empty(struct task_struct **places, size_t count)
{
	while (count--)
		replace(&places[count], NULL);
}

void tchan_quarantine_add(struct task_struct *task)
{
	const unsigned int number = atomic_inc_return(&nr_exited);

	replace(&exited[number % ARRAY_SIZE(exited)], get_task_struct(task));
}

void tchan_quarantine_empty(void)
{
	empty(exited, ARRAY_SIZE(exited));
}

/* Any context. */
static int task_oopsed(struct notifier_block *block, unsigned long event, void *args)
{
	size_t i;

	if (event != DIE_OOPS)
		return NOTIFY_DONE;
	for (i = 0; i < ARRAY_SIZE(oopsed); i++) {
		if (!cmpxchg(&oopsed[i], NULL, current)) {
			get_task_struct(current);
			break;
		}
	}
	return NOTIFY_DONE;
}

static struct notifier_block die_notifier = { .notifier_call = task_oopsed };

void tchan_quarantine_init(void)
{
	register_die_notifier(&die_notifier);
}

void tchan_quarantine_exit(void)
{
	unregister_die_notifier(&die_notifier);
	empty(oopsed, ARRAY_SIZE(oopsed));
}
