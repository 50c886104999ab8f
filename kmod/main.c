// SPDX-License-Identifier: GPL-2.0
/*
 * The module always loads, since every driver that uses it would fail with it. A part that
 * cannot start is left out. If the rest needs that part, nothing is recorded at all, and
 * the drivers' calls only echo.
 */
#include <linux/module.h>
#include <uapi/linux/tracechan_version.h>

#include "base/clock.h"
#include "base/klog.h"
#include "base/scratch.h"
#include "base/trouble.h"
#include "builtin/debug/debug.h"
#include "builtin/events/events.h"
#include "builtin/exceptions.h"
#include "builtin/hangs/hangs.h"
#include "builtin/kmsg/kmsg.h"
#include "builtin/locks/locks.h"
#include "builtin/messages.h"
#include "builtin/modules.h"
#include "builtin/sched/sched.h"
#include "channel/pin.h"
#include "driver/drivers.h"
#include "driver/limit.h"
#include "history/firing.h"
#include "history/incident.h"
#include "history/reclaim.h"
#include "iface/debugfs.h"
#include "iface/netlink.h"
#include "iface/sysfs.h"
#include "lifecycle/register.h"
#include "memory/archive.h"
#include "memory/offsets.h"
#include "memory/pool.h"
#include "memory/run.h"
#include "memory/tables.h"
#include "ram/page_list.h"
#include "ram/region.h"
#include "ring/ring_alarm.h"
#include "settings/choose.h"
#include "settings/enable.h"
#include "settings/trigger_list.h"
#include "stack/object.h"
#include "stack/stack.h"
#include "task/lock_name.h"
#include "task/roll_call.h"
#include "task/stored_snapshot.h"
#include "write/echo.h"
#include "write/stand_in.h"
#include "crash.h"
#include "heartbeat.h"
#include "hibernation.h"
#include "signpost.h"

static struct tchan_builtin *const builtins[] = {
	/* This one is first, so that it is the last to lack room. */
	&tchan_exceptions_builtin,
	&tchan_kmsg_builtin,
	&tchan_messages_builtin,
	&tchan_modules_builtin,
	&tchan_locks_builtin,
	&tchan_sched_builtin,
};

static int add_settings(void)
{
	unsigned int i;

	tchan_recorder_setting_add(&tchan_frozen_setting);
	tchan_recorder_setting_add(&tchan_on_oops_setting);
	tchan_recorder_setting_add(&tchan_echo_window_setting);
	for (i = 0; i < ARRAY_SIZE(builtins); i++)
		tchan_builtin_declare(builtins[i]);
	return 0;
}

static int start_builtins(void)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(builtins); i++)
		tchan_builtin_start(builtins[i]);
	return 0;
}

static void stop_builtins(void)
{
	unsigned int i = ARRAY_SIZE(builtins);

	while (i--)
		tchan_builtin_stop(builtins[i]);
}

#define PART(name, ...)	{ #name, tchan_##name##_init, tchan_##name##_exit, __VA_ARGS__ }

/* Started in this order, and stopped in reverse. Each needs only those before it. */
static const struct part {
	const char *name;
	int (*init)(void);
	void (*exit)(void);
	bool needed;	/* the parts after it cannot work without it */
} parts[] = {
	PART(scratch),
	{ .exit = tchan_echo_exit },
	PART(region),
	PART(archive),
	PART(run),
	PART(page_list, .needed = true),
	PART(pool, .needed = true),
	PART(pin, .needed = true),
	PART(tables, .needed = true),
	PART(signpost),
	{ .init = tchan_stand_in_init },
	PART(offsets, .needed = true),
	PART(clock, .needed = true),
	PART(object),
	PART(stack),
	PART(roll_call),
	{ .init = tchan_lock_name_init },
	PART(stored_snapshot),
	{ .init = add_settings },
	PART(enable),
	{ .exit = tchan_choices_exit },
	PART(sysfs),
	PART(debugfs),
	{ .exit = tchan_alarm_exit },
	PART(channel, .needed = true),
	PART(reclaim),
	PART(incident),
	{ .exit = tchan_firings_exit },
	PART(limits),
	PART(drivers),
	PART(klog),
	{ .init = start_builtins, .exit = stop_builtins },
	PART(events),
	PART(debug),
	PART(hangs),
	PART(hibernation),
	PART(crash),
	PART(heartbeat),
	{ .exit = tchan_triggers_exit },
	PART(netlink),
};

static bool started[ARRAY_SIZE(parts)];

static int __init tracechan_init(void)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(parts); i++) {
		const int err = parts[i].init ? parts[i].init() : 0;

		started[i] = !err;
		if (!err)
			continue;
		tchan_trouble("cannot start the part \"%s\" (%pe)%s", parts[i].name, ERR_PTR(err),
			      parts[i].needed ? ", so nothing is recorded" : "");
		if (parts[i].needed) {
			/* Without the hooks, any ending would pass for an unexplained reset. */
			tchan_run_end(TCHAN_ENDING_UNLOAD, NULL);
			break;
		}
	}
	return 0;
}

static void __exit tracechan_exit(void)
{
	unsigned int i = ARRAY_SIZE(parts);

	while (i--)
		if (started[i] && parts[i].exit)
			parts[i].exit();
}

module_init(tracechan_init);
module_exit(tracechan_exit);
MODULE_DESCRIPTION("Always-on flight recorder for kernel code");
MODULE_LICENSE("GPL");
MODULE_VERSION(TCHAN_VERSION);
