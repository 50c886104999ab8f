// SPDX-License-Identifier: GPL-2.0
/*
 * Gets tasks and CPUs stuck in ways that no stock module offers, and panics over them. Each way
 * has a function of its own, for tests to find in a stack. "release" ends them all.
 */
#include <linux/delay.h>
#include <linux/kprobes.h>
#include <linux/kthread.h>
#include <linux/nmi.h>
#include <linux/perf_event.h>
#include <linux/pid_namespace.h>
#include <linux/sched/clock.h>
#include <linux/sched/signal.h>
#include <linux/tracechan.h>

#include "command.h"

#define MAX_THREADS	2048
#define FILL_DEPTH	20

/* The kernel passes over some checks: those after a touch, and those that come too soon. */
#define DETECTOR_CHECKS	120

typedef void (*nmi_job_t)(struct pt_regs *regs);

static TCHAN_DEFINE(hang, "hang");

static struct task_struct *threads[MAX_THREADS];
static unsigned int nr_threads;
static DECLARE_COMPLETION(wake_up_call);
static atomic_t stuck;
static bool released;
static struct dentry *dir;

static void (*check_cpu)(unsigned int cpu, struct pt_regs *regs);
static void (*counter_overflowed)(struct perf_event *event, void *data, struct pt_regs *regs);

static __always_inline void spin(void)
{
	atomic_inc(&stuck);
	while (!READ_ONCE(released))
		barrier();
}

/* Without one, RCU would not notice a CPU whose interrupts are off. */
static void begin_grace_period(void)
{
	start_poll_synchronize_rcu();
	usleep_range(500, 1000);
}

static noinline int stuck_blocked(void *unused)
{
	atomic_inc(&stuck);
	wait_for_completion(&wake_up_call);
	return 0;
}

static noinline int stuck_unpreemptible(void *unused)
{
	preempt_disable();
	spin();
	preempt_enable();
	return 0;
}

static noinline int stuck_without_irqs(void *unused)
{
	begin_grace_period();
	local_irq_disable();
	spin();
	local_irq_enable();
	return 0;
}

static noinline int stuck_reader(void *unused)
{
	set_user_nice(current, MAX_NICE);
	rcu_read_lock();
	start_poll_synchronize_rcu();
	spin();
	rcu_read_unlock();
	return 0;
}

#ifdef CONFIG_X86

#include <asm/apic.h>
#include <asm/nmi.h>

#define saved_sp(task)	((task)->thread.sp)

static DEFINE_PER_CPU(nmi_job_t, nmi_job);

static int nmi_came(unsigned int type, struct pt_regs *regs)
{
	nmi_job_t job = raw_cpu_xchg(nmi_job, NULL);

	if (job)
		job(regs);
	return job ? NMI_HANDLED : NMI_DONE;
}

static void run_in_nmi(unsigned int cpu, nmi_job_t job)
{
	WRITE_ONCE(per_cpu(nmi_job, cpu), job);
	preempt_disable();
	apic->send_IPI_mask(cpumask_of(cpu), NMI_VECTOR);
	while (READ_ONCE(per_cpu(nmi_job, cpu)))
		cpu_relax();
	preempt_enable();
}

#else

/* Elsewhere, the commands that need an NMI are of no use. */
#define saved_sp(task)			((task)->thread.cpu_context.fp)
#define register_nmi_handler(...)	0
#define unregister_nmi_handler(...)

static void run_in_nmi(unsigned int cpu, nmi_job_t job)
{
}

#endif

/* This ends by itself: RCU's reports of such a CPU leave the others no time to release it. */
static void spin_in_nmi(struct pt_regs *regs)
{
	const u64 end_ns = local_clock() + 10 * NSEC_PER_SEC;

	atomic_inc(&stuck);
	while (!READ_ONCE(released) && local_clock() < end_ns)
		barrier();
}

/* No other NMI gets through to this CPU. */
static noinline int stuck_in_nmi(void *unused)
{
	begin_grace_period();
	run_in_nmi(raw_smp_processor_id(), spin_in_nmi);
	return 0;
}

/* Returns once the thread is stuck. */
static int start(int (*function)(void *), const char *name, int cpu)
{
	const int before = atomic_read(&stuck);
	struct task_struct *thread;

	if (nr_threads == MAX_THREADS)
		return -ENOSPC;
	thread = kthread_create(function, NULL, "%s", name);
	if (IS_ERR(thread))
		return PTR_ERR(thread);
	threads[nr_threads++] = get_task_struct(thread);
	if (cpu >= 0)
		kthread_bind(thread, cpu);
	wake_up_process(thread);
	while (atomic_read(&stuck) == before)
		usleep_range(100, 200);
	return 0;
}

/* block COUNT: starts that many threads called "blocked". */
static int run_block(char *args)
{
	unsigned int count;
	int err = kstrtouint(args, 10, &count);

	while (!err && count--)
		err = start(stuck_blocked, "blocked", -1);
	return err;
}

/* spin HOW CPU: starts a thread called HOW. */
static int run_spin(char *args)
{
	const char *how = strsep(&args, " ");
	int (*function)(void *) = !strcmp(how, "unpreemptible") ? stuck_unpreemptible :
				  !strcmp(how, "without_irqs") ? stuck_without_irqs :
				  !strcmp(how, "reader") ? stuck_reader :
				  !strcmp(how, "in_nmi") ? stuck_in_nmi : NULL;
	unsigned int cpu;

	if (!function || !args || kstrtouint(args, 10, &cpu) || cpu >= nr_cpu_ids)
		return -EINVAL;
	return start(function, how, cpu);
}

static int run_release(char *args)
{
	WRITE_ONCE(released, true);
	complete_all(&wake_up_call);
	while (nr_threads) {
		kthread_stop(threads[--nr_threads]);
		put_task_struct(threads[nr_threads]);
	}
	reinit_completion(&wake_up_call);
	WRITE_ONCE(released, false);
	return 0;
}

static void *find_function(const char *name)
{
	struct kprobe kprobe = { .symbol_name = name, .flags = KPROBE_FLAG_DISABLED };
	unsigned long offset = 0;
	char symbol[KSYM_SYMBOL_LEN];

	if (register_kprobe(&kprobe))
		return NULL;
	unregister_kprobe(&kprobe);
	/* The probe lies after any landing pad. */
	sprint_symbol(symbol, (unsigned long)kprobe.addr);
	return sscanf(strchr(symbol, '+'), "+%lx", &offset) == 1 ? kprobe.addr - offset : NULL;
}

/* Guests have no counter to raise the watchdog's NMI, so this calls what that NMI would. */
static void check_own_cpu(struct pt_regs *regs)
{
	static struct perf_event event;

	if (check_cpu)
		check_cpu(raw_smp_processor_id(), regs);
	else
		counter_overflowed(&event, NULL, regs);
}

/* watchdog CPU: runs the kernel's detector of hard lockups in NMIs on that CPU. */
static int run_watchdog(char *args)
{
	unsigned int cpu, i;

	if (kstrtouint(args, 10, &cpu) || cpu >= nr_cpu_ids || (!check_cpu && !counter_overflowed))
		return -EINVAL;
	for (i = 0; i < DETECTOR_CHECKS; i++) {
		run_in_nmi(cpu, check_own_cpu);
		mdelay(2);
	}
	return 0;
}

/* buddy CPU: runs the same detector for that CPU from this one, as the buddy detector does. */
static int run_buddy(char *args)
{
	unsigned int cpu, i;

	if (kstrtouint(args, 10, &cpu) || cpu >= nr_cpu_ids)
		return -EINVAL;
	if (!check_cpu)
		return -EOPNOTSUPP;
	local_irq_disable();
	for (i = 0; i < DETECTOR_CHECKS; i++)
		check_cpu(cpu, NULL);
	local_irq_enable();
	return 0;
}

static int expedite(void *unused)
{
	atomic_inc(&stuck);
	synchronize_rcu_expedited();
	return 0;
}

/* Starts a thread that waits for an expedited grace period. */
static int run_expedite(char *args)
{
	return start(expedite, "expedited", 0);
}

/* Each @path gives another stack. The ids are kept until this module goes. */
static noinline u32 descend(unsigned int path, unsigned int depth)
{
	u32 id;

	if (!depth)
		return tchan_stack_save(&hang, 0);
	if (path & 1) {
		id = descend(path >> 1, depth - 1);
		asm volatile("nop");
	} else {
		id = descend(path >> 1, depth - 1);
		asm volatile("nop; nop");
	}
	return id;
}

/* Fills the table of stacks, and with ever shorter stacks its gaps. */
static int run_fill(char *args)
{
	unsigned int path, depth;

	for (path = 0; descend(path, FILL_DEPTH) != TCHAN_STACK_TABLE_FULL; path++, cond_resched())
		if (path == BIT(FILL_DEPTH))
			return -EIO;
	for (depth = 8; depth; depth--)
		for (path = 0; path < BIT(depth); path++)
			descend(path, depth);
	return 0;
}

static noinline void panic_in_nmi(struct pt_regs *regs)
{
	nmi_panic(regs, "tc_hang panics in an NMI");
}

/* The first three threads get a wild stack pointer, a wild stack, and a wild task. */
static void corrupt_tasks(void)
{
	init_task.tasks.next->next = init_task.tasks.next;
	saved_sp(threads[0]) = (unsigned long)LIST_POISON1;
	threads[1]->stack = (void *)VMALLOC_END - 2 * THREAD_SIZE + 1;
	saved_sp(threads[1]) = (unsigned long)threads[1]->stack + THREAD_SIZE / 2;
	RCU_INIT_POINTER(hlist_first_rcu(&threads[2]->thread_pid->tasks[PIDTYPE_PID]),
			 LIST_POISON2);
}

/* panic [nmi|corrupt|fault|oops]. With "fault", looking up any thread id faults. */
static noinline int run_panic(char *args)
{
	const char *how = strim(args);
	int *nowhere = NULL;

	OPTIMIZER_HIDE_VAR(nowhere);
	if (!strcmp(how, "oops"))
		return READ_ONCE(*nowhere);
	if (!strcmp(how, "nmi")) {
		run_in_nmi(raw_smp_processor_id(), panic_in_nmi);
		return -EIO;
	}
	if (!strcmp(how, "corrupt") && nr_threads < 3)
		return -EINVAL;
	local_irq_disable();
	if (!strcmp(how, "corrupt"))
		corrupt_tasks();
	if (!strcmp(how, "fault"))
		RCU_INIT_POINTER(init_pid_ns.idr.idr_rt.xa_head, (void *)VMALLOC_END - 0xffd);
	panic("tc_hang panics");
}

static const struct command commands[] = {
	{ "block", run_block },
	{ "spin", run_spin },
	{ "release", run_release },
	{ "watchdog", run_watchdog },
	{ "buddy", run_buddy },
	{ "expedite", run_expedite },
	{ "fill", run_fill },
	{ "panic", run_panic },
	{}
};

static int __init tc_hang_init(void)
{
	int err = tchan_register(&hang);

	if (err)
		return err;
	err = register_nmi_handler(NMI_LOCAL, nmi_came, 0, KBUILD_MODNAME);
	if (err) {
		tchan_unregister(&hang);
		return err;
	}
	check_cpu = find_function("watchdog_hardlockup_check");
	counter_overflowed = find_function("watchdog_overflow_callback");
	dir = command_dir_create(commands);
	return 0;
}
module_init(tc_hang_init);

static void __exit tc_hang_exit(void)
{
	debugfs_remove(dir);
	run_release(NULL);
	unregister_nmi_handler(NMI_LOCAL, KBUILD_MODNAME);
	tchan_unregister(&hang);
}
module_exit(tc_hang_exit);

MODULE_DESCRIPTION("tracechan test: hangs tasks and CPUs");
MODULE_LICENSE("GPL");
