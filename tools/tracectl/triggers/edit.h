/* SPDX-License-Identifier: GPL-2.0 */
/* Adds and deletes a user's own triggers, with the checks and warnings that a person needs. */
#ifndef TRACECTL_TRIGGER_EDIT_H
#define TRACECTL_TRIGGER_EDIT_H

#include "kernel/triggers.h"

/* Returns its id. If the same trigger is there already, that is the id of the old one. */
u32 trigger_add(const struct trigger *trigger);

/* Deletes none if one of @ids is unknown. */
void triggers_delete(const u32 *ids, size_t count);

#endif /* TRACECTL_TRIGGER_EDIT_H */
