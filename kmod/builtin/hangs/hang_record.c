// SPDX-License-Identifier: GPL-2.0
#include <linux/sched/clock.h>

#include "channel/pin.h"
#include "memory/bank.h"
#include "hang_record.h"

/* From the start of a roll call, which itself takes up to a second. */
#define SEARCH_LIMIT_NS	(5 * NSEC_PER_SEC / 4)

static enum tchan_pin pin_of(u64 group)
{
	return group == TCHAN_ON_HUNG ? TCHAN_PIN_FIRST_HUNG :
	       group == TCHAN_ON_LOCKUP ? TCHAN_PIN_FIRST_LOCKUP : TCHAN_PIN_FIRST_STALL;
}

u32 tchan_hang_stack(u64 group, struct tchan_sighting *stuck)
{
	tchan_sighting_store(stuck, tchan_pin_get(pin_of(group)) ? TCHAN_RANK_HANG :
								   TCHAN_RANK_FIRST_HANG);
	return stuck->task.stack;
}

void tchan_hang_keep_first(u64 group)
{
	static unsigned long pinning;
	const enum tchan_pin pin = pin_of(group);
	bool is_first;

	/* Several CPUs often lock up together, and a pin has one writer. */
	if (!tchan_hang_is_wanted(group) || test_and_set_bit_lock(pin, &pinning))
		return;
	is_first = !tchan_pin_get(pin);
	if (is_first)
		tchan_pin_set(pin, &tchan_exceptions);
	clear_bit_unlock(pin, &pinning);
	/* A reset may be next, and the heartbeat that empties the caches may be stuck too. */
	if (is_first && !tchan_bank_is_away())
		tchan_bank_flush(&tchan_live_bank);
}

/* Of a CPU that has not answered, the scheduler still tells which task it runs. */
static void name_silent_cpu(const struct tchan_roll_call *call, unsigned int cpu,
			    struct tchan_sighting *stuck)
{
	struct task_struct *task;
	int pid = 0;

	while (local_clock() - call->start_ns < SEARCH_LIMIT_NS &&
	       (task = tchan_task_after(&pid))) {
		if (IS_ERR(task) || !tchan_task_is_on_cpu(task) || task_cpu(task) != cpu)
			continue;
		tchan_sight_task(stuck, task);
		stuck->task.flags = TCHAN_TASK_ON_CPU | TCHAN_TASK_SILENT;
		stuck->count = 0;
		return;
	}
}

void tchan_hang_sight_cpu(struct tchan_roll_call *call, unsigned int cpu, struct pt_regs *regs,
			  struct tchan_sighting *stuck)
{
	if (cpu != smp_processor_id()) {
		tchan_roll_call_hear(call, cpu, stuck);
		if (stuck->task.flags & TCHAN_TASK_SILENT)
			name_silent_cpu(call, cpu, stuck);
		return;
	}
	tchan_sight_current(stuck, regs);
	/* Outside an interrupt, the current task is the detector itself. */
	if (!regs)
		stuck->task.flags |= TCHAN_TASK_UNKNOWN;
}

const char *tchan_hang_state(const struct tchan_sighting *stuck)
{
	const u32 flags = stuck->task.flags;

	if (flags & TCHAN_TASK_SILENT)
		return "no answer";
	if (flags & TCHAN_TASK_UNKNOWN)
		return "unknown";
	if (flags & TCHAN_TASK_IN_USER_SPACE)
		return "in user space";
	if (flags & TCHAN_TASK_ON_CPU)
		return "running";
	return stuck->task.state == 'R' ? "preempted" : "asleep";
}
