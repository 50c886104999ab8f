/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Others that keep a log in reserved RAM. They need not claim their range in
 * /proc/iomem, and ramoops may be loaded after us. Both return NULL, or a phrase.
 */
#ifndef _TCHAN_REGION_USERS_H
#define _TCHAN_REGION_USERS_H

#include <linux/types.h>

/* Whether parameters give the range, or the reservation @name, to another. @name may be empty. */
const char *tchan_region_other_user(u64 address, u64 size, const char *name);

/* Whether the mapped range holds another's log. */
const char *tchan_region_other_log(const void *base, u64 size);

#endif /* _TCHAN_REGION_USERS_H */
