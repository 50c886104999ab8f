/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The tables have room for one snapshot, which a recovery finds. While tasks hang, a live snapshot
 * is stored there every few seconds. The final snapshot takes its place for good.
 */
#ifndef _TCHAN_STORED_SNAPSHOT_H
#define _TCHAN_STORED_SNAPSHOT_H

#include <linux/time64.h>
#include <linux/types.h>

/* The snapshot is renewed until it has no task that has been blocked for this long. */
#define TCHAN_LONG_BLOCKED_NS	NSEC_PER_SEC

/* Has one taken and stored soon. Only in a task. */
void tchan_stored_snapshot_request(void);

/* Calls @visit with the id of each of its stacks. May sleep. */
void tchan_stored_snapshot_stacks(void (*visit)(u32 stack, void *data), void *data);

/* Empties tchan_snapshot_area, and leaves it to the caller from now on. Any context. */
void tchan_stored_snapshot_give_way(void);

int tchan_stored_snapshot_init(void);
void tchan_stored_snapshot_exit(void);

#endif /* _TCHAN_STORED_SNAPSHOT_H */
