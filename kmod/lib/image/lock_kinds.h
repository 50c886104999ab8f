/* SPDX-License-Identifier: GPL-2.0 */
/* The names of enum tchan_lock_kind, which are also the groups of the channel "locks". */
#ifndef _TCHAN_LIB_LOCK_KINDS_H
#define _TCHAN_LIB_LOCK_KINDS_H

#include "lib/text/platform.h"

/* The initializer of an array of strings. */
#define TCHAN_LOCK_KIND_NAMES {				\
	[TCHAN_LOCK_MUTEX] = "mutex",			\
	[TCHAN_LOCK_RWSEM] = "rwsem",			\
	[TCHAN_LOCK_RTMUTEX] = "rtmutex",		\
	[TCHAN_LOCK_SPINLOCK] = "spinlock",		\
	[TCHAN_LOCK_RWLOCK] = "rwlock",			\
	[TCHAN_LOCK_SEMAPHORE] = "semaphore",		\
	[TCHAN_LOCK_PERCPU_RWSEM] = "percpu_rwsem",	\
}

#endif /* _TCHAN_LIB_LOCK_KINDS_H */
