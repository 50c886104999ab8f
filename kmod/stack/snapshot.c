// SPDX-License-Identifier: GPL-2.0
#include <linux/nmi.h>
#include <linux/sched/clock.h>
#include <linux/timekeeping.h>

#include "memory/place.h"
#include "memory/tables.h"
#include "roll_call.h"
#include "snapshot.h"

#define MAX_LIVE_TASKS	4096

/* For the search of the tasks. The roll call of the CPUs has a limit of its own. */
#define TIME_LIMIT_NS	(2 * NSEC_PER_SEC)

#define HEAD_SIZE	TCHAN_PLACE_SIZE(tchan_snapshot)
#define ENTRY_SIZE	TCHAN_PLACE_SIZE(tchan_task_def)

/* Returns false after the last task. */
static bool add_next_task(struct tchan_snapshot *head, int *pid, struct tchan_batch *batch)
{
	struct task_struct *task = tchan_task_after(pid);
	struct tchan_sighting sighting;

	if (IS_ERR(task))
		head->flags |= TCHAN_SNAPSHOT_CORRUPT;
	if (IS_ERR_OR_NULL(task) || !tchan_task_is_blocked(task))
		return task;
	if (head->tasks == MAX_LIVE_TASKS || batch->used > batch->size / 2) {
		head->left_out++;
		return true;
	}
	tchan_sight_task(&sighting, task);
	if (sighting.task.state == 'D') {
		tchan_sighting_store(&sighting, TCHAN_RANK_READER);
		tchan_batch_add(batch, TCHAN_CHUNK_TASK, head->tasks++, &sighting.task,
				sizeof(sighting.task));
	}
	return true;
}

void tchan_snapshot_live(struct tchan_batch *batch)
{
	struct tchan_snapshot head = {};
	bool more;
	int pid = 0;

	might_sleep();
	do {
		preempt_disable();
		more = add_next_task(&head, &pid, batch);
		preempt_enable();
		cond_resched();
	} while (more);
	head.time_ns = ktime_get_ns();
	tchan_batch_add(batch, TCHAN_CHUNK_SNAPSHOT, 0, &head, sizeof(head));
}

/* There is one final snapshot. This is not on the stack, which may be nearly used up. */
static struct {
	struct tchan_snapshot head;
	struct tchan_sighting sighting;
} final;

/* 1 more than the index of the place of a CPU that has not answered; else 0. */
static DEFINE_PER_CPU(u32, silent_place);

static void post_head(void)
{
	tchan_place_post(tchan_final_area.start, TCHAN_CHUNK_SNAPSHOT, 0, &final.head,
			 sizeof(final.head));
}

static void post_task(u32 index)
{
	tchan_place_post(tchan_final_area.start + HEAD_SIZE + index * ENTRY_SIZE, TCHAN_CHUNK_TASK,
			 index, &final.sighting.task, sizeof(final.sighting.task));
}

/* If there is no room, this counts the task as left out. */
static bool find_place(void)
{
	if (HEAD_SIZE + (final.head.tasks + 1) * ENTRY_SIZE <= tchan_final_area.size)
		return true;
	final.head.left_out++;
	return false;
}

static void add_own_cpu(const struct pt_regs *entry)
{
	tchan_sight_current(&final.sighting, NULL);
	final.sighting.task.flags |= TCHAN_TASK_ENDED_RUN;
	final.sighting.task.stack = tchan_stack_save_last(entry);
	post_task(final.head.tasks++);
}

static void add_other_cpus(struct tchan_roll_call *call)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		/* A CPU that the panic has stopped already is offline, but still active. */
		if (cpu == smp_processor_id() || !(cpu_online(cpu) || cpu_active(cpu)) ||
		    !find_place())
			continue;
		tchan_roll_call_hear(call, cpu, &final.sighting);
		tchan_sighting_store(&final.sighting, TCHAN_RANK_FINAL);
		post_task(final.head.tasks++);
		if (final.sighting.task.flags & TCHAN_TASK_SILENT)
			per_cpu(silent_place, cpu) = final.head.tasks;
	}
}

/* Of a CPU that has not answered, the scheduler still tells which task it runs. */
static void name_silent_cpu(struct task_struct *task)
{
	struct tchan_task_def *def = &final.sighting.task;

	tchan_sight_task(&final.sighting, task);
	if (!(def->flags & TCHAN_TASK_ON_CPU) || def->cpu >= nr_cpu_ids ||
	    !cpu_possible(def->cpu) || !per_cpu(silent_place, def->cpu))
		return;
	def->flags |= TCHAN_TASK_SILENT;
	post_task(per_cpu(silent_place, def->cpu) - 1);
}

static void add_task(struct task_struct *task)
{
	if (IS_ERR(task)) {
		final.head.flags |= TCHAN_SNAPSHOT_CORRUPT;
	} else if (tchan_task_is_on_cpu(task)) {
		name_silent_cpu(task);
	} else if (tchan_task_is_blocked(task) && find_place()) {
		tchan_sight_task(&final.sighting, task);
		if (final.sighting.task.state != 'D')
			return;
		tchan_sighting_store(&final.sighting, TCHAN_RANK_FINAL);
		post_task(final.head.tasks++);
	}
}

/* Returns false if its time has run out. Should the clock stand still, the ids run out. */
static bool add_tasks(void)
{
	const u64 start_ns = local_clock();
	struct task_struct *task;
	int pid = 0;

	while ((task = tchan_task_after(&pid))) {
		if (local_clock() - start_ns > TIME_LIMIT_NS)
			return false;
		add_task(task);
		touch_nmi_watchdog();
	}
	return true;
}

void tchan_snapshot_final(const struct pt_regs *entry)
{
	struct tchan_roll_call call;
	unsigned int cpu;

	final.head.time_ns = ktime_get_mono_fast_ns();
	final.head.flags = TCHAN_SNAPSHOT_FINAL | TCHAN_SNAPSHOT_UNFINISHED;
	post_head();

	tchan_roll_call_start(&call);
	for_each_online_cpu(cpu)
		tchan_roll_call_ask(cpu);
	add_own_cpu(entry);
	add_other_cpus(&call);
	post_head();

	if (add_tasks())
		final.head.flags &= ~TCHAN_SNAPSHOT_UNFINISHED;
	post_head();
}
