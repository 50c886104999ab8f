// SPDX-License-Identifier: GPL-2.0
/*
 * One stuck CPU soon holds up others, and several detectors report each of them again and again.
 * So the reports are sorted by task, and the tasks that only wait are set aside.
 */
#include "util/arith.h"
#include "crash.h"
#include "plumbing.h"
#include "stuck_cpus.h"

/* By default the kernel repeats a soft lockup within half a minute, and a stall within 65 s. */
#define REPEAT_NS	(90 * 1000000000ULL)

/**
 * struct stuck - a task that has been reported
 * @key: its thread id and CPU
 * @best: the report of it that tells most, and of those the first
 * @since_ns: when it had been stuck at the latest
 * @last_ns: the time of its last report
 * @frames: its stack in the first report that has one
 * @common: how many of the outermost frames are the same in each of its stacks
 * @samples: how many stacks there have been
 */
struct stuck {
	u64 key;
	const struct report *best;
	u64 since_ns;
	u64 last_ns;
	struct frames frames;
	size_t common;
	size_t samples;
};

static void release_stuck(void *stuck)
{
	frames_free(&((struct stuck *)stuck)->frames);
}

static const struct map_type stuck_map = {
	.item_size = sizeof(struct stuck),
	.compare = compare_leading_u64,
	.release = release_stuck,
};

static bool is_of_cpu(const struct report *report)
{
	return report->kind >= REPORT_STALL && report->kind <= REPORT_HARD_LOCKUP;
}

/* Moves *@left inward to the next frame that is not inlined. Returns that frame, or NULL. */
static const struct frame *step_inward(const struct frames *frames, size_t *left)
{
	while (*left && frames->items[--*left]->inlined)
		;
	return frames->count && !frames->items[*left]->inlined ? frames->items[*left] : NULL;
}

/* Returns how many of @a's outermost frames are in the functions that @b's are in. */
static size_t count_common(const struct frames *a, const struct frames *b)
{
	size_t left_a = a->count, left_b = b->count, common = 0;

	while (left_a && left_b) {
		const struct frame *of_a = step_inward(a, &left_a), *of_b = step_inward(b, &left_b);

		if (!of_a || !of_b || strcmp(of_a->function, of_b->function))
			break;
		common = a->count - left_a;
	}
	return common;
}

static void add_sample(struct stuck *stuck, const struct tchan_stack_info *stack)
{
	struct frames frames = frames_of_interrupted(stack);
	size_t common;

	if (!stuck->frames.count) {
		stuck->frames = frames;
		stuck->common = frames.count;
		stuck->samples = !!frames.count;
		return;
	}
	common = count_common(&stuck->frames, &frames);
	/* A stack that is cut short, at either end, shows nothing of the loop. */
	if (common) {
		stuck->common = MIN(stuck->common, common);
		stuck->samples++;
	}
	frames_free(&frames);
}

static void collect(const struct evidence *evidence, u64 from_ns, struct map *all)
{
	for_each_report(report, evidence) {
		struct stuck *stuck, key = { .best = report, .since_ns = report->since_ns };

		/* A hard lockup is reported only once. */
		if (!is_of_cpu(report) ||
		    (report->line.time_ns < from_ns && report->kind != REPORT_HARD_LOCKUP))
			continue;
		key.key = (u64)report->line.pid << 32 | (report->on_cpu ? report->line.cpu : ~0U);
		stuck = map_find_or_add(all, &stuck_map, &key);
		if (report->kind > stuck->best->kind)
			stuck->best = report;
		stuck->since_ns = MIN(stuck->since_ns, report->since_ns);
		stuck->last_ns = report->line.time_ns;
		add_sample(stuck, report->stack);
	}
}

/* Returns what the final snapshot has for @cpu, or NULL. */
static const struct tchan_task_def *seen_on(const struct evidence *evidence, u32 cpu)
{
	const struct tchan_snapshot_info *snapshot = tchan_decoder_snapshot(evidence->decoder);

	for (size_t i = 0; snapshot && i < snapshot->nr_tasks; i++) {
		const struct tchan_task_def *task = &snapshot->tasks[i];

		if (task->flags & TCHAN_TASK_ON_CPU && !(task->flags & TCHAN_TASK_UNKNOWN) &&
		    task->cpu == cpu)
			return task;
	}
	return NULL;
}

/* Whether its CPU has run another task since its last report. */
static bool is_over(const struct evidence *evidence, const struct stuck *stuck)
{
	const struct line *line = &stuck->best->line;
	const struct cpu_lines *lines = recent_of_cpu(&evidence->recent, line->cpu);
	const struct tchan_task_def *seen = seen_on(evidence, line->cpu);

	if (!stuck->best->on_cpu || !stuck->best->has_task)
		return false;
	if (seen)
		return seen->pid != line->pid;
	return lines && lines->task_ns > stuck->last_ns && lines->task_pid != line->pid;
}

static bool only_waits(const struct frames *frames)
{
	const enum awaited awaited = plumbing_awaited(frames);

	return awaited == AWAITS_WORK || awaited == AWAITS_SPINLOCK || awaited == AWAITS_CPU;
}

/* One that loops comes before one whose stack is unknown, and that before one that waits. */
static int rank_of(const struct stuck *stuck)
{
	if (!stuck->frames.count)
		return 1;
	switch (plumbing_awaited(&stuck->frames)) {
	case AWAITS_SPINLOCK:
		return 2;
	case AWAITS_CPU:
		return 3;
	case AWAITS_WORK:
		return 4;
	default:
		return 0;
	}
}

static int by_suspicion(const void *left, const void *right)
{
	const struct stuck *a = left, *b = right;

	return rank_of(a) - rank_of(b) ?: compare_u64(a->since_ns, b->since_ns) ?:
	       compare_u64(a->key, b->key);
}

/* The part of the stack that has not changed holds the loop. */
static const struct frame *find_loop(struct verdict *verdict, const struct stuck *stuck)
{
	const struct frames still = {
		.items = stuck->frames.items + stuck->frames.count - stuck->common,
		.count = stuck->common,
	};
	const struct frame *code = first_code(&still);
	const struct frame *suspect = verdict_likeliest(verdict, &still);

	if (stuck->samples > 1) {
		verdict_claim(verdict, "%zu samples of its stack are all in %s.", stuck->samples,
			      phrase_of_frame(code).text);
		verdict->thin = suspect != code;
		return suspect;
	}
	verdict->thin = true;
	verdict_claim(verdict, "There is one sample of its stack, so the loop may be in a caller.");
	for (size_t i = plumbing_skip(&still, 0); i < still.count;
	     i = plumbing_skip(&still, i + 1)) {
		if (plumbing_is_dispatcher(still.items[i]))
			break;
		if (still.items[i]->module)
			return still.items[i];
	}
	return NULL;
}

/* The outermost code of a stack, such as its system call, is the same in every sample. */
static const struct frame *outermost_code(const struct frames *frames)
{
	const struct frame *last = NULL;

	for (size_t i = plumbing_skip(frames, 0);
	     i < frames->count && !plumbing_is_dispatcher(frames->items[i]);
	     i = plumbing_skip(frames, i + 1))
		last = frames->items[i];
	return last;
}

static void judge_loop(struct verdict *verdict, const struct stuck *stuck)
{
	const struct frame *suspect = stuck->frames.count ? find_loop(verdict, stuck) : NULL;

	verdict_show(verdict, &stuck->frames, suspect);
	verdict_sign_frame(verdict, suspect ?: outermost_code(&stuck->frames));
}

/*
 * Returns the one CPU that was in the kernel at the end, and neither waited nor panicked. To count
 * as the holder of a spinlock, it has to be in the same module as the @waiter.
 */
static const struct tchan_task_def *find_busy_cpu(const struct evidence *evidence,
						  const struct frames *waiter)
{
	const enum awaited awaited = plumbing_awaited(waiter);
	const struct tchan_snapshot_info *snapshot = tchan_decoder_snapshot(evidence->decoder);
	const struct tchan_task_def *found = NULL;
	size_t count = 0;

	for (size_t i = 0; snapshot && i < snapshot->nr_tasks; i++) {
		const struct tchan_task_def *task = &snapshot->tasks[i];
		struct frames frames;

		if (!(task->flags & TCHAN_TASK_INTERRUPTED))
			continue;
		frames = frames_of_interrupted(tchan_decoder_stack(evidence->decoder, task->stack));
		if (frames.count && !only_waits(&frames) &&
		    (awaited == AWAITS_CPU ||
		     (awaited == AWAITS_SPINLOCK && frames_share_module(&frames, waiter)))) {
			found = task;
			count++;
		}
		frames_free(&frames);
	}
	return count == 1 ? found : NULL;
}

static void judge_waiter(struct verdict *verdict, const struct stuck *stuck)
{
	const enum awaited awaited = plumbing_awaited(&stuck->frames);
	const struct tchan_task_def *busy = find_busy_cpu(verdict->evidence, &stuck->frames);

	if (busy) {
		struct stuck other = {};

		verdict_claim(verdict, awaited == AWAITS_CPU ?
			      "It waits for another CPU to answer. Only CPU %u was busy:" :
			      "It waits for a spinlock. Only CPU %u was busy in that module:",
			      busy->cpu);
		verdict->culprit.cpu = busy->cpu;
		verdict->culprit.pid = busy->pid;
		memcpy(verdict->culprit.comm, busy->comm, sizeof(busy->comm));
		add_sample(&other, tchan_decoder_stack(verdict->evidence->decoder, busy->stack));
		judge_loop(verdict, &other);
		release_stuck(&other);
		return;
	}
	if (awaited == AWAITS_SPINLOCK) {
		verdict_claim(verdict, "It waits for a spinlock, which it may even hold itself.");
		page_lacks(&verdict->page, "Who holds the spinlock.",
			   "boot a kernel with CONFIG_PROVE_LOCKING");
	} else if (awaited == AWAITS_CPU) {
		verdict_claim(verdict, "It waits for another CPU to answer.");
		page_lacks(&verdict->page, "Which CPU does not answer.",
			   "sysctl kernel.softlockup_panic=1");
	} else {
		verdict_claim(verdict, "The CPU was idle, as when a hypervisor has paused it.");
	}
	verdict_show(verdict, &stuck->frames, NULL);
	verdict_sign(verdict, "waits");
	verdict_sign_frame(verdict, awaited == AWAITS_SPINLOCK ? first_code(&stuck->frames) : NULL);
}

static void judge(struct verdict *verdict, struct stuck *stuck, bool is_past)
{
	const struct report *report = stuck->best;
	const struct tchan_task_def *seen = seen_on(verdict->evidence, report->line.cpu);
	const enum cause cause = report->kind == REPORT_STALL ? CAUSE_RCU_STALL :
				 report->kind == REPORT_SOFT_LOCKUP ? CAUSE_SOFT_LOCKUP :
								      CAUSE_HARD_LOCKUP;

	if (!is_past && seen && seen->flags & TCHAN_TASK_INTERRUPTED &&
	    seen->pid == report->line.pid)
		add_sample(stuck, tchan_decoder_stack(verdict->evidence->decoder, seen->stack));
	if (plumbing_awaited(&stuck->frames) == AWAITS_SPINLOCK &&
	    crash_judge_oops_behind(verdict, &stuck->frames))
		return;
	if (report->on_cpu)
		verdict_set(verdict, cause, "CPU %u was stuck%s", report->line.cpu,
			    cause == CAUSE_HARD_LOCKUP ? ", with interrupts off" : "");
	else
		verdict_set(verdict, cause, "a grace period of RCU did not end");
	verdict_cite(verdict, report);
	/* Which detector comes first depends on the machine, and not on the bug. */
	verdict_sign(verdict, "stuck");
	if (only_waits(&stuck->frames))
		judge_waiter(verdict, stuck);
	else
		judge_loop(verdict, stuck);
}

bool stuck_cpus_judge(struct verdict *verdict, bool even_if_over)
{
	const struct evidence *evidence = verdict->evidence;
	u64 end_ns = evidence->end_ns;
	struct stuck **sorted;
	struct map all = {};
	bool found = false;

	for_each_report(report, evidence)
		if (even_if_over && is_of_cpu(report))
			end_ns = report->line.time_ns;
	collect(evidence, end_ns - MIN(end_ns, REPEAT_NS), &all);
	sorted = map_sorted(&all, by_suspicion);
	for (size_t i = 0; i < all.count && !found; i++) {
		found = even_if_over || !is_over(evidence, sorted[i]);
		if (found)
			judge(verdict, sorted[i], even_if_over);
	}
	free(sorted);
	map_clear(&all, &stuck_map);
	return found;
}
