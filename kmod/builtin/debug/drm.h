/* SPDX-License-Identifier: GPL-2.0 */
/* Hooks drm's debug functions while drm is loaded and a choice may want one of their callers. */
#ifndef _TCHAN_DRM_H
#define _TCHAN_DRM_H

#include "settings/choice.h"
#include "owner.h"

/* All need tchan_choices_lock. */

/* Finds out whether a new owner is drm, or uses it. drm's own owner must have been added. */
void tchan_drm_examine(struct tchan_owner *owner);

/* Each user of drm has one candidate that stands for all its sites, and one for each known site. */
int tchan_drm_walk(tchan_candidate_fn visit, void *data);

/* Marks the outlets that the choices may need as chosen. Returns whether they may want any site. */
bool tchan_drm_prepare(void);

/* Acts on the choices, given what the above has returned. */
void tchan_drm_switch(bool wanted);

/* For an owner whose code can no longer run. */
void tchan_drm_forget(const struct tchan_owner *owner);

#endif /* _TCHAN_DRM_H */
