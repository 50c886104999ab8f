// SPDX-License-Identifier: GPL-2.0
#include "base/defer.h"
#include "ring_alarm.h"

BLOCKING_NOTIFIER_HEAD(tchan_alarm_notifier);

static void notify(struct work_struct *work)
{
	blocking_notifier_call_chain(&tchan_alarm_notifier, 0, NULL);
}

static TCHAN_DEFERRAL(notification, notify);

void tchan_alarm_set(u64 *alarm, u64 sequence)
{
	/* An idle stream must not keep taking the writer's cache line. */
	if (sequence < READ_ONCE(*alarm))
		WRITE_ONCE(*alarm, sequence);
}

void tchan_alarm_raise(u64 *alarm)
{
	const u64 sequence = READ_ONCE(*alarm);

	WRITE_ONCE(*alarm, TCHAN_NO_ALARM);
	if (!tchan_defer(&notification))
		WRITE_ONCE(*alarm, sequence);
}

void tchan_alarm_exit(void)
{
	tchan_defer_cancel(&notification);
}
