/* SPDX-License-Identifier: GPL-2.0 */
/*
 * While the dictionary has no room for a call site, its records are stored as text, under
 * one site that stands in for them all. They keep their level, groups and stack.
 */
#ifndef _TCHAN_STAND_IN_H
#define _TCHAN_STAND_IN_H

#include "ring/slot.h"
#include "site.h"

/*
 * Changes @record, which is that of @call, to one that stands in for it. Its payload then lies in
 * the scratch buffer @room. Any context, with preemption off.
 */
void tchan_stand_in_make(const struct tchan_call *call, void *room,
			 struct tchan_late_record *record);

/* Before any other site is interned. */
int tchan_stand_in_init(void);

#endif /* _TCHAN_STAND_IN_H */
