/* SPDX-License-Identifier: GPL-2.0 */
/* What a lock is called in an image. Any context, with preemption off. */
#ifndef _TCHAN_LOCK_NAME_H
#define _TCHAN_LOCK_NAME_H

#include <linux/types.h>
#include <uapi/linux/tracechan_image.h>

/*
 * Fills all TCHAN_LOCK_NAME_SIZE bytes of @name. Returns true if that tells of which inode, process
 * or file system the lock is a part, since another one may later have the same address. A static
 * lock is named by its symbol. Any other gets '#' and its %p, or its id where %pK would be hidden.
 */
bool tchan_lock_name(const void *lock, enum tchan_lock_kind kind, char *name);

/* Tells apart static locks of one name, without giving the address away. Never 0. */
u32 tchan_lock_id(const void *lock);

int tchan_lock_name_init(void);

#endif /* _TCHAN_LOCK_NAME_H */
