/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Others who may use a range of reserved RAM: the firmware, ramoops and ftrace. They need
 * not claim their range in /proc/iomem, and ramoops may be loaded after us. May sleep.
 */
#ifndef _TCHAN_REGION_USERS_H
#define _TCHAN_REGION_USERS_H

#include <linux/types.h>

/* The next two return a phrase that names the other user, or NULL if there is none. */

/* Looks at the parameters of the others. @name is that of our reservation, and may be empty. */
const char *tchan_region_other_user(u64 address, u64 size, const char *name);

/* Looks for another's log in the mapped range. */
const char *tchan_region_other_log(const void *base, u64 size);

/* Whether the range overlaps ROM, or memory that the firmware keeps for itself. */
bool tchan_region_is_firmware(u64 address, u64 size);

#endif /* _TCHAN_REGION_USERS_H */
