/* SPDX-License-Identifier: GPL-2.0 */
/* Finds a trigger's mistyped condition before the rare failure that it would miss. */
#ifndef _TCHAN_UNMET_H
#define _TCHAN_UNMET_H

#include "settings/trigger.h"

/*
 * Returns the first condition of @trigger for which no site has a value of that name and kind, or
 * NULL. The sites of all channels count, since it is not always known which channel a call has.
 * Under tchan_choices_lock.
 */
const char *tchan_unmet_condition(const struct tchan_trigger *trigger);

#endif /* _TCHAN_UNMET_H */
