/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
/* Records, which fill the blocks. */
#ifndef _UAPI_LINUX_TRACECHAN_IMAGE_RECORDS_H
#define _UAPI_LINUX_TRACECHAN_IMAGE_RECORDS_H

#include "basics.h"

/*
 * A record is a head and a payload. Heads have three forms:
 *
 *	short, 4 bytes	words:4  0:1  id:12  ns:15
 *	full, 8 bytes	words:4  1:1  id:20  actor:6  ns:33
 *	long, 12 bytes	a full head whose words are TCHAN_HEAD_LONG, and then
 *			words:10  stack:1  0:1  upper bits of ns:20
 *
 * The lowest bits are given first. words is the size of the payload in units of 4 bytes. ns
 * counts from the latest full or long record in the block, or else from its anchor. A short
 * record has the actor of that same record.
 */
#define TCHAN_HEAD_WORDS		0xf
#define TCHAN_HEAD_LONG			0xf
#define TCHAN_HEAD_FULL			0x10
#define TCHAN_HEAD_ID_SHIFT		5

#define TCHAN_SHORT_IDS			0x1000
#define TCHAN_SHORT_NS_SHIFT		17

#define TCHAN_FULL_IDS			0x100000
#define TCHAN_FULL_ACTOR_SHIFT		25
#define TCHAN_FULL_NS_SHIFT		31

#define TCHAN_LONG_WORDS		0x3ff
#define TCHAN_LONG_STACK		0x400	/* the payload's last word is the id of a stack */
#define TCHAN_LONG_NS_SHIFT		12

#define TCHAN_MAX_ACTORS		64

enum tchan_context {
	TCHAN_CONTEXT_TASK,
	TCHAN_CONTEXT_SOFTIRQ,
	TCHAN_CONTEXT_HARDIRQ,
	TCHAN_CONTEXT_NMI,
};

/*
 * Ids below TCHAN_ID_FIRST_SITE are notes, which set state for the records after them in the
 * block, and are not counted. A note has a short head. A reader skips those it does not know.
 *
 * Anchor: the payload is a __u64 of CLOCK_MONOTONIC ns. Each block starts with one.
 *
 * Actor: the id is TCHAN_ID_ACTOR + enum tchan_context, and the payload is a struct
 * tchan_actor_note. A block's actors are numbered from 0, in the order of their notes.
 */
#define TCHAN_ID_ANCHOR		1
#define TCHAN_ID_ACTOR		4
#define TCHAN_ID_FIRST_SITE	16

/* An empty record in place of one whose site did not fit, in a run without a stand-in site. */
#define TCHAN_ID_UNDEFINED	0xfffff

/**
 * struct tchan_actor_note - the task that writes, or that an interrupt which writes has stopped
 * @pid: its thread id
 * @process: its process id
 * @comm: its name, which ends at the first NUL, if it has one
 */
struct tchan_actor_note {
	__u32 pid;
	__u32 process;
	char comm[TCHAN_COMM_SIZE];
};

/**
 * struct tchan_record_1 - the head of a record or a note in a block of format 1
 * @value: of a record, ticks; of an anchor, a scale; of an actor, the thread id
 * @head: words and stack as in the last word of a long head, and above them the id
 *
 * A record's time is the latest anchor's + (ticks * scale >> TCHAN_1_SCALE_SHIFT). Its actor
 * is that of the latest note, whose payload is only the name.
 */
struct tchan_record_1 {
	__u32 value;
	__u32 head;
};

#define TCHAN_1_ID_SHIFT	12
#define TCHAN_1_SCALE_SHIFT	24

#endif /* _UAPI_LINUX_TRACECHAN_IMAGE_RECORDS_H */
