/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
/* Chunks: a file is a sequence of them. A reader skips types it does not know. */
#ifndef _UAPI_LINUX_TRACECHAN_IMAGE_CHUNKS_H
#define _UAPI_LINUX_TRACECHAN_IMAGE_CHUNKS_H

#include <linux/types.h>

#define TCHAN_CHUNK_SYNC	0x4e484354	/* "TCHN" */
#define TCHAN_CHUNK_ALIGN	8

enum tchan_chunk_type {
	TCHAN_CHUNK_START	= 1,	/* no body; id is the format version */
	TCHAN_CHUNK_END		= 2,	/* no body; a file without it was cut off */
	TCHAN_CHUNK_RUN		= 3,	/* struct tchan_run; a later one updates it */
	TCHAN_CHUNK_CHANNEL	= 4,	/* struct tchan_channel_def; id is the channel's */
	TCHAN_CHUNK_SITE	= 5,	/* struct tchan_site_def; id is the site's */
	TCHAN_CHUNK_BLOCK	= 6,	/* struct tchan_block_start; id is the channel's */
	TCHAN_CHUNK_MORE	= 7,	/* struct tchan_block_more; id is the channel's */
	TCHAN_CHUNK_TOTAL	= 8,	/* struct tchan_ring_total; id is the channel's */
	TCHAN_CHUNK_WATERMARK	= 9,	/* __u64 ns: no later chunk holds an earlier record */
	TCHAN_CHUNK_DAMAGE	= 10,	/* struct tchan_damage */
	TCHAN_CHUNK_OBJECT	= 11,	/* struct tchan_object_def; id is not 0 */
	TCHAN_CHUNK_FRAME	= 12,	/* struct tchan_frame_def; id is like a stack's */
	TCHAN_CHUNK_STACK	= 13,	/* __u32 frame ids, innermost first, up to any 0 */
	TCHAN_CHUNK_BANK	= 14,	/* struct tchan_bank_header; only in reserved RAM */
	TCHAN_CHUNK_LOCK	= 15,	/* struct tchan_lock_def; id is what waits call it */
	TCHAN_CHUNK_WAIT	= 16,	/* struct tchan_wait_def */
	TCHAN_CHUNK_CLOCK	= 17,	/* struct tchan_clock_def; id rises in a run */
	TCHAN_CHUNK_KERNEL	= 18,	/* struct tchan_kernel_def */
	TCHAN_CHUNK_MODULE	= 19,	/* struct tchan_module_def */
	TCHAN_CHUNK_SNAPSHOT	= 20,	/* struct tchan_snapshot */
	TCHAN_CHUNK_TASK	= 21,	/* struct tchan_task_def */
	TCHAN_CHUNK_REFUGE	= 22,	/* struct tchan_refuge_def; only in reserved RAM */
	TCHAN_CHUNK_SIGNPOST	= 23,	/* struct tchan_signpost; only in a kernel's memory */
	TCHAN_CHUNK_BLOCKER	= 24,	/* struct tchan_blocker_def */
	TCHAN_CHUNK_REGISTERS	= 25,	/* struct tchan_registers_def */
};

/**
 * struct tchan_chunk - the header of a chunk
 * @sync: TCHAN_CHUNK_SYNC, by which a reader finds its place after damage
 * @check: covers everything after itself, up to @size
 * @type: enum tchan_chunk_type
 * @size: of header, body and zero padding; a multiple of TCHAN_CHUNK_ALIGN
 * @id: depends on @type; 0 where that names none
 */
struct tchan_chunk {
	__u32 sync;
	__u32 check;
	__u16 type;
	__u16 size;
	__u32 id;
};

#endif /* _UAPI_LINUX_TRACECHAN_IMAGE_CHUNKS_H */
