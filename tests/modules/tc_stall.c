// SPDX-License-Identifier: GPL-2.0
/*
 * Stops a CPU in the middle of one of the recorder's probes, as a hypervisor may,
 * while other CPUs need what that probe holds. A command fails with ETIMEDOUT if
 * they cannot get on without it. It needs three CPUs, and is given on CPU 0.
 */
#include <linux/delay.h>
#include <linux/kprobes.h>
#include <linux/kthread.h>
#include <linux/timer.h>
#include <linux/version.h>
#include <asm/text-patching.h>

#include "command.h"

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 16, 0)
#define timer_destroy_on_stack	destroy_timer_on_stack
#endif

#define STOPPED_CPU	1
#define OTHER_CPU	2
/* Less than it takes RCU to report a stall. */
#define PATIENCE_NS	(10 * NSEC_PER_SEC)

static DEFINE_MUTEX(stall_mutex);
static struct dentry *dir;
static struct task_struct *to_stop;
static struct timer_list *pending_timer;
static bool stopped, timed_out;

/* Does not sleep, since the timer that would wake it may be on the stopped CPU. */
#define poll_until(condition) do { while (!(condition)) yield(); } while (0)

/* Without ftrace a probe may be a breakpoint, whose handler counts as an NMI. */
static bool probed_in_task(void)
{
	return in_task() ||
	       (hardirq_count() == HARDIRQ_OFFSET && in_nmi() && !in_serving_softirq());
}

static int stop_here(struct kprobe *kprobe, struct pt_regs *regs)
{
	const u64 until_ns = ktime_get_mono_fast_ns() + PATIENCE_NS;

	if (READ_ONCE(to_stop) != current || !probed_in_task())
		return 0;
	WRITE_ONCE(to_stop, NULL);
	/* The next round sets to_stop only after it has seen this, so the order matters. */
	smp_store_mb(stopped, true);
	while (READ_ONCE(stopped) && !timed_out) {
		cpu_relax();
		WRITE_ONCE(timed_out, ktime_get_mono_fast_ns() > until_ns);
	}
	return 0;
}

static void resume(void)
{
	WRITE_ONCE(stopped, false);
}

struct actor {
	struct kthread_worker *worker;
	struct kthread_work work;
};

static struct actor early, victim, late;

static void act(struct actor *actor, kthread_work_func_t function)
{
	kthread_init_work(&actor->work, function);
	kthread_queue_work(actor->worker, &actor->work);
}

/* The actor shares the caller's CPU, so it has left that by then. */
static bool waits_for_mutex(const struct actor *actor)
{
	return READ_ONCE(actor->worker->task->__state) == TASK_UNINTERRUPTIBLE;
}

static void use_mutex(struct kthread_work *work)
{
	mutex_lock(&stall_mutex);
	mutex_unlock(&stall_mutex);
}

static void stop_in_mutex(struct kthread_work *work)
{
	WRITE_ONCE(to_stop, current);
	use_mutex(work);
}

/* The early wait ends while the victim is stopped, and the late one also begins then. */
static void cross_waits(void)
{
	mutex_lock(&stall_mutex);
	act(&early, use_mutex);
	poll_until(waits_for_mutex(&early));
	act(&victim, stop_in_mutex);
	poll_until(READ_ONCE(stopped));
	act(&late, use_mutex);
	poll_until(waits_for_mutex(&late));
	mutex_unlock(&stall_mutex);
	kthread_flush_work(&early.work);
	kthread_flush_work(&late.work);
}

static void never_expires(struct timer_list *timer)
{
}

/* Timers on one stack share a note. The CPU stops as it notes the second. */
static void stop_in_timer(struct kthread_work *work)
{
	struct timer_list first, second;

	timer_setup_on_stack(&first, never_expires, TIMER_PINNED);
	timer_setup_on_stack(&second, never_expires, TIMER_PINNED);
	first.expires = jiffies + 1000 * HZ;
	add_timer_on(&first, OTHER_CPU);
	WRITE_ONCE(pending_timer, &first);
	WRITE_ONCE(to_stop, current);
	mod_timer(&second, first.expires);
	poll_until(!READ_ONCE(stopped));
	timer_delete_sync(&second);
	timer_destroy_on_stack(&second);
	timer_destroy_on_stack(&first);
}

static void cross_timers(void)
{
	act(&victim, stop_in_timer);
	poll_until(READ_ONCE(stopped));
	timer_delete_sync(READ_ONCE(pending_timer));
}

/* Patching a breakpoint into a jump would wait for the stopped CPU. Some stay breakpoints. */
static void await_optimizer(const struct kprobe *kprobe)
{
	const unsigned long deadline = jiffies + 5 * HZ;

	while (READ_ONCE(*kprobe->addr) == INT3_INSN_OPCODE && time_before(jiffies, deadline))
		msleep(20);
}

static int run_rounds(const char *args, const char *function, void (*cross)(void))
{
	struct kprobe kprobe = { .symbol_name = function, .pre_handler = stop_here };
	unsigned int rounds;
	int err = kstrtouint(args, 0, &rounds) ?: register_kprobe(&kprobe);

	if (err)
		return err;
	await_optimizer(&kprobe);
	timed_out = false;
	while (rounds-- && !timed_out) {
		cross();
		resume();
		kthread_flush_work(&victim.work);
	}
	unregister_kprobe(&kprobe);
	return timed_out ? -ETIMEDOUT : 0;
}

/* "locks ROUNDS" */
static int stall_locks(char *args)
{
	return run_rounds(args, "tchan_lock_put", cross_waits);
}

/* "sched ROUNDS" */
static int stall_sched(char *args)
{
	return run_rounds(args, "tchan_sched_note_put", cross_timers);
}

static const struct command commands[] = {
	{ "locks", stall_locks }, { "sched", stall_sched }, {}
};

static int hire(struct actor *actor, const char *name, unsigned int cpu)
{
	struct kthread_worker *worker = kthread_create_worker(0, "stall_%s", name);

	if (IS_ERR(worker))
		return PTR_ERR(worker);
	actor->worker = worker;
	wake_up_process(worker->task);
	/* Since Linux 6.14, a thread sets its own affinity when it first runs. */
	kthread_flush_worker(worker);
	return set_cpus_allowed_ptr(worker->task, cpumask_of(cpu));
}

static void stall_exit(void)
{
	struct actor *const actors[] = { &early, &victim, &late };
	size_t i;

	debugfs_remove(dir);
	for (i = 0; i < ARRAY_SIZE(actors); i++)
		if (actors[i]->worker)
			kthread_destroy_worker(actors[i]->worker);
}

static int __init stall_init(void)
{
	const int err = hire(&early, "early", 0) ?: hire(&victim, "victim", STOPPED_CPU) ?:
			hire(&late, "late", 0);

	if (err)
		stall_exit();
	else
		dir = command_dir_create(commands);
	return err;
}

module_init(stall_init);
module_exit(stall_exit);
MODULE_DESCRIPTION("Stops a CPU inside a probe, for the tests of tracechan");
MODULE_LICENSE("GPL");
