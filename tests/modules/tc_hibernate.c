// SPDX-License-Identifier: GPL-2.0
/*
 * A driver that logs all through a hibernation: from a timer, and on both sides of the snapshot,
 * where only one CPU runs. Its records on the channel "sleeper" are numbered from 1.
 */
#include <linux/reboot.h>
#include <linux/sizes.h>
#include <linux/timer.h>
#include <linux/tracechan.h>
#include <trace/events/power.h>

#include "command.h"

static TCHAN_DEFINE(sleeper, "sleeper", .size = SZ_128K);

static atomic_t written;
static bool ticking, doomed, snapshot_fails;
static struct dentry *dir;

static void write_next(struct timer_list *timer)
{
	tchan_info(&sleeper, 0, "%d tick", atomic_inc_return(&written));
	if (READ_ONCE(ticking))
		mod_timer(timer, jiffies + HZ / 20);
}

static DEFINE_TIMER(ticker, write_next);

/* A call site and a stack that are first used where the reserved RAM cannot take them. */
static noinline void say(const char *words)
{
	tchan_log_stack(&sleeper, 0, TCHAN_INFO, "%d said %s", atomic_inc_return(&written), words);
}

static void power_step(void *unused, const char *action, int value, bool start)
{
	if (strcmp(action, "machine_suspend") || value != PM_EVENT_HIBERNATE)
		return;
	if (snapshot_fails)
		panic("tc_hibernate spoils the snapshot");
	say(start ? "before the snapshot" : "after the snapshot");
}

static int powering_off(struct notifier_block *block, unsigned long event, void *unused)
{
	if (doomed) {
		say("too late");
		panic("tc_hibernate cannot power off");
	}
	return NOTIFY_DONE;
}

static struct notifier_block reboot_notifier = { .notifier_call = powering_off };

static int run_say(char *args)
{
	say(strim(args));
	return 0;
}

static int run_start(char *args)
{
	WRITE_ONCE(ticking, true);
	mod_timer(&ticker, jiffies);
	return 0;
}

/* After this, the count is final. */
static int run_stop(char *args)
{
	WRITE_ONCE(ticking, false);
	timer_delete_sync(&ticker);
	return 0;
}

/* doom 1: panics once a hibernation has written its image. */
static int run_doom(char *args)
{
	return kstrtobool(args, &doomed);
}

/* Panics at the next snapshot. */
static int run_spoil(char *args)
{
	snapshot_fails = true;
	return 0;
}

static const struct command commands[] = {
	{ "say", run_say },
	{ "start", run_start },
	{ "stop", run_stop },
	{ "doom", run_doom },
	{ "spoil", run_spoil },
	{}
};

static int __init tc_hibernate_init(void)
{
	int err = tchan_register(&sleeper);

	if (err)
		return err;
	err = register_trace_suspend_resume(power_step, NULL);
	if (err) {
		tchan_unregister(&sleeper);
		return err;
	}
	register_reboot_notifier(&reboot_notifier);
	dir = command_dir_create(commands);
	debugfs_create_atomic_t("written", 0400, dir, &written);
	return 0;
}
module_init(tc_hibernate_init);

static void __exit tc_hibernate_exit(void)
{
	debugfs_remove(dir);
	run_stop(NULL);
	unregister_reboot_notifier(&reboot_notifier);
	unregister_trace_suspend_resume(power_step, NULL);
	tracepoint_synchronize_unregister();
	tchan_unregister(&sleeper);
}
module_exit(tc_hibernate_exit);

MODULE_DESCRIPTION("tracechan test: logs through a hibernation");
MODULE_LICENSE("GPL");
