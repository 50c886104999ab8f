// SPDX-License-Identifier: GPL-2.0
#include "base/defer.h"
#include "ring_alarm.h"

BLOCKING_NOTIFIER_HEAD(tchan_alarm_notifier);

static void notify(struct work_struct *work)
{
	blocking_notifier_call_chain(&tchan_alarm_notifier, 0, NULL);
}

static TCHAN_DEFERRAL(notification, notify);

void tchan_alarm_set(struct tchan_percpu *pcpu, u64 sequence)
{
	if (!pcpu->ring)
		return;
	sequence += pcpu->ring->nr_blocks / 4;
	/* An idle stream must not keep taking the writer's cache line. */
	if (sequence < READ_ONCE(pcpu->alarm))
		WRITE_ONCE(pcpu->alarm, sequence);
}

void tchan_alarm_raise(struct tchan_percpu *pcpu)
{
	const u64 alarm = READ_ONCE(pcpu->alarm);

	WRITE_ONCE(pcpu->alarm, TCHAN_NO_ALARM);
	if (!tchan_defer(&notification))
		WRITE_ONCE(pcpu->alarm, alarm);
}

void tchan_alarm_exit(void)
{
	tchan_defer_cancel(&notification);
}
