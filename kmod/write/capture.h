/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _TCHAN_CAPTURE_H
#define _TCHAN_CAPTURE_H

#include <linux/tracechan.h>

/* The bytes of all blobs in one record. */
#define TCHAN_BLOB_ROOM		2048

/* Each argument takes at most a word besides; overshooting copies and a stack id, two more. */
#define TCHAN_CAPTURE_SIZE	(TCHAN_BLOB_ROOM + (__TCHAN_MAX_COUNT + 2) * sizeof(u64))

/* One of this CPU's buffers, or NULL; and giving it back. Preemption is off in between. */
void *tchan_capture_get(void);
void tchan_capture_put(void);

/* Takes back this CPU's buffers from calls that have oopsed, and will never return. */
void tchan_capture_abandon(void);

int tchan_capture_init(void);
void tchan_capture_exit(void);

#endif /* _TCHAN_CAPTURE_H */
