// SPDX-License-Identifier: GPL-2.0
/* What a driver can have happen after its record. Any context. */
#include <linux/bug.h>
#include <linux/panic.h>
#include <linux/ratelimit.h>

#include "history/incident.h"
#include "record.h"

void __tchan_check_failed(const struct tchan_channel *chan, const char *condition)
{
	enum tchan_on_check action = TCHAN_CHECK_RECORD;
	const struct tchan_core *core;

	preempt_disable_notrace();
	core = tchan_core_of(chan);
	/* A channel that is off may still have let the call through, to echo it. */
	if (core && tchan_own_setting(core, TCHAN_SETTING_LEVEL) >= TCHAN_ERR)
		action = tchan_own_setting(core, TCHAN_SETTING_ON_CHECK);
	if (action == TCHAN_CHECK_FREEZE)
		tchan_incident_freeze(TCHAN_FROZEN_CHECK);
	preempt_enable_notrace();

	if (action == TCHAN_CHECK_WARN && !(chan->flags & TCHAN_NO_ECHO))
		WARN_RATELIMIT(true, "%s: check failed: %s\n", chan->name, condition);
	if (action == TCHAN_CHECK_PANIC)
		panic("%s: check failed: %s", chan->name, condition);
}
EXPORT_SYMBOL_GPL(__tchan_check_failed);

void __tchan_freeze(const struct tchan_channel *chan)
{
	const struct tchan_core *core;

	preempt_disable_notrace();
	core = tchan_core_of(chan);
	if (core && tchan_own_setting(core, TCHAN_SETTING_LEVEL) >= TCHAN_ERR)
		tchan_incident_freeze(TCHAN_FROZEN_DRIVER);
	preempt_enable_notrace();
}
EXPORT_SYMBOL_GPL(__tchan_freeze);
