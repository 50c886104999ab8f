// SPDX-License-Identifier: GPL-2.0
/*
 * Ways to get stuck, none of which uses tracechan. A write to a file in
 * /sys/kernel/debug/tc_threads runs in the writing task, and SIGKILL ends any wait.
 */
#include <linux/debugfs.h>
#include <linux/kthread.h>
#include <linux/module.h>
#include <linux/mutex.h>
#include <linux/rtmutex.h>
#include <linux/rwsem.h>
#include <linux/sched/signal.h>
#include <linux/sched/task.h>
#include <linux/workqueue.h>

#define HEIR_ATTEMPTS	64

static DEFINE_MUTEX(lock_a);
static DEFINE_MUTEX(lock_b);
static DEFINE_RT_MUTEX(lock_rt);
static DECLARE_RWSEM(table_sem);
static DECLARE_WAIT_QUEUE_HEAD(queue);
static atomic_t arrived;
/* The keeper may have exited, so it is only compared. */
static const struct task_struct *keeper;
static struct task_struct *heir;
static struct dentry *dir;

static __always_inline int take_both(struct mutex *first, struct mutex *second)
{
	int err = mutex_lock_killable(first);

	if (err)
		return err;
	atomic_inc(&arrived);
	wake_up_all(&queue);
	err = wait_event_killable(queue, atomic_read(&arrived) >= 2);
	if (!err)
		err = mutex_lock_killable(second);	/* line: second */
	if (!err)
		mutex_unlock(second);
	mutex_unlock(first);
	return err;
}

static int a_then_b(void)
{
	return take_both(&lock_a, &lock_b);	/* line: a_then_b */
}

static int b_then_a(void)
{
	return take_both(&lock_b, &lock_a);
}

static void use_b(struct work_struct *work)
{
	mutex_lock(&lock_b);
	mutex_unlock(&lock_b);
}

static DECLARE_DELAYED_WORK(user_of_b, use_b);

/* With b_then_a(), this deadlocks through a work item until that other task is killed. */
static int a_then_cancel(void)
{
	mutex_lock(&lock_a);
	atomic_inc(&arrived);
	wake_up_all(&queue);
	if (!wait_event_killable(queue, atomic_read(&arrived) >= 2)) {
		schedule_delayed_work(&user_of_b, 0);
		while (work_busy(&user_of_b.work) & WORK_BUSY_PENDING)
			schedule_timeout_uninterruptible(1);
		cancel_delayed_work_sync(&user_of_b);
	}
	mutex_unlock(&lock_a);
	return 0;
}

static int keep_a(void)
{
	keeper = current;
	return mutex_lock_killable(&lock_a);
}

static int keep_all(void)
{
	return keep_a() ?: down_write_killable(&table_sem) ?: rt_mutex_lock_killable(&lock_rt);
}

static int oops_with_all(void *unused)
{
	lockdep_off();
	BUG_ON(!keep_all());
	return 0;
}

/* In a thread of its own, since a writer that died would keep the module from unloading. */
static int keep_all_and_oops(void)
{
	struct task_struct *task = kthread_create(oops_with_all, NULL, "oopser");

	if (IS_ERR(task))
		return PTR_ERR(task);
	get_task_struct(task);
	wake_up_process(task);
	while (READ_ONCE(task->__state) != TASK_DEAD)
		schedule_timeout_uninterruptible(1);
	put_task_struct(task);
	return 0;
}

static int use_rt(void)
{
	int err = rt_mutex_lock_killable(&lock_rt);

	if (!err)
		rt_mutex_unlock(&lock_rt);
	return err;
}

/* Sleeps as nanosleep() does. */
static int doze(void *unused)
{
	for (;;) {
		set_current_state(TASK_INTERRUPTIBLE | TASK_FREEZABLE);
		if (kthread_should_stop())
			break;
		schedule();
	}
	__set_current_state(TASK_RUNNING);
	return 0;
}

/* Starts tasks until one has the address that the keeper had. That one stays, in state D. */
static int find_heir(void)
{
	static struct task_struct *others[HEIR_ATTEMPTS];
	unsigned int count = 0;

	/* A task is freed a grace period after it was reaped, and its stack after another. */
	rcu_barrier();
	rcu_barrier();
	while (!heir && count < ARRAY_SIZE(others)) {
		struct task_struct *task = kthread_create(doze, NULL, "heir");

		if (IS_ERR(task))
			break;
		if (task == keeper)
			heir = task;
		else
			others[count++] = task;
	}
	while (count)
		kthread_stop(others[--count]);
	return heir ? 0 : -ESRCH;
}

static int let_heir_doze(void)
{
	if (!heir)
		return -ESRCH;
	wake_up_process(heir);
	while (!(READ_ONCE(heir->__state) & TASK_FREEZABLE))
		schedule_timeout_uninterruptible(1);
	return 0;
}

static int use_a(void)
{
	int err = mutex_lock_killable(&lock_a);

	if (!err)
		mutex_unlock(&lock_a);
	return err;
}

static int keep_read(void)
{
	return down_read_killable(&table_sem);
}

static int drop_read(void)
{
	up_read_non_owner(&table_sem);
	return 0;
}

static int use_write(void)
{
	int err = down_write_killable(&table_sem);

	if (!err)
		up_write(&table_sem);
	return err;
}

/* As an exec that is stuck halfway does, this holds the lock that /proc/PID/stack needs. */
static int stall_exec(void)
{
	int err;

	down_write(&current->signal->exec_update_lock);
	err = wait_event_killable(queue, false);
	up_write(&current->signal->exec_update_lock);
	return err;
}

static const struct action {
	const char *name;
	int (*run)(void);
} actions[] = {
	{ "a_then_b", a_then_b },
	{ "b_then_a", b_then_a },
	{ "a_then_cancel", a_then_cancel },
	{ "keep_a", keep_a },
	{ "use_a", use_a },
	{ "keep_all", keep_all },
	{ "keep_all_and_oops", keep_all_and_oops },
	{ "use_rt", use_rt },
	{ "find_heir", find_heir },
	{ "let_heir_doze", let_heir_doze },
	{ "keep_read", keep_read },
	{ "drop_read", drop_read },
	{ "use_write", use_write },
	{ "stall_exec", stall_exec },
};

static ssize_t action_write(struct file *file, const char __user *buf, size_t size, loff_t *pos)
{
	const struct action *action = file->private_data;
	int err;

	/* They deadlock, and return with locks held, on purpose. */
	lockdep_off();
	err = action->run();
	lockdep_on();
	return err ?: size;
}

static const struct file_operations action_fops = {
	.owner = THIS_MODULE,
	.open = simple_open,
	.write = action_write,
};

static int __init threads_init(void)
{
	size_t i;

	dir = debugfs_create_dir(KBUILD_MODNAME, NULL);
	for (i = 0; i < ARRAY_SIZE(actions); i++)
		debugfs_create_file(actions[i].name, 0200, dir, (void *)&actions[i], &action_fops);
	return 0;
}

static void __exit threads_exit(void)
{
	debugfs_remove(dir);
	if (heir)
		kthread_stop(heir);
}

module_init(threads_init);
module_exit(threads_exit);
MODULE_DESCRIPTION("Deadlocks and abandoned locks for the tests of tracechan");
MODULE_LICENSE("GPL");
