// SPDX-License-Identifier: GPL-2.0
/*
 * A driver with the bugs that "tracectl explain" has to find. Each is in a function of its own.
 * A command starts a thread for each word, which is called after that word and runs its bug.
 */
#include <linux/delay.h>
#include <linux/kthread.h>
#include <linux/nmi.h>
#include <linux/timer.h>
#include <linux/tracechan.h>
#include <linux/vmalloc.h>
#include <linux/workqueue.h>

#include "command.h"

/* The compiler is not to see through a bug, merge two of them, or end one with a jump. */
#define BUGGY		static noinline __noclone void
#define opaque(value)	({ typeof(value) __value = (value); OPTIMIZER_HIDE_VAR(__value); __value; })
#define no_tail_call()	asm volatile("nop" ::: "memory")

enum queue_mode { QUEUE_IDLE, QUEUE_BUSY = 7 };

struct queue {
	struct list_head link;
	int depth;
};

static TCHAN_DEFINE(bugs, "bugs", .groups = { "io" }, .mask = 1);

static DEFINE_MUTEX(lock_a);
static DEFINE_MUTEX(lock_b);
static DEFINE_SPINLOCK(spinning_lock);
static DECLARE_RWSEM(table_sem);
static DECLARE_COMPLETION(never);
static struct queue *table;
static struct dentry *dir;

BUGGY queue_depth(struct queue *queue, int budget, enum queue_mode mode)
{
	const int depth = READ_ONCE(queue->depth);

	tchan_info(&bugs, 1, "depth %d, budget %d, mode %d", depth, budget, mode);
}

BUGGY null_pointer(void)
{
	tchan_scope(&bugs, 1, TCHAN_INFO, "submit");

	tchan_err(&bugs, 1, "queue %d is gone", 3);
	tchan_decision(&bugs, 1, TCHAN_INFO, "submit anyway", TCHAN_REASON("no time"));
	queue_depth(opaque((struct queue *)NULL), opaque(-5), opaque(QUEUE_BUSY));
}

BUGGY wild_pointer(void)
{
	WRITE_ONCE(opaque((struct queue *)0x6b6b6b6b6b6b6b6bUL)->depth, 1);
}

BUGGY freed_pointer(void)
{
	struct queue *queue = vmalloc(PAGE_SIZE);

	vfree(queue);
	vm_unmap_aliases();
	WRITE_ONCE(opaque(queue)->depth, 2);
}

BUGGY null_string(void)
{
	tchan_info(&bugs, 1, "%zu letters", strlen(opaque((const char *)NULL)));
}

BUGGY null_lock(void)
{
	mutex_lock(opaque((struct mutex *)NULL));
	no_tail_call();
}

BUGGY null_function(void)
{
	opaque((void (*)(void))NULL)();
	no_tail_call();
}

BUGGY deleted_twice(void)
{
	struct queue queue;
	LIST_HEAD(queues);

	list_add(&queue.link, &queues);
	list_del(opaque(&queue.link));
	list_del(opaque(&queue.link));
}

BUGGY division(void)
{
	tchan_info(&bugs, 1, "%d each", opaque(12) / opaque(0));
}

BUGGY assertion(void)
{
	BUG_ON(opaque(1));
}

BUGGY warning(void)
{
	WARN(opaque(1), "tc_bugs warns of %lu\n", jiffies);
}

BUGGY gives_up(void)
{
	if (opaque(1))
		panic("tc_bugs gives up at %lx", jiffies);
}

BUGGY recursion(void)
{
	char room[200];

	memset(opaque(&room[0]), 0, sizeof(room));
	if (opaque(1))
		recursion();
	no_tail_call();
}

BUGGY overrun(void)
{
	char room[16];

	memset(opaque(&room[0]), 'x', opaque(sizeof(room) + sizeof(long)));
}

BUGGY timer_expired(struct timer_list *timer)
{
	WRITE_ONCE(opaque((struct queue *)NULL)->depth, 3);
}

static DEFINE_TIMER(timer, timer_expired);

BUGGY in_timer(void)
{
	mod_timer(&timer, jiffies + 1);
}

BUGGY forgotten_timer(void)
{
	struct timer_list *forgotten = kzalloc(sizeof(*forgotten), GFP_KERNEL);

	if (!forgotten)
		return;
	timer_setup(forgotten, timer_expired, 0);
	mod_timer(forgotten, jiffies + 3 * HZ);
}

BUGGY polls_forever(void)
{
	preempt_disable();
	while (opaque(1))
		udelay(9);
	preempt_enable();
}

BUGGY polls_deaf(void)
{
	start_poll_synchronize_rcu();
	usleep_range(500, 1000);
	local_irq_disable();
	while (opaque(1))
		cpu_relax();
	local_irq_enable();
}

BUGGY spins_twice(void)
{
	spin_lock(&spinning_lock);
	spin_lock(opaque(&spinning_lock));
	no_tail_call();
	__release(&spinning_lock);
	__release(&spinning_lock);
}

static void wants_spinlock(struct work_struct *work)
{
	spin_lock(&spinning_lock);
	spin_unlock(&spinning_lock);
	no_tail_call();
}

/* It keeps its own CPU's watchdog quiet, so that only the innocent waiter is reported. */
BUGGY hogs_spinlock(void)
{
	static DECLARE_WORK(waiter, wants_spinlock);

	spin_lock(&spinning_lock);
	schedule_work_on(0, &waiter);
	while (opaque(1)) {
		touch_softlockup_watchdog();
		udelay(9);
	}
	spin_unlock(&spinning_lock);
}

BUGGY locks_twice(void)
{
	mutex_lock(&lock_a);
	mutex_lock(opaque(&lock_a));
	no_tail_call();
}

static __always_inline void take_both(struct mutex *first, struct mutex *second)
{
	mutex_lock(first);
	while (!mutex_is_locked(second))
		msleep(20);
	mutex_lock(second);
	no_tail_call();
}

BUGGY a_then_b(void)
{
	take_both(&lock_a, &lock_b);
}

BUGGY b_then_a(void)
{
	take_both(&lock_b, &lock_a);
}

BUGGY wants_a(void)
{
	while (!mutex_is_locked(&lock_a))
		msleep(20);
	mutex_lock(&lock_a);
	mutex_unlock(&lock_a);
	no_tail_call();
}

BUGGY poll_work(struct work_struct *work)
{
	mutex_lock(&lock_a);
	mutex_unlock(&lock_a);
	no_tail_call();
}

static DECLARE_DELAYED_WORK(polling, poll_work);

BUGGY stops_polling(void)
{
	mutex_lock(&lock_a);
	schedule_delayed_work(&polling, 0);
	while (!(work_busy(&polling.work) & WORK_BUSY_RUNNING))
		msleep(20);
	cancel_delayed_work_sync(&polling);
	mutex_unlock(&lock_a);
}

/* The item is both running and queued, so the flush does not wait behind the worker itself. */
BUGGY flushes_polling(void)
{
	mutex_lock(&lock_a);
	schedule_delayed_work(&polling, 0);
	while (!(work_busy(&polling.work) & WORK_BUSY_RUNNING))
		msleep(20);
	schedule_delayed_work(&polling, 0);
	flush_delayed_work(&polling);
	mutex_unlock(&lock_a);
}

/* This holds a lock that the next one wants, so a chain leads here from wants_a(). */
BUGGY awaits_reply(void)
{
	tchan_scope(&bugs, 1, TCHAN_INFO, "request");

	down_write(&table_sem);
	WRITE_ONCE(table, opaque((struct queue *)1));
	wait_for_completion(&never);
	up_write(&table_sem);
}

BUGGY reads_table(void)
{
	while (!READ_ONCE(table))
		msleep(20);
	mutex_lock(&lock_a);
	down_read(&table_sem);
	up_read(&table_sem);
	mutex_unlock(&lock_a);
}

BUGGY keeps_a(void)
{
	mutex_lock(&lock_a);
	no_tail_call();
}

BUGGY dies_with_a(void)
{
	mutex_lock(&lock_a);
	msleep(100);
	WRITE_ONCE(opaque((struct queue *)NULL)->depth, 4);
}

BUGGY complains(void)
{
	tchan_err(&bugs, 1, "the ring is %s", "stuck");
}

#define BUG_ROW(function)	{ #function, function }

static const struct bug {
	const char *name;
	void (*run)(void);
} all_bugs[] = {
	BUG_ROW(null_pointer), BUG_ROW(wild_pointer), BUG_ROW(freed_pointer), BUG_ROW(null_string),
	BUG_ROW(null_lock), BUG_ROW(null_function), BUG_ROW(deleted_twice), BUG_ROW(division),
	BUG_ROW(assertion), BUG_ROW(warning), BUG_ROW(gives_up), BUG_ROW(recursion),
	BUG_ROW(overrun), BUG_ROW(in_timer), BUG_ROW(forgotten_timer), BUG_ROW(polls_forever),
	BUG_ROW(polls_deaf), BUG_ROW(spins_twice), BUG_ROW(a_then_b), BUG_ROW(b_then_a),
	BUG_ROW(wants_a), BUG_ROW(stops_polling), BUG_ROW(awaits_reply), BUG_ROW(reads_table),
	BUG_ROW(keeps_a), BUG_ROW(dies_with_a), BUG_ROW(complains), BUG_ROW(flushes_polling),
	BUG_ROW(locks_twice), BUG_ROW(hogs_spinlock),
};

static int bug_thread(void *bug)
{
	((const struct bug *)bug)->run();
	no_tail_call();
	return 0;
}

/* start BUG...: the threads run on the last CPU, so that the test can go on with the first. */
static int run_start(char *args)
{
	const char *name;

	while ((name = strsep(&args, "\n ")) && *name) {
		const struct bug *bug = all_bugs;
		struct task_struct *thread;

		while (strcmp(bug->name, name))
			if (++bug == all_bugs + ARRAY_SIZE(all_bugs))
				return -EINVAL;
		thread = kthread_create(bug_thread, (void *)bug, "%s", name);
		if (IS_ERR(thread))
			return PTR_ERR(thread);
		kthread_bind(thread, cpumask_last(cpu_online_mask));
		wake_up_process(thread);
	}
	return 0;
}

/* log COUNT WORD */
static int run_log(char *args)
{
	unsigned int count, i;
	char word[16];

	if (sscanf(args, "%u %15s", &count, word) != 2)
		return -EINVAL;
	for (i = 1; i <= count; i++, cond_resched())
		tchan_info(&bugs, 1, "%s %u", word, i);
	return 0;
}

static const struct command commands[] = {
	{ "start", run_start },
	{ "log", run_log },
	{}
};

static int __init tc_bugs_init(void)
{
	const int err = tchan_register(&bugs);

	if (!err)
		dir = command_dir_create(commands);
	return err;
}
module_init(tc_bugs_init);

static void __exit tc_bugs_exit(void)
{
	debugfs_remove(dir);
	tchan_unregister(&bugs);
}
module_exit(tc_bugs_exit);

MODULE_DESCRIPTION("tracechan test: a driver that is full of bugs");
MODULE_LICENSE("GPL");
