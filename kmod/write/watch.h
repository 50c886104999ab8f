/* SPDX-License-Identifier: GPL-2.0 */
/* Holding records up to the triggers. Any context, with preemption off throughout. */
#ifndef _TCHAN_WATCH_H
#define _TCHAN_WATCH_H

#include "ring/ring.h"
#include "settings/trigger.h"
#include "site.h"

unsigned long tchan_watch_closely(const struct tchan_core *core, const struct tchan_call *call,
				  const struct tchan_origin *origin, unsigned long traits);

/*
 * Returns the traits of the triggers that @call is to fire. It is asked before the record is
 * stored, so that the record can be urgent. @origin is NULL for a record of the current task.
 * If it returns any, the rings are held until tchan_watch_fire().
 */
static inline unsigned long tchan_watch(const struct tchan_core *core,
					const struct tchan_call *call,
					const struct tchan_origin *origin)
{
	const unsigned long traits = tchan_triggers_of(core) & READ_ONCE(call->site->traits);

	return likely(!traits) ? 0 : tchan_watch_closely(core, call, origin, traits);
}

/* Does what the triggers with these @traits are for, once the record has been stored. */
void tchan_watch_fire(unsigned long traits, const struct tchan_core *core,
		      const struct tchan_call *call, const struct tchan_receipt *receipt);

#endif /* _TCHAN_WATCH_H */
