/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
/* The tracechan generic netlink family: see Documentation/netlink/tracechan.yaml. */
#ifndef _UAPI_LINUX_TRACECHAN_NETLINK_H
#define _UAPI_LINUX_TRACECHAN_NETLINK_H

#define TCHAN_FAMILY_NAME	"tracechan"
#define TCHAN_FAMILY_VERSION	1
#define TCHAN_MCGRP_INCIDENTS	"incidents"

/* The longest mask, level or size, and the longest mark, without the NUL. */
#define TCHAN_SETTING_MAX	4095
#define TCHAN_MARK_MAX		2000
#define TCHAN_MAX_PATTERNS	256
#define TCHAN_SAVED_AS_MAX	511
#define TCHAN_MAX_RULES		512
#define TCHAN_MAX_CHOICES	512
/* The longest criterion of a choice, and the longest filter, without the NUL. */
#define TCHAN_CRITERION_MAX	255
#define TCHAN_FILTER_MAX	1023
#define TCHAN_MAX_TRIGGERS	32
#define TCHAN_MAX_CONDITIONS	8
/* The longest string of a trigger, without the NUL. */
#define TCHAN_TRIGGER_TEXT_MAX	255
#define TCHAN_MAX_AFTER_SECONDS	60

enum tchan_source {
	TCHAN_SOURCE_LIVE,
	TCHAN_SOURCE_PREVIOUS,
	TCHAN_SOURCE_KEPT,
};

/* What a failed check does, besides its record. */
enum tchan_on_check {
	TCHAN_CHECK_RECORD,
	TCHAN_CHECK_FREEZE,
	TCHAN_CHECK_WARN,
	TCHAN_CHECK_PANIC,
};

/* Where the lead-up to the latest oops is. */
enum tchan_lead_up {
	TCHAN_LEAD_UP_NONE,	/* there has been no oops */
	TCHAN_LEAD_UP_FROZEN,	/* in the rings, which are frozen */
	TCHAN_LEAD_UP_KEPT,
	TCHAN_LEAD_UP_QUEUED,	/* it is kept once the incidents before it are saved */
	TCHAN_LEAD_UP_SAVED,
	TCHAN_LEAD_UP_CLEARED,
	TCHAN_LEAD_UP_LIVE,	/* in the rings, until it is overwritten */
};

/* Whether the fast writer is in use, and if not, why. */
enum tchan_writer {
	TCHAN_WRITER_FAST,
	TCHAN_WRITER_NO_COUNTER,	/* tracechan knows no counter on this architecture */
	TCHAN_WRITER_NO_CRC,		/* the CPU has no instruction for CRC-32C */
	TCHAN_WRITER_UNSTEADY,		/* the counter may change its rate, or differ among CPUs */
	TCHAN_WRITER_COARSE,		/* the clock source is too slow or coarse to time it by */
	TCHAN_WRITER_CALIBRATING,	/* its rate is being measured */
	TCHAN_WRITER_SUSPENDING,	/* the machine is about to sleep */
};

enum tchan_choice_kind {
	TCHAN_CHOOSE_EVENTS,	/* tracepoints */
	TCHAN_CHOOSE_SITES,	/* call sites of drivers, and debug messages */
};

enum tchan_switch {
	TCHAN_SWITCH_ON,
	TCHAN_SWITCH_OFF,
	TCHAN_SWITCH_RESET,	/* as if no earlier choice had matched */
};

/* What a trigger does. */
enum tchan_action {
	TCHAN_ACTION_KEEP,
	TCHAN_ACTION_FREEZE,
	TCHAN_ACTION_PANIC,
};

enum {
	TCHAN_A_GROUP_BIT = 1,		/* u32 */
	TCHAN_A_GROUP_NAME,		/* string */
	TCHAN_A_GROUP_LEVELS,		/* u32: 1 << level, for the level of each of its sites */

	__TCHAN_A_GROUP_MAX,
	TCHAN_A_GROUP_MAX = (__TCHAN_A_GROUP_MAX - 1)
};

enum {
	TCHAN_A_RULE_LINE = 1,		/* u32 */
	TCHAN_A_RULE_PATTERN,		/* string: absent for a setting of the recorder */
	TCHAN_A_RULE_NAME,		/* string: of the setting's file in sysfs */
	TCHAN_A_RULE_VALUE,		/* string: as written to that file */

	__TCHAN_A_RULE_MAX,
	TCHAN_A_RULE_MAX = (__TCHAN_A_RULE_MAX - 1)
};

/* A nest in requests, and the attributes of TCHAN_CMD_CHOICE_GET. */
enum {
	TCHAN_A_CHOICE_KIND = 1,	/* u32: enum tchan_choice_kind */
	TCHAN_A_CHOICE_SWITCH,		/* u32: enum tchan_switch */
	TCHAN_A_CHOICE_EITHER,		/* string: a glob of a tracepoint's system or name */
	TCHAN_A_CHOICE_SYSTEM,		/* string: a glob */
	TCHAN_A_CHOICE_NAME,		/* string: a glob */
	TCHAN_A_CHOICE_MODULE,		/* string: a glob */
	TCHAN_A_CHOICE_FUNCTION,	/* string: a glob */
	TCHAN_A_CHOICE_FILE,		/* string: a glob of the path, or of a tail of it */
	TCHAN_A_CHOICE_FORMAT,		/* string: a part of it */
	TCHAN_A_CHOICE_FIRST_LINE,	/* u32 */
	TCHAN_A_CHOICE_LAST_LINE,	/* u32 */
	TCHAN_A_CHOICE_FILTER,		/* string */
	TCHAN_A_CHOICE_STACK,		/* flag */
	TCHAN_A_CHOICE_OPTIONAL,	/* flag: it is no mistake if nothing matches */
	TCHAN_A_CHOICE_ORIGIN,		/* string: its settings file; only in replies */
	TCHAN_A_CHOICE_WAITING,		/* flag: nothing matches now; only in replies */

	__TCHAN_A_CHOICE_MAX,
	TCHAN_A_CHOICE_MAX = (__TCHAN_A_CHOICE_MAX - 1)
};

/* The attributes of TCHAN_CMD_CANDIDATE_GET. */
enum {
	TCHAN_A_CANDIDATE_CHOICE = 1,	/* nest, repeatable: what to list */
	TCHAN_A_CANDIDATE_SYSTEM,	/* string */
	TCHAN_A_CANDIDATE_NAME,		/* string */
	TCHAN_A_CANDIDATE_MODULE,	/* string */
	TCHAN_A_CANDIDATE_FUNCTION,	/* string */
	TCHAN_A_CANDIDATE_FILE,		/* string */
	TCHAN_A_CANDIDATE_FORMAT,	/* string */
	TCHAN_A_CANDIDATE_LINE,		/* u32 */
	TCHAN_A_CANDIDATE_CHOSEN,	/* flag: the choices want it on */
	TCHAN_A_CANDIDATE_ON,		/* flag */
	TCHAN_A_CANDIDATE_FILTER,	/* string */
	TCHAN_A_CANDIDATE_STACK,	/* flag */
	TCHAN_A_CANDIDATE_PRINTED,	/* flag: it is on for the kernel log */
	TCHAN_A_CANDIDATE_OBSTACLE,	/* string: why it cannot be recorded */
	TCHAN_A_CANDIDATE_SILENCED,	/* flag: the choices want it off */
	TCHAN_A_CANDIDATE_TYPE,		/* string: only for a driver's site, as are the rest */
	TCHAN_A_CANDIDATE_CHANNEL,	/* string */
	TCHAN_A_CANDIDATE_GROUPS,	/* string */
	TCHAN_A_CANDIDATE_LEVEL,	/* u32 */
	TCHAN_A_CANDIDATE_SUPPRESSED,	/* u64: calls */
	TCHAN_A_CANDIDATE_PAD,

	__TCHAN_A_CANDIDATE_MAX,
	TCHAN_A_CANDIDATE_MAX = (__TCHAN_A_CANDIDATE_MAX - 1)
};

/* A nest in TCHAN_CMD_APPLY, and the attributes of TCHAN_CMD_TRIGGER_GET and _DEL. */
enum {
	TCHAN_A_TRIGGER_PAD = 1,
	TCHAN_A_TRIGGER_PATTERN,	/* string: a channel's name, or a glob */
	TCHAN_A_TRIGGER_GROUPS,		/* string: a mask */
	TCHAN_A_TRIGGER_LEVEL,		/* u32: this level, or a graver one */
	TCHAN_A_TRIGGER_MATCH,		/* string: a part of the message */
	TCHAN_A_TRIGGER_WHERE,		/* string, repeatable: a condition */
	TCHAN_A_TRIGGER_ACTION,		/* u32: enum tchan_action */
	TCHAN_A_TRIGGER_AFTER,		/* u64: ns */
	TCHAN_A_TRIGGER_ID,		/* u32: not in TCHAN_CMD_APPLY, and neither are the rest */
	TCHAN_A_TRIGGER_ORIGIN,		/* string: its settings file */
	TCHAN_A_TRIGGER_FIRED,		/* u64 */
	TCHAN_A_TRIGGER_MISSED,		/* u64: firings whose lead-up could not be kept */
	TCHAN_A_TRIGGER_RESTING,	/* u64: ns for which it does not look at records */
	TCHAN_A_TRIGGER_WAITING,	/* flag: no registered channel is for it */
	TCHAN_A_TRIGGER_UNMET,		/* string: a condition that no site has a value for */

	__TCHAN_A_TRIGGER_MAX,
	TCHAN_A_TRIGGER_MAX = (__TCHAN_A_TRIGGER_MAX - 1)
};

/* TCHAN_CMD_APPLY has these attributes, and every other command those that follow. */
enum {
	TCHAN_A_APPLY_FILE = 1,		/* string, repeatable */
	TCHAN_A_APPLY_RULE,		/* nest, repeatable: of the FILE before it */
	TCHAN_A_APPLY_CHECK,		/* flag: change nothing */
	TCHAN_A_APPLY_BLAMED,		/* u32: which RULE, from 1 */
	TCHAN_A_APPLY_CAUSE,		/* string */
	TCHAN_A_APPLY_CHOICE,		/* nest, repeatable: of the FILE before it, if any */
	TCHAN_A_APPLY_BLAMED_CHOICE,	/* u32: which CHOICE, from 1 */
	TCHAN_A_APPLY_TRIGGER,		/* nest, repeatable: of the FILE before it, if any */
	TCHAN_A_APPLY_BLAMED_TRIGGER,	/* u32: which TRIGGER, from 1 */
	TCHAN_A_APPLY_TRIGGER_ID,	/* u32: that of the user's last TRIGGER */

	__TCHAN_A_APPLY_MAX,
	TCHAN_A_APPLY_MAX = (__TCHAN_A_APPLY_MAX - 1)
};

enum {
	TCHAN_A_PAD = 1,
	TCHAN_A_NAME,			/* string */
	TCHAN_A_PATTERN,		/* string, repeatable: a channel name or a glob */
	TCHAN_A_GROUP,			/* nest, repeated */
	TCHAN_A_MASK,			/* u64 */
	TCHAN_A_LEVEL,			/* u32: 0 is off */
	TCHAN_A_SIZE,			/* u64: bytes per CPU */
	TCHAN_A_MASK_TEXT,		/* string: as written to sysfs */
	TCHAN_A_REGISTERED,		/* flag: a driver holds the channel */
	TCHAN_A_PERSISTENT,		/* flag: all its rings are in reserved RAM */
	TCHAN_A_WRITTEN,		/* u64: records stored since the last clear */
	TCHAN_A_OVERWRITTEN,		/* u64: those of them that are gone */
	TCHAN_A_REFUSED,		/* u64: records not stored since the last clear */
	TCHAN_A_FROZEN,			/* u32: enum tchan_frozen */
	TCHAN_A_MEMORY,			/* u64: bytes in all rings */
	TCHAN_A_MAX_MEMORY,		/* u64 */
	TCHAN_A_DICTIONARY_USED,	/* u64: bytes */
	TCHAN_A_DICTIONARY_SIZE,	/* u64: bytes */
	TCHAN_A_DICTIONARY_MISSES,	/* u64: records */
	TCHAN_A_EVICTED,		/* u64: channels */
	TCHAN_A_TEXT,			/* string */
	TCHAN_A_SOURCE,			/* u32: enum tchan_source */
	TCHAN_A_HISTORY,		/* flag */
	TCHAN_A_RESTART,		/* flag */
	TCHAN_A_CHUNKS,			/* binary: whole chunks */
	TCHAN_A_REGION_ADDRESS,		/* u64: of the reserved RAM in use */
	TCHAN_A_REGION_SIZE,		/* u64: bytes, of all three banks */
	TCHAN_A_REGION_FREE,		/* u64: bytes left for this run's rings */
	TCHAN_A_PREVIOUS,		/* u32: enum tchan_ending, if there is such a log */
	TCHAN_A_KEPT,			/* u32: enum tchan_ending, if there is such a log */
	TCHAN_A_STACKS_USED,		/* u64: bytes */
	TCHAN_A_STACKS_SIZE,		/* u64: bytes */
	TCHAN_A_STACK_MASK,		/* u64 */
	TCHAN_A_STACK_MASK_TEXT,	/* string: as MASK_TEXT */
	TCHAN_A_ECHO_LEVEL,		/* u32: as LEVEL */
	TCHAN_A_ON_CHECK,		/* u32: enum tchan_on_check */
	TCHAN_A_STACKS,			/* flag */
	TCHAN_A_LOCK_MIN_WAIT,		/* u64: ns */
	TCHAN_A_ALARM,			/* flag */
	TCHAN_A_PENDING,		/* flag */
	TCHAN_A_BATCH,			/* flag */
	TCHAN_A_MORE,			/* flag */
	TCHAN_A_INCIDENT,		/* u32: names an unsaved incident */
	TCHAN_A_UNSAVED,		/* u32: incidents */
	TCHAN_A_LEAD_UP,		/* u32: enum tchan_lead_up */
	TCHAN_A_SAVED_AS,		/* string: the path of a file */
	TCHAN_A_REGION_FAULT,		/* string: why the reserved RAM is not in use */
	TCHAN_A_TROUBLE,		/* string, repeated: what else does not work */
	TCHAN_A_UNTRACED,		/* u32: channels that could not be registered */
	TCHAN_A_CLAIMED,		/* flag: a socket's claim adds to the settings */
	TCHAN_A_UNCLAIMED_LOCK_MIN_WAIT,	/* u64: ns */
	TCHAN_A_ENABLE,			/* string: MASK[:LEVEL] of an entry of enable= */
	TCHAN_A_RUN,			/* u32: the live run's number in reserved RAM */
	TCHAN_A_EARLIER_RUN,		/* u32: the latest one found of an earlier boot, or 0 */
	TCHAN_A_EARLIER_DAMAGED,	/* u32: 1 if that run was damaged, or else 0 */
	TCHAN_A_WRITER,			/* u32: enum tchan_writer */

	__TCHAN_A_MAX,
	TCHAN_A_MAX = (__TCHAN_A_MAX - 1)
};

enum {
	/* Dump, a message a channel: NAME, GROUP, its settings, and REGISTERED to REFUSED. */
	TCHAN_CMD_CHANNEL_GET = 1,
	/*
	 * PATTERN and any settings, masks as text. A refusal changes nothing. With
	 * PENDING, they are also for the matching channels that become known later.
	 */
	TCHAN_CMD_CHANNEL_SET,
	/* Replies with FROZEN to EVICTED, and from REGION_ADDRESS on what applies. */
	TCHAN_CMD_RECORDER_GET,
	TCHAN_CMD_FREEZE,
	TCHAN_CMD_THAW,
	/*
	 * PATTERN, or all without one; or STACKS; or PENDING; or SOURCE, as
	 * TCHAN_SOURCE_KEPT, for one INCIDENT that was SAVED_AS, or for all without.
	 */
	TCHAN_CMD_CLEAR,
	/* TEXT. */
	TCHAN_CMD_MARK,
	/*
	 * Gives the socket a reader, in place of any that it had, until it is
	 * closed. PATTERN and SOURCE select; without HISTORY it starts from now.
	 * With INCIDENT, it fails unless that one is still kept.
	 */
	TCHAN_CMD_OPEN,
	/*
	 * Dump: CHUNKS, all that the reader has not been given, never with
	 * TCHAN_CHUNK_END. The first read, and one with RESTART, begins a new
	 * file that can be decoded on its own. With HISTORY, the first has the open
	 * waits for locks. With ALARM, at most one TCHAN_CMD_ALARM follows. With
	 * BATCH it gives a few MiB at most, and then MORE if another read is to go on.
	 */
	TCHAN_CMD_READ,
	/* LOCK_MIN_WAIT. */
	TCHAN_CMD_RECORDER_SET,
	/* Dump, a message for each pending request: PATTERN, and its settings or ENABLE. */
	TCHAN_CMD_PENDING_GET,
	/* Only from the kernel: a ring is filling up, so it is time to read. */
	TCHAN_CMD_ALARM,
	/*
	 * NAME, and what that channel is to have at least for as long as the socket is
	 * open: MASK, LEVEL, SIZE, LOCK_MIN_WAIT. It replaces the socket's earlier claim.
	 */
	TCHAN_CMD_CLAIM,
	/* Only from the kernel, to TCHAN_MCGRP_INCIDENTS: what is kept has changed. */
	TCHAN_CMD_INCIDENT,
	/*
	 * The user's own CHOICEs and TRIGGERs. Then each FILE, followed by the RULEs,
	 * CHOICEs and TRIGGERs that replace its earlier ones. A refusal changes nothing, and
	 * comes after a reply with its CAUSE and what is BLAMED. A TRIGGER_ID is a reply too.
	 */
	TCHAN_CMD_APPLY,
	/* Dump, a message for each choice in force, from the oldest on. */
	TCHAN_CMD_CHOICE_GET,
	/* Dump, a message for each tracepoint or site that any CHOICE matches. */
	TCHAN_CMD_CANDIDATE_GET,
	/* Dump, a message for each trigger. */
	TCHAN_CMD_TRIGGER_GET,
	/* The trigger with this ID, or all without one. */
	TCHAN_CMD_TRIGGER_DEL,

	__TCHAN_CMD_MAX,
	TCHAN_CMD_MAX = (__TCHAN_CMD_MAX - 1)
};

#endif /* _UAPI_LINUX_TRACECHAN_NETLINK_H */
