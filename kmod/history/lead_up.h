/* SPDX-License-Identifier: GPL-2.0 */
/* Copying the live run, as the lead-up to an incident. */
#ifndef _TCHAN_LEAD_UP_H
#define _TCHAN_LEAD_UP_H

#include "memory/saved.h"

/*
 * Copies it to the bank at @base, which is free, as far as it is in reserved RAM. The rest,
 * or all if @base is NULL, goes to ordinary memory. @run is what the copy is to say of
 * itself. Returns the copy, or -ENOMEM, or -EBUSY if the rings stay locked.
 */
struct tchan_saved_run *tchan_lead_up_copy(void *base, const struct tchan_run *run);

#endif /* _TCHAN_LEAD_UP_H */
