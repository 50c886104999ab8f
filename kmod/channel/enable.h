/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _TCHAN_ENABLE_H
#define _TCHAN_ENABLE_H

#include <linux/tracechan.h>

/* Applies the entries of enable= for a channel, in order. Under tchan_channels_lock. */
void tchan_enable_apply(const char *name, const char *const *groups, u64 *mask,
			enum tchan_level *level);

/*
 * The first entry from @offset on that no channel has matched. Returns the offset after it,
 * or 0 if there is none. The strings last while the caller holds tchan_channels_lock.
 */
size_t tchan_enable_next_waiting(size_t offset, const char **pattern, const char **value);

#endif /* _TCHAN_ENABLE_H */
