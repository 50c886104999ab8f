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

/* Whether one memmap= on the kernel's command line reserves all of the range. */
bool tchan_region_is_reserved_at_boot(u64 address, u64 size);

enum tchan_firmware_view {
	TCHAN_FIRMWARE_RAM,	/* it gave all of the range to the kernel */
	TCHAN_FIRMWARE_KEEPS,	/* some of it is ROM, or the firmware's own */
	TCHAN_FIRMWARE_HOLE,	/* some of it is not memory */
	TCHAN_FIRMWARE_UNKNOWN,	/* the firmware's map is not to be had */
};

enum tchan_firmware_view tchan_region_firmware_view(u64 address, u64 size);

#endif /* _TCHAN_REGION_USERS_H */
