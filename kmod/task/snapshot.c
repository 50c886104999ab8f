// SPDX-License-Identifier: GPL-2.0
#include <linux/ktime.h>

#include "memory/place.h"
#include "blocker.h"
#include "snapshot.h"

#define MAX_TASKS	4096

/* A task is added only if what it waits for would fit too. */
static bool is_full(const struct tchan_survey *survey)
{
	const size_t size = TCHAN_PLACE_SIZE(tchan_task_def) + TCHAN_PLACE_SIZE(tchan_blocker_def);

	return survey->head.tasks >= MAX_TASKS || survey->room < size;
}

bool tchan_survey_has_room(struct tchan_survey *survey)
{
	if (!is_full(survey))
		return true;
	survey->head.left_out++;
	return false;
}

void tchan_survey_add_sighting(struct tchan_survey *survey)
{
	const struct tchan_task_def *task = &survey->sighting.task;

	survey->room -= TCHAN_PLACE_SIZE(tchan_task_def);
	survey->add(survey, TCHAN_CHUNK_TASK, survey->head.tasks++, task, sizeof(*task));
}

/* Adds @task, which has just been sighted. Returns the task that it waits for, or NULL. */
static struct task_struct *add_with_blocker(struct tchan_survey *survey, struct task_struct *task)
{
	struct tchan_blocker_def *blocker = &survey->blocker;
	struct task_struct *holder;

	tchan_sighting_store(&survey->sighting, survey->rank);
	tchan_survey_add_sighting(survey);
	if (!tchan_find_blocker(task, &survey->sighting, blocker, &holder))
		return NULL;
	survey->room -= TCHAN_PLACE_SIZE(tchan_blocker_def);
	survey->add(survey, TCHAN_CHUNK_BLOCKER, 0, blocker, sizeof(*blocker));
	return holder;
}

static bool was_added_as_holder(const struct tchan_survey *survey, const struct task_struct *task)
{
	unsigned int i;

	for (i = 0; i < TCHAN_SURVEY_HOLDERS; i++)
		if (survey->holders[i] == task->pid)
			return true;
	return false;
}

/* The holders come at once, since the tasks that are queued behind them may use up the room. */
static void add_chain(struct tchan_survey *survey, struct task_struct *first)
{
	struct task_struct *holder = add_with_blocker(survey, first);
	unsigned int length;

	for (length = 0; holder && length < TCHAN_SURVEY_HOLDERS; length++) {
		/* The blocked tasks up to the first have been added in their own turn. */
		if ((holder->pid <= first->pid && tchan_task_is_blocked(holder)) ||
		    was_added_as_holder(survey, holder))
			return;
		if (is_full(survey)) {
			/* One that is blocked will be counted in its own turn. */
			survey->head.left_out += !tchan_task_is_blocked(holder);
			return;
		}
		tchan_sight_task(&survey->sighting, holder);
		if (survey->sighting.task.flags & TCHAN_TASK_ON_CPU)
			return;
		survey->holders[survey->nr_holders++ % TCHAN_SURVEY_HOLDERS] = holder->pid;
		holder = add_with_blocker(survey, holder);
	}
}

void tchan_survey_task(struct tchan_survey *survey, struct task_struct *task)
{
	const struct tchan_task_def *seen = &survey->sighting.task;

	if (IS_ERR(task)) {
		survey->head.flags |= TCHAN_SNAPSHOT_CORRUPT;
		return;
	}
	if (!tchan_task_is_blocked(task) || was_added_as_holder(survey, task) ||
	    !tchan_survey_has_room(survey))
		return;
	tchan_sight_task(&survey->sighting, task);
	if (seen->state != 'D')
		return;
	survey->longest_ns = max(survey->longest_ns, seen->off_cpu_ns ?: U64_MAX);
	add_chain(survey, task);
}

struct live_survey {
	struct tchan_survey survey;
	struct tchan_batch *batch;
};

static void add_to_batch(struct tchan_survey *survey, enum tchan_chunk_type type, u32 id,
			 const void *body, size_t size)
{
	tchan_batch_add(container_of(survey, struct live_survey, survey)->batch, type, id, body,
			size);
}

u64 tchan_snapshot_live(struct tchan_batch *batch, size_t room)
{
	struct live_survey live = {
		.survey.add = add_to_batch,
		.survey.room = room - TCHAN_PLACE_SIZE(tchan_snapshot),
		.survey.rank = TCHAN_RANK_READER,
		.batch = batch,
	};
	struct tchan_snapshot *head = &live.survey.head;
	struct task_struct *task;
	int pid = 0;

	might_sleep();
	do {
		preempt_disable();
		task = tchan_task_after(&pid);
		if (task)
			tchan_survey_task(&live.survey, task);
		preempt_enable();
		cond_resched();
	} while (task);
	head->time_ns = ktime_get_ns();
	tchan_batch_add(batch, TCHAN_CHUNK_SNAPSHOT, 0, head, sizeof(*head));
	return live.survey.longest_ns;
}
