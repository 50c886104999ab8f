/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The sites of drm_dbg() and its kin. They have no descriptor, so each becomes known at its first
 * call: its module by where its format lies, and its function by the return address. Its file and
 * line stay unknown.
 */
#ifndef _TCHAN_DRM_SITES_H
#define _TCHAN_DRM_SITES_H

#include "settings/choice.h"
#include "owner.h"

struct tchan_drm_call {
	unsigned long caller;
	const struct device *dev;
	unsigned int category;
	struct va_format body;
};

/* Records the call if it is chosen. Between the start and the stop, in any context. */
void tchan_drm_sites_record(const struct tchan_drm_call *call);

/* The rest need tchan_choices_lock. */

/* Visits the sites that have been called. The categories in @printed go to the kernel log too. */
int tchan_drm_sites_walk(tchan_candidate_fn visit, void *data, unsigned long printed);

/* Visits their forms. */
void tchan_drm_sites_visit(tchan_site_fn visit, void *data);

/* Starts if need be, and acts on the choices. Returns 0 or -ENOMEM. */
int tchan_drm_sites_follow(void);

/* For an owner whose code can no longer run. */
void tchan_drm_sites_forget(const struct tchan_owner *owner);

/* Once no call is being recorded any more. */
void tchan_drm_sites_stop(void);

#endif /* _TCHAN_DRM_SITES_H */
