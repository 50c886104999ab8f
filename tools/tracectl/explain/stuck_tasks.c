// SPDX-License-Identifier: GPL-2.0
/*
 * The tasks that the kernel reports are mostly those that are queued behind another. So each is
 * followed to the end of its chain, and the ends that only wait are set aside.
 */
#include <stdio.h>

#include "tasks/snapshot.h"
#include "util/arith.h"
#include "chain.h"
#include "crash.h"
#include "plumbing.h"
#include "stuck_tasks.h"

/* A task that has been blocked for this long counts as hung before the kernel says so. */
#define UNREPORTED_NS	(30 * 1000000000ULL)

/* After an oops the kernel reports no hung task, just when a lock is likeliest to be left held. */
#define AFTER_OOPS_NS	(2 * 1000000000ULL)

/* The kernel's checks may come this much later than its timeout says. */
#define LATE_NS		(10 * 1000000000ULL)

/* What the task at the end of a chain does, from what tells most to what tells least. */
enum end_kind {
	END_IN_DRIVER,		/* it is stuck in a module from outside the tree */
	END_FROZEN,
	END_IO,
	END_IN_MODULE,
	END_LEAKED,		/* it holds a lock, and is far from code that would release it */
	END_IN_KERNEL,
	END_NO_HOLDER,		/* it waits for a lock whose holder is not known */
	END_WAITS,		/* it waits for other tasks */
};

/**
 * struct hung - a task that hangs
 * @pid: its thread id
 * @report: the first report of it, or NULL
 * @since_ns: when it began to hang
 * @thread: the task in the thread dump, or NULL if only @report tells of it
 * @end: the task at the end of its chain, or NULL with @thread
 * @own_frames: the stack of @report, if there is no @thread
 * @frames: the stack of that end
 * @lock: the lock or work item that this end waits for, or NULL
 * @kind: what that end does
 * @code: the frame in which it does that, or NULL
 */
struct hung {
	u64 pid;
	const struct report *report;
	u64 since_ns;
	const struct thread *thread;
	const struct thread *end;
	struct frames own_frames;
	const struct frames *frames;
	const struct lock *lock;
	enum end_kind kind;
	const struct frame *code;
};

static void release_hung(void *hung)
{
	frames_free(&((struct hung *)hung)->own_frames);
}

static const struct map_type hung_map = {
	.item_size = sizeof(struct hung),
	.compare = compare_leading_u64,
	.release = release_hung,
};

static void make_culprit(struct verdict *verdict, const struct thread *thread)
{
	verdict->culprit = (struct line){
		.time_ns = verdict->evidence->end_ns,
		.cpu = thread->seen.cpu,
		.pid = thread->pid,
	};
	memcpy(verdict->culprit.comm, thread->comm, TCHAN_COMM_SIZE);
	verdict->has_culprit = true;
}

struct oldest_cycle {
	const struct threads *threads;
	const struct thread *leader;
};

static void find_oldest_cycle(void *item, void *context)
{
	struct oldest_cycle *oldest = context;
	const struct thread *thread = item;

	if (thread->leads && threads_deadlock_has_lasted(oldest->threads, thread) &&
	    (!oldest->leader || threads_deadlock_age(oldest->threads, thread) >
				threads_deadlock_age(oldest->threads, oldest->leader)))
		oldest->leader = thread;
}

/* To wait for work under its own lock is the mistake. Otherwise a module is likelier at fault. */
static int guilt_of(const struct verdict *verdict, const struct thread *thread)
{
	const struct frame *code = verdict_likeliest(verdict, thread_frames(thread));

	if (!code)
		return 0;
	return 1 + !!code->module + 2 * evidence_is_out_of_tree(verdict->evidence, code->module) +
	       4 * (code->module && thread->wait->lock->is_work);
}

/* The cycle may be closed by any of its tasks, so the signature does not depend on their order. */
static void sign_cycle(struct verdict *verdict, const struct thread *leader)
{
	const struct thread *thread = leader;
	u64 sum = 0;

	do {
		verdict->signature = 0;
		verdict_sign(verdict, "deadlock");
		verdict_sign_frame(verdict, verdict_likeliest(verdict, thread_frames(thread)));
		sum += verdict->signature;
		thread = thread_blocker(thread);
	} while (thread != leader);
	verdict->signature = sum;
}

bool stuck_tasks_judge_deadlock(struct verdict *verdict)
{
	struct oldest_cycle oldest = { .threads = &verdict->evidence->tasks.threads };
	const struct thread *thread, *worst;
	size_t count = 0;
	bool is_relock;

	map_for_each(&oldest.threads->tasks, find_oldest_cycle, &oldest);
	if (!oldest.leader)
		return false;
	worst = oldest.leader;
	thread = worst;
	do {
		const int more = guilt_of(verdict, thread) - guilt_of(verdict, worst);

		if (more > 0 || (!more && thread->wait->start_ns > worst->wait->start_ns))
			worst = thread;
		count++;
		thread = thread_blocker(thread);
	} while (thread != oldest.leader);

	is_relock = count == 1 && !worst->wait->lock->is_work;
	if (count == 1)
		verdict_set(verdict, CAUSE_DEADLOCK, "a task waits for itself");
	else
		verdict_set(verdict, CAUSE_DEADLOCK, "%zu tasks wait for each other", count);
	verdict_claim(verdict, "%s has waited for %s for %s, and %s.",
		      phrase_of_task(worst->comm, worst->pid).text,
		      chain_awaited(worst->wait->lock).text,
		      worst->wait->undated ? UNKNOWN_TIME :
		      phrase_of_age(threads_age(oldest.threads, worst->wait->start_ns)).text,
		      is_relock ? "has taken it before, here or in an earlier call" :
				  "that leads back to itself");
	if (!threads_deadlock_is_certain(oldest.threads, worst))
		page_lacks(&verdict->page,
			   "Whether it only has the address of a holder that exited with the lock.",
			   "tracectl set locks all");
	verdict_show(verdict, thread_frames(worst),
		     is_relock ? NULL : verdict_likeliest(verdict, thread_frames(worst)));
	make_culprit(verdict, worst);
	chain_list(&verdict->page, worst);
	sign_cycle(verdict, oldest.leader);
	return true;
}

/* Whether a snapshot that came after @report shows that its task has got on since. */
static bool has_got_on(const struct evidence *evidence, const struct report *report)
{
	const struct tchan_snapshot_info *snapshot = tchan_decoder_snapshot(evidence->decoder);
	const struct thread *thread = threads_find(&evidence->tasks.threads, report->line.pid);
	const u64 since_ns = report->since_ns;

	if (!snapshot || !snapshot->has_head || snapshot->head.time_ns < report->line.time_ns)
		/* The kernel would have reported it again. */
		return evidence_age(evidence, report->line.time_ns) >
		       report->line.time_ns - since_ns + LATE_NS;
	if (!thread || !thread->seen.valid)
		return !snapshot->head.left_out &&
		       !(snapshot->head.flags & TCHAN_SNAPSHOT_UNFINISHED);
	return *thread->state != 'D' || (thread->seen.off_cpu_ns &&
	       thread->seen.off_cpu_ns < snapshot->head.time_ns - report->line.time_ns);
}

static void add_reported(struct map *all, const struct report *report, const struct thread *thread)
{
	map_find_or_add(all, &hung_map, &(struct hung){
		.pid = report->line.pid,
		.report = report,
		.since_ns = report->since_ns,
		.thread = thread && thread_frames(thread)->count ? thread : NULL,
	});
}

struct unreported {
	const struct evidence *evidence;
	struct map *all;
	u64 least_ns;
};

static void add_unreported(void *item, void *context)
{
	const struct unreported *search = context;
	const struct threads *threads = &search->evidence->tasks.threads;
	const struct thread *thread = item;
	u64 blocked_ns = *thread->state == 'D' ? thread->seen.off_cpu_ns : 0;

	if (thread->wait)
		blocked_ns = threads_age(threads, thread->wait->start_ns);
	/* A parent sleeps like this after vfork(), for as long as its child likes. */
	else if (thread->seen.flags & TCHAN_TASK_KILLABLE &&
		 plumbing_awaited(&thread->frames) != AWAITS_IO)
		return;
	if ((blocked_ns && blocked_ns >= search->least_ns) ||
	    (search->evidence->run.oopses && thread->wait && !thread_blocker(thread) &&
	     blocked_ns >= AFTER_OOPS_NS))
		map_find_or_add(search->all, &hung_map, &(struct hung){
			.pid = thread->pid,
			.since_ns = threads->now_ns - MIN(threads->now_ns, blocked_ns),
			.thread = thread,
		});
}

static enum end_kind kind_of(const struct verdict *verdict, const struct hung *hung)
{
	const struct thread *end = hung->end;
	const enum awaited awaited = plumbing_awaited(hung->frames);

	if (hung->lock && tchan_glob(TCHAN_FROZEN_FS_NAME " *", hung->lock->name))
		return END_FROZEN;
	if (hung->lock)
		return hung->lock->is_work ? END_WAITS : END_NO_HOLDER;
	if (awaited == AWAITS_IO || (end && end->seen.flags & TCHAN_TASK_IOWAIT))
		return END_IO;
	if (awaited == AWAITS_LOCK || (end != hung->thread && !hung->frames->count))
		return END_NO_HOLDER;
	if (awaited == AWAITS_TASKS)
		return END_WAITS;
	if (end && end != hung->thread && *end->state != 'D' && !end->held->is_work &&
	    !frames_share_module(hung->frames, thread_frames(hung->thread)))
		return END_LEAKED;
	if (!hung->code || !hung->code->module)
		return END_IN_KERNEL;
	return evidence_is_out_of_tree(verdict->evidence, hung->code->module) ? END_IN_DRIVER :
										END_IN_MODULE;
}

static void classify(void *item, void *verdict)
{
	struct hung *hung = item;

	if (hung->thread) {
		hung->end = chain_end(hung->thread);
		hung->frames = thread_frames(hung->end);
		hung->lock = hung->end->wait ? hung->end->wait->lock : NULL;
	} else {
		hung->own_frames = frames_of(hung->report->stack);
		hung->frames = &hung->own_frames;
	}
	hung->code = verdict_likeliest(verdict, hung->frames);
	hung->kind = kind_of(verdict, hung);
}

/* Of those with the same kind of end, one that is queued behind another shows the chain. */
static int by_suspicion(const void *left, const void *right)
{
	const struct hung *a = left, *b = right;

	return compare_u64(a->kind, b->kind) ?: (a->end == a->thread) - (b->end == b->thread) ?:
	       compare_u64(a->since_ns, b->since_ns) ?: compare_u64(a->pid, b->pid);
}

static bool is_same_code(const struct frame *a, const struct frame *b)
{
	return !strcmp(a ? a->function : "", b ? b->function : "");
}

/* Whether other tasks hang in the same way as the first of @count, but somewhere else. */
static bool has_rivals(struct hung *const *sorted, size_t count)
{
	for (size_t i = 1; i < count && sorted[i]->kind == sorted[0]->kind; i++)
		if (!is_same_code(sorted[i]->code, sorted[0]->code))
			return true;
	return false;
}

/* Says what the end of the chain of @hung does. Returns the code to suspect for that, or NULL. */
static const struct frame *judge_end(struct verdict *verdict, const struct hung *hung,
				     bool has_rivals)
{
	struct page *page = &verdict->page;

	switch (hung->kind) {
	case END_FROZEN:
		verdict_set(verdict, CAUSE_HUNG_TASK, "tasks wait to write to %s",
			    chain_awaited(hung->lock).text);
		verdict_claim(verdict,
			      "That is no fault of theirs. 'fsfreeze --unfreeze' thaws it.");
		verdict_sign(verdict, "frozen");
		return NULL;
	case END_IO:
		verdict_set(verdict, CAUSE_HUNG_TASK, "tasks wait for I/O that does not complete");
		verdict_claim(verdict,
			      "The fault lies below them, as in a suspended or dead device.");
		page_lacks(page, "Which request was never completed.", "tracectl apply storage");
		verdict_sign(verdict, "I/O");
		return NULL;
	case END_LEAKED:
	case END_NO_HOLDER:
		verdict_set(verdict, CAUSE_HUNG_TASK, "tasks wait for a lock that is not released");
		verdict_claim(verdict, hung->kind == END_LEAKED ?
			      "Its holder has left the code that took it: an unlock is missing." :
			      "Its holder is unknown. It may be a reader, or have left without unlocking.");
		page_lacks(page, "Where the lock was taken.", hung->thread && hung->thread->wait ?
			   "boot a kernel with CONFIG_PROVE_LOCKING" : "tracectl set locks all");
		verdict_sign(verdict, "lock");
		verdict_sign_frame(verdict, first_code(hung->thread ? thread_frames(hung->thread) :
								      hung->frames));
		return NULL;
	default:
		verdict_set(verdict, CAUSE_HUNG_TASK, "a task is stuck in %s",
			    phrase_of_frame(hung->code).text);
		verdict_sign_frame(verdict, hung->code);
		if (has_rivals)
			verdict_claim(verdict,
				      "Others are stuck elsewhere, and any may be the cause.");
		else if (hung->kind == END_WAITS)
			verdict_claim(verdict, "It waits for other tasks, which are not known.");
		page_lacks(page, "What should have woken it.", "tracectl apply hangs");
		verdict->thin = hung->kind != END_IN_DRIVER ||
				hung->code != first_code(hung->frames);
		return has_rivals || hung->kind > END_IN_MODULE ? NULL : hung->code;
	}
}

static void judge(struct verdict *verdict, struct hung *const *sorted, size_t count)
{
	const struct hung *hung = sorted[0];

	if (hung->kind == END_NO_HOLDER && crash_judge_oops_behind(verdict, hung->frames))
		return;
	if (hung->report)
		verdict_cite(verdict, hung->report);
	else
		verdict_claim(verdict, "%s has been blocked for up to %s.",
			      phrase_of_task(hung->thread->comm, hung->pid).text,
			      phrase_of_age(evidence_age(verdict->evidence, hung->since_ns)).text);
	if (hung->end != hung->thread)
		verdict_claim(verdict, "It is only queued behind %s.",
			      phrase_of_task(hung->end->comm, hung->end->pid).text);
	if (hung->end)
		make_culprit(verdict, hung->end);
	verdict_sign(verdict, "hung");
	verdict_show(verdict, hung->frames, judge_end(verdict, hung, has_rivals(sorted, count)));
	/* Tasks that hang together differ in age by a tick or less, so any of them may be first. */
	if (hung->thread && hung->thread->wait)
		chain_list(&verdict->page,
			   chain_start(&verdict->evidence->tasks.threads, hung->thread));
}

static bool judge_all(struct verdict *verdict, struct map *all)
{
	const size_t count = all->count;
	struct hung **sorted;

	map_for_each(all, classify, verdict);
	sorted = map_sorted(all, by_suspicion);
	if (count)
		judge(verdict, sorted, count);
	free(sorted);
	map_clear(all, &hung_map);
	return count;
}

bool stuck_tasks_judge_hung(struct verdict *verdict)
{
	const struct evidence *evidence = verdict->evidence;
	const struct threads *threads = &evidence->tasks.threads;
	const struct tchan_snapshot_info *snapshot = tchan_decoder_snapshot(evidence->decoder);
	struct unreported search = { evidence, &(struct map){}, UNREPORTED_NS };

	for_each_report(report, evidence) {
		if (report->kind != REPORT_HUNG || has_got_on(evidence, report))
			continue;
		add_reported(search.all, report, threads_find(threads, report->line.pid));
		/* The kernel may panic at its first report, though others have hung for as long. */
		search.least_ns = MIN(search.least_ns, report->line.time_ns - report->since_ns);
	}
	if (!snapshot || snapshot_is_recent(threads, snapshot))
		map_for_each(&threads->tasks, add_unreported, &search);
	return judge_all(verdict, search.all);
}

bool stuck_tasks_judge_reported(struct verdict *verdict)
{
	const struct report *last = evidence_latest(verdict->evidence, REPORT_HUNG);
	struct map all = {};

	for_each_report(report, verdict->evidence)
		if (report->kind == REPORT_HUNG &&
		    report->line.time_ns + LATE_NS >= last->line.time_ns)
			add_reported(&all, report, NULL);
	return judge_all(verdict, &all);
}
