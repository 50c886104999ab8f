/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the kernel's own functions in a stack mean. Only the frames that were recorded count, and
 * not the inlined ones, so that no finding depends on debug files.
 */
#ifndef TRACECTL_EXPLAIN_PLUMBING_H
#define TRACECTL_EXPLAIN_PLUMBING_H

#include "symbols/frames.h"

/* What the innermost frames of a stack show that it waits for. */
enum awaited {
	AWAITS_NOTHING_KNOWN,
	AWAITS_WORK,		/* it is an idle CPU */
	AWAITS_SPINLOCK,
	AWAITS_CPU,		/* another CPU has to answer */
	AWAITS_LOCK,		/* one that sleeps */
	AWAITS_TASKS,		/* others have to finish, as for a flush or a grace period */
	AWAITS_IO,		/* of a disk, a server or a daemon */
};

enum awaited plumbing_awaited(const struct frames *frames);

/* Whether the stack starts inside an allocator, as it takes memory from its lists. */
bool plumbing_is_allocating(const struct frames *frames);

/* Whether @frame only runs what others have given it, as a workqueue or a timer does. */
bool plumbing_is_dispatcher(const struct frame *frame);

/*
 * Returns the index of the first frame from @index on that is neither inlined, nor unknown, nor a
 * helper that merely acts for its caller, as memcpy() does. That is @frames->count if none is left.
 */
size_t plumbing_skip(const struct frames *frames, size_t index);

#endif /* TRACECTL_EXPLAIN_PLUMBING_H */
