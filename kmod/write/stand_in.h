/* SPDX-License-Identifier: GPL-2.0 */
/*
 * While the dictionary has no room for a call site, its records are stored as text, under
 * one site that stands in for them all. They keep their level, groups and stack.
 */
#ifndef _TCHAN_STAND_IN_H
#define _TCHAN_STAND_IN_H

#include "ring/ring.h"
#include "site.h"

/* @stack is for a site that has none of its own. Any context, with preemption off. */
void tchan_stand_in_write(struct tchan_percpu *pcpu, const struct tchan_call *call, u32 stack);

/* Before any other site is interned. */
int tchan_stand_in_init(void);

#endif /* _TCHAN_STAND_IN_H */
