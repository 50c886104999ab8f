/* SPDX-License-Identifier: GPL-2.0 */
/* Copying the live run, as the lead-up to an incident. */
#ifndef _TCHAN_LEAD_UP_H
#define _TCHAN_LEAD_UP_H

#include "memory/saved.h"
#include "excerpt.h"

/* Held from the start of a copy until the archive has it, so that no other takes the same room. */
extern struct mutex tchan_lead_up_lock;

/*
 * Finds room, and copies the frozen rings there, or else uses up @excerpt. What is in reserved RAM
 * goes to a bank if one can be had. @run is what the copy is to say of itself.
 *
 * Returns the copy, or an error for tchan_lead_up_obstacle(). After -ENOBUFS it is not to be kept.
 */
struct tchan_saved_run *tchan_lead_up_copy(enum tchan_gravity gravity, const struct tchan_run *run,
					   struct tchan_excerpt *excerpt);

const char *tchan_lead_up_obstacle(int err);

#endif /* _TCHAN_LEAD_UP_H */
