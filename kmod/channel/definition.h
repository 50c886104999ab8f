/* SPDX-License-Identifier: GPL-2.0 */
/* A channel's name and groups: checked, and copied out of the driver. */
#ifndef _TCHAN_DEFINITION_H
#define _TCHAN_DEFINITION_H

#include "core.h"

/* Logs what is wrong, if anything. */
bool tchan_definition_valid(const struct tchan_channel *chan);

/* Sets @core's definition, name and groups. */
int tchan_definition_create(struct tchan_core *core, const struct tchan_channel *chan);

/* @groups has TCHAN_MAX_GROUPS names, and NULL for a bit that has no group. */
bool tchan_definition_same_groups(const struct tchan_core *core, const char *const *groups);

#endif /* _TCHAN_DEFINITION_H */
