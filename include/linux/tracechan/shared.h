/* SPDX-License-Identifier: GPL-2.0 */
/* How a driver's data is shared with the recorder. Not for drivers to use. */
#ifndef _LINUX_TRACECHAN_SHARED_H
#define _LINUX_TRACECHAN_SHARED_H

#include <linux/compiler.h>

/*
 * A module from outside the kernel's tree cannot have a table of its own in struct module. So as
 * a module loads, the recorder finds its sites and channels by searching its data for marks. A
 * mark is a word that holds its own address plus one of these numbers, so no copy passes for one.
 */
#define __TCHAN_SITE_MARK	0x5d1c8e47a3b6f029UL
#define __TCHAN_CHANNEL_MARK	0x36e9b1d40c7a5f83UL

#define __TCHAN_MARK(variable, number)	((unsigned long)&(variable) + (number))

/*
 * A load that is not hoisted out of a loop. Unlike READ_ONCE(), it can be the
 * operand of a test, which saves an instruction at each site. Tearing is harmless.
 */
#define __tchan_load(member) ({			\
	asm volatile("" : "+m"(member));	\
	/* Races with a change of a setting. */	\
	data_race(member);			\
})

#endif /* _LINUX_TRACECHAN_SHARED_H */
