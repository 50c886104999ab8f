/* SPDX-License-Identifier: GPL-2.0 */
/* The RAM that survives a reboot: found, validated and mapped. */
#ifndef _TCHAN_REGION_H
#define _TCHAN_REGION_H

#include <linux/types.h>

/**
 * struct tchan_region - the reserved RAM. It does not change once the module has loaded.
 * @base: NULL if there is none, or if it must not be touched
 * @address: physical
 * @size: in bytes
 * @fault: why this run is not recorded in it, although it was asked for; or empty
 */
struct tchan_region {
	void *base;
	u64 address;
	u64 size;
	char fault[240];
};

extern struct tchan_region tchan_region;

/* Sets the fault, and logs it. */
__printf(1, 2) void tchan_region_err(const char *format, ...);

/* Never fails: a range that must not be used only leaves a fault. */
int tchan_region_init(void);
void tchan_region_exit(void);

#endif /* _TCHAN_REGION_H */
