/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The shadow is a copy of the reserved RAM in ordinary memory. It exists only while the machine
 * hibernates, since the kernel's image leaves out RAM that the kernel does not manage.
 */
#ifndef _TCHAN_SHADOW_H
#define _TCHAN_SHADOW_H

#include <linux/types.h>

/* Finds memory for it. The live run's tables always get some, and the rest gets what there is. */
void tchan_shadow_create(void);

/* These two run while no other code does, and nothing writes to the reserved RAM. */
void tchan_shadow_save(void);

/* Returns false if the live run's pages were lost. They are then all zero. */
bool tchan_shadow_restore(void);

/* Frees it, if there is one. First it tells of what was lost, and keeps any crash that it found. */
void tchan_shadow_finish(void);

#endif /* _TCHAN_SHADOW_H */
