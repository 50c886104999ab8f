/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The slow way to store a record: into its ring, into the refuge, and past the triggers.
 * Any context, with preemption off.
 */
#ifndef _TCHAN_STORE_H
#define _TCHAN_STORE_H

#include "ring/slot.h"
#include "site.h"

void tchan_call_store(const struct tchan_channel *chan, struct tchan_core *core,
		      const struct tchan_call *call);

/*
 * The same for a @record that is complete, and that no freeze is to refuse. Unless @watched_site
 * is NULL, the triggers see it as a call of that site.
 */
void tchan_late_store(struct tchan_core *core, struct tchan_site *watched_site,
		      enum tchan_level level, const struct tchan_late_record *record);

#endif /* _TCHAN_STORE_H */
