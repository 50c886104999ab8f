// SPDX-License-Identifier: GPL-2.0
#include <linux/nmi.h>
#include <linux/sched/clock.h>
#include <linux/ktime.h>

#include "memory/place.h"
#include "memory/tables.h"
#include "final_snapshot.h"
#include "roll_call.h"
#include "snapshot.h"
#include "stored_snapshot.h"

/* For the search of the tasks. The roll call of the CPUs has a limit of its own. */
#define TIME_LIMIT_NS	(2 * NSEC_PER_SEC)

/* There is one final snapshot. This is not on the stack, which may be nearly used up. */
static struct tchan_survey final;
static void *next_place;

/* The place of a CPU that has not answered, or NULL. */
static DEFINE_PER_CPU(struct tchan_chunk *, silent_place);

static void post_head(void)
{
	tchan_place_post(tchan_snapshot_area.start, TCHAN_CHUNK_SNAPSHOT, 0, &final.head,
			 sizeof(final.head));
}

static void post(struct tchan_survey *survey, enum tchan_chunk_type type, u32 id, const void *body,
		 size_t size)
{
	tchan_place_post(next_place, type, id, body, size);
	next_place += tchan_chunk_size(size);
}

static void add_own_cpu(const struct pt_regs *entry)
{
	tchan_sight_current(&final.sighting, NULL);
	final.sighting.task.flags |= TCHAN_TASK_ENDED_RUN;
	final.sighting.task.stack = tchan_stack_save_last(entry);
	tchan_survey_add_sighting(&final);
}

static void add_other_cpus(struct tchan_roll_call *call)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		/* A CPU that the panic has stopped already is offline, but still active. */
		if (cpu == smp_processor_id() || !(cpu_online(cpu) || cpu_active(cpu)) ||
		    !tchan_survey_has_room(&final))
			continue;
		tchan_roll_call_hear(call, cpu, &final.sighting);
		tchan_sighting_store(&final.sighting, TCHAN_RANK_FINAL);
		if (final.sighting.task.flags & TCHAN_TASK_SILENT)
			per_cpu(silent_place, cpu) = next_place;
		tchan_survey_add_sighting(&final);
	}
}

/* Of a CPU that has not answered, the scheduler still tells which task it runs. */
static void name_silent_cpu(struct task_struct *task)
{
	struct tchan_task_def *def = &final.sighting.task;
	struct tchan_chunk *place;

	tchan_sight_task(&final.sighting, task);
	if (!(def->flags & TCHAN_TASK_ON_CPU) || def->cpu >= nr_cpu_ids || !cpu_possible(def->cpu))
		return;
	place = per_cpu(silent_place, def->cpu);
	def->flags |= TCHAN_TASK_SILENT;
	if (place)
		tchan_place_post(place, TCHAN_CHUNK_TASK, place->id, def, sizeof(*def));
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
		if (!IS_ERR(task) && tchan_task_is_on_cpu(task))
			name_silent_cpu(task);
		else
			tchan_survey_task(&final, task);
		touch_nmi_watchdog();
	}
	return true;
}

void tchan_snapshot_final(const struct pt_regs *entry)
{
	struct tchan_roll_call call;
	unsigned int cpu;

	tchan_stored_snapshot_give_way();
	next_place = tchan_snapshot_area.start + TCHAN_PLACE_SIZE(tchan_snapshot);
	final.add = post;
	final.room = tchan_snapshot_area.size - TCHAN_PLACE_SIZE(tchan_snapshot);
	final.rank = TCHAN_RANK_FINAL;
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
