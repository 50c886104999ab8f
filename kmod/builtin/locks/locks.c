// SPDX-License-Identifier: GPL-2.0
/*
 * "locks": who waits for which lock, and who holds it meanwhile.
 *
 * The kernel reports when a wait begins and ends, but not when a lock is taken
 * without one, nor when it is released. The rest is pieced together:
 *
 *  - The owner word is read when a wait begins, and when a waiter goes to sleep.
 *  - A wait that ends well is the start of its task's hold.
 *  - A task that wakes a waiter, and is not the owner, has just released the lock.
 *
 * Each hold is recorded when it is over, for the time in which it was seen. Time
 * in no hold has no known holder.
 *
 * The probes that use the table run under the scheduler's and the locks' own spinlocks.
 * Nothing that they call takes a lock that is traced, so they cannot recurse. A wait
 * whose beginning or end cannot get at the table is recorded as untracked, once.
 */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/sched/signal.h>
#include <linux/tracechan.h>
#include <trace/events/lock.h>
#include <trace/events/sched.h>

#include "lib/image/lock_kinds.h"
#include "lock_quarantine.h"
#include "lock_table.h"
#include "locks.h"
#include "long_waits.h"

/* Shorter waits are not recorded. */
static struct tchan_recorder_setting min_wait = {
	.row.name = "lock_min_wait_ns",
	.row.kind = TCHAN_KIND_DURATION,
	.row.attr = TCHAN_A_LOCK_MIN_WAIT,
	.unclaimed_attr = TCHAN_A_UNCLAIMED_LOCK_MIN_WAIT,
};

static TCHAN_DEFINE(locks, "locks", .groups = TCHAN_LOCK_KIND_NAMES,
		    .flags = TCHAN_NO_ECHO | TCHAN_NO_ERRORS);

#define record(lock, stack, event, ...)							\
	tchan_event_saved_stack(&locks, BIT_ULL((lock)->kind), TCHAN_INFO, stack, event,	\
				TCHAN_STRING("lock", (lock)->name),			\
				TCHAN_HEX("id", (lock)->id),				\
				TCHAN_COUNT("seq", tchan_lock_next_sequence(lock), ""),	\
				##__VA_ARGS__)

static bool is_long_enough(u64 from_ns, u64 now)
{
	return max(now, from_ns) - from_ns >= READ_ONCE(min_wait.value);
}

/* Nothing is recorded of a lock until it has been contended for the minimum wait. */
static bool announce(struct tchan_lock *lock, u64 now)
{
	if (!lock->announced && is_long_enough(lock->contended_ns, now)) {
		lock->announced = true;
		record(lock, TCHAN_STACK_NONE, "contended");
	}
	return lock->announced;
}

static void record_hold(struct tchan_lock *lock, const struct tchan_hold *hold, u64 now)
{
	if (announce(lock, now))
		record(lock, hold->stack, "release",
		       TCHAN_COUNT("holder", hold->holder.pid, ""),
		       TCHAN_STRING("holder_comm", hold->holder.comm),
		       TCHAN_DURATION("from", hold->from_ns),
		       TCHAN_DURATION("held", max_t(s64, hold->until_ns - hold->from_ns, 0)));
}

static void end_hold(struct tchan_lock *lock, u64 now)
{
	if (!lock->hold.holder.task)
		return;
	record_hold(lock, &lock->hold, now);
	lock->last = lock->hold;
	/* It lasted until now, if its holder turns out to be in the middle of releasing it. */
	lock->last.until_ns = now;
	lock->hold = (struct tchan_hold){};
}

static void start_hold(struct tchan_lock *lock, const struct task_struct *task, u32 stack, u64 now)
{
	lock->hold = (struct tchan_hold){ .from_ns = now, .until_ns = now, .stack = stack };
	tchan_owner_identify(&lock->hold.holder, task, &lock->sighting);
	/* The task that an interrupt has stopped is not to blame. */
	if (task == current && interrupt_context_level())
		lock->hold.holder = (struct tchan_task){ .task = task, .comm = "(interrupt)" };
}

/* Returns whether the holder has changed. */
static bool look_at_owner(struct tchan_lock *lock, u64 now)
{
	const struct task_struct *owner = tchan_lock_owner(lock->address, lock->kind);

	if (!tchan_lock_has_owner(lock->kind))
		return false;
	if (owner == lock->hold.holder.task) {
		lock->hold.until_ns = now;
		return false;
	}
	/* A lock that has gone to a waiter is about to report that itself. */
	if (owner && owner != current && tchan_wait_exists(owner, lock))
		return false;
	end_hold(lock, now);
	start_hold(lock, owner, TCHAN_STACK_NONE, now);
	return true;
}

#define record_untracked(kind, stack, reason, ...)					\
	tchan_event_saved_stack(&locks, BIT_ULL(kind), TCHAN_INFO, stack, "wait untracked", \
				TCHAN_REASON(reason), ##__VA_ARGS__)

static void begin_wait(const void *address, enum tchan_lock_kind kind,
		       const struct tchan_wait_def *def, bool spinning)
{
	/* An untracked wait stays open too, so that it is known when it begins again. */
	struct tchan_wait *wait = tchan_wait_open(address, kind);
	struct tchan_lock *lock = wait ? tchan_lock_get(address, kind) : ERR_PTR(-ENOSPC);
	/* Not the wait's start: while its stack was saved, the lock may have changed hands. */
	const u64 now = __tchan_now();

	if (IS_ERR(lock)) {
		if (PTR_ERR(lock) == -EBUSY)
			record_untracked(kind, def->stack, "table busy");
		else
			record_untracked(kind, def->stack, "too many waits at once");
		return;
	}
	tchan_wait_track(wait, lock, def);
	wait->spinning = spinning;
	if (lock->waiters == 1)
		tchan_lock_first_waiter(lock, def->start_ns);
	if (look_at_owner(lock, now) || lock->waiters == 1)
		tchan_lock_post(lock);
	if (!READ_ONCE(min_wait.value) && announce(lock, now))
		record(lock, def->stack, "wait begin",
		       TCHAN_STRING("mode", def->flags & TCHAN_WAIT_READ ? "read" : "exclusive"),
		       TCHAN_COUNT("holder", lock->hold.holder.pid, ""),
		       TCHAN_STRING("holder_comm", lock->hold.holder.comm));
	tchan_lock_put(lock);
}

/* Returns whether the current task has such a wait. */
static bool look_again(const void *address, bool spinning)
{
	struct tchan_wait *wait;
	unsigned long irq_flags;

	local_irq_save(irq_flags);
	wait = tchan_wait_find(address);
	if (wait)
		wait->spinning = spinning;
	if (wait && wait->lock && tchan_lock_try_get(wait->lock)) {
		if (look_at_owner(wait->lock, __tchan_now()))
			tchan_lock_post(wait->lock);
		tchan_lock_put(wait->lock);
	}
	local_irq_restore(irq_flags);
	return wait;
}

/* Whether this is only a part of a wait that the current task has open. */
static bool is_inner_wait(const void *address, enum tchan_lock_kind kind)
{
	const void *outer = tchan_lock_outer(address, kind);
	struct tchan_wait *wait;
	unsigned long irq_flags;

	if (!outer || in_nmi())
		return false;
	local_irq_save(irq_flags);
	wait = tchan_wait_find(outer);
	if (wait)
		wait->nested += outer == address;
	local_irq_restore(irq_flags);
	return wait;
}

static void contention_began(void *unused, void *address, unsigned int flags)
{
	const enum tchan_lock_kind kind = tchan_lock_kind(flags);
	struct tchan_wait_def def = { .pid = current->pid };
	unsigned long irq_flags;

	if (is_inner_wait(address, kind) || !tchan_enabled(&locks, BIT_ULL(kind), TCHAN_INFO))
		return;
	if (in_nmi()) {
		record_untracked(kind, TCHAN_STACK_NONE, "in an NMI");
		return;
	}
	/* A mutex begins again each time that it turns from spinning to sleeping, or back. */
	if (kind == TCHAN_LOCK_MUTEX && look_again(address, flags & LCB_F_SPIN))
		return;

	def.start_ns = __tchan_now();
	def.stack = tchan_stack_save(&locks, 0);
	def.flags = flags & LCB_F_READ ? TCHAN_WAIT_READ : 0;
	/* As in tchan_task_identify(). */
	data_race(memcpy(def.comm, current->comm, sizeof(def.comm) - 1));
	local_irq_save(irq_flags);
	begin_wait(address, kind, &def, flags & LCB_F_SPIN);
	local_irq_restore(irq_flags);
}

/* Only these kinds have one holder, who can be seen to leave. */
static bool is_held_alone(const struct tchan_lock *lock, const struct tchan_wait_def *def)
{
	return lock->kind != TCHAN_LOCK_SEMAPHORE && !(def->flags & TCHAN_WAIT_READ);
}

static void end_wait(struct tchan_wait *wait, int result)
{
	const struct tchan_wait_def def = wait->def;
	struct tchan_lock *lock = wait->lock;
	const u64 now = __tchan_now();

	if (result) {
		look_at_owner(lock, now);
	} else if (wait->spinning && lock->hold.holder.task != current) {
		/* Nobody is woken for a spinning task, but it knows that the release was now. */
		lock->hold.until_ns = now;
	}
	if (!result || lock->waiters == 1)
		end_hold(lock, now);
	/* Whoever had the lock has not died with it. */
	if (!result)
		lock->sighting = (struct tchan_first_owner){};

	if (is_long_enough(def.start_ns, now) && announce(lock, now))
		record(lock, def.stack, "wait end", TCHAN_DURATION("from", def.start_ns),
		       TCHAN_DURATION("wait", max_t(s64, now - def.start_ns, 0)),
		       TCHAN_ERRNO("result", result));
	tchan_wait_close(wait);

	if (!lock->waiters && lock->announced)
		record(lock, TCHAN_STACK_NONE, "uncontended");
	/* Without a waiter, it could change hands unseen. */
	if (!lock->waiters) {
		lock->announced = false;
		lock->last = (struct tchan_hold){};
	} else if (!result && is_held_alone(lock, &def)) {
		start_hold(lock, current, def.stack, now);
	}
	tchan_lock_post(lock);
	tchan_lock_put(lock);
}

static void close_wait(struct tchan_wait *wait, int result)
{
	if (!wait->lock) {
		tchan_wait_close(wait);
	} else if (tchan_lock_try_get(wait->lock)) {
		end_wait(wait, result);
	} else {
		record_untracked(wait->kind, wait->def.stack, "table busy",
				 TCHAN_DURATION("from", wait->def.start_ns));
		tchan_wait_abandon(wait);
	}
}

static void contention_ended(void *unused, void *address, int result)
{
	struct tchan_wait *wait;
	unsigned long irq_flags;

	if (in_nmi())
		return;
	local_irq_save(irq_flags);
	wait = tchan_wait_find(address);
	if (wait && wait->nested)
		wait->nested--;
	else if (wait)
		close_wait(wait, result);
	local_irq_restore(irq_flags);
}

/* The current task has let go of @lock, which @owner has by now. */
static void release(struct tchan_lock *lock, const struct task_struct *owner)
{
	const u32 stack = tchan_stack_save(&locks, 0);
	const u64 now = __tchan_now();

	if (lock->hold.holder.task == current) {
		lock->hold.until_ns = now;
		lock->hold.stack = stack;
		lock->hold.released = true;
		end_hold(lock, now);
		tchan_lock_post(lock);
	} else if (lock->last.holder.task == current && !lock->last.released &&
		   owner == lock->hold.holder.task) {
		/* Another task saw it first. The same hold again, now with its end and stack. */
		lock->last.stack = stack;
		lock->last.released = true;
		record_hold(lock, &lock->last, now);
	} else if (lock->last.holder.task != current) {
		/* A reader, or a holder that was never seen: for no time that is known. */
		lock->last = (struct tchan_hold){ .from_ns = now, .until_ns = now, .stack = stack };
		lock->last.released = true;
		tchan_task_identify(&lock->last.holder, current);
		record_hold(lock, &lock->last, now);
	}
}

/* Has the woken task's pi_lock, with interrupts off. */
static void task_waking(void *unused, struct task_struct *task)
{
	const struct task_struct *owner;
	struct tchan_lock *lock;

	/* Not in_task(): on PREEMPT_RT a softirq is a task that holds locks. */
	if (interrupt_context_level() || task == current)
		return;
	/* If the table is busy, the end of the hold counts as time with no known holder. */
	lock = tchan_lock_get_awaited(task);
	if (!lock)
		return;
	owner = tchan_lock_owner(lock->address, lock->kind);
	if (owner != current && !signal_pending_state(READ_ONCE(task->__state), task))
		release(lock, owner);
	tchan_lock_put(lock);
}

/* A waiter that was woken in vain has found the lock taken, and no tracepoint says so. */
static void task_switching(void *unused, bool preempted, struct task_struct *previous,
			   struct task_struct *next, unsigned int previous_state)
{
	if (previous_state)
		look_again(NULL, false);
}

/* In the RCU callback that would free @task. */
static void task_freeing(void *unused, struct task_struct *task)
{
	tchan_quarantine_add(task);
}

static struct tchan_tracepoint probes[] = {
	{ "sched_process_free", task_freeing },
	/* The end before the beginning, so that no wait is left open. */
	{ "contention_end", contention_ended },
	{ "sched_waking", task_waking },
	{ "sched_switch", task_switching },
	{ "contention_begin", contention_began },
};

static int create_table(void)
{
	const int err = tchan_lock_table_create();

	/* These fail to compile if a tracepoint's arguments change. */
	check_trace_callback_type_contention_begin(contention_began);
	check_trace_callback_type_contention_end(contention_ended);
	check_trace_callback_type_sched_waking(task_waking);
	check_trace_callback_type_sched_switch(task_switching);
	check_trace_callback_type_sched_process_free(task_freeing);

	if (err)
		pr_warn("locks: out of memory, so nothing is recorded\n");
	return err;
}

static void destroy_table(void)
{
	tchan_lock_table_destroy();
	tchan_quarantine_empty();
}

static struct tchan_hooks wait_hooks = {
	.groups = U64_MAX,
	TCHAN_PROBES(probes),
	.prepare = create_table,
	.start = tchan_long_waits_start,
	.stop = tchan_long_waits_stop,
	.clean_up = destroy_table,
};

static struct tchan_hooks oops_hooks = {
	.start = tchan_quarantine_init,
	.stop = tchan_quarantine_exit,
};

struct tchan_builtin tchan_locks_builtin = {
	.channel = &locks,
	.always = &oops_hooks,
	.hooks = (struct tchan_hooks *const []){ &wait_hooks, NULL },
	.settings = (struct tchan_recorder_setting *const []){ &min_wait, NULL },
};
