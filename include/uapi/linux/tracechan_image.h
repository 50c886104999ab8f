/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
/*
 * The tracechan image: what rings hold in memory, and what netlink and files
 * carry. Everything is little-endian. Every check is a CRC-32C that starts
 * from all ones and is not inverted at the end.
 */
#ifndef _UAPI_LINUX_TRACECHAN_IMAGE_H
#define _UAPI_LINUX_TRACECHAN_IMAGE_H

#include <linux/types.h>

#define TCHAN_FORMAT_VERSION	2

/* Sizes of names include the terminating NUL. */
#define TCHAN_NAME_SIZE		64
#define TCHAN_GROUP_SIZE	32
#define TCHAN_COMM_SIZE		16
#define TCHAN_MAX_GROUPS	64
#define TCHAN_MAX_ARGS		32

/* TCHAN_OFF is not 0, so that a driver's omitted .level means the default. */
enum tchan_level {
	TCHAN_OFF	= 1,
	TCHAN_ERR	= 3,
	TCHAN_WARN	= 4,
	TCHAN_NOTICE	= 5,
	TCHAN_INFO	= 6,
	TCHAN_DEBUG	= 7,
	TCHAN_VERBOSE	= 8,
};

/* Chunks: a file is a sequence of them. A reader skips types it does not know. */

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

/* The run: one load of the module. */

enum tchan_ending {
	TCHAN_ENDING_RUNNING,	/* the image was taken from a live recorder */
	TCHAN_ENDING_UNLOAD,
	TCHAN_ENDING_SHUTDOWN,
	TCHAN_ENDING_RESET,	/* no hook ran: watchdog, triple fault, reset button */
	TCHAN_ENDING_OOPS,
	TCHAN_ENDING_PANIC,
	TCHAN_ENDING_UNKNOWN,	/* the run's own record was damaged */
	TCHAN_ENDING_FREEZE,	/* the image is a copy, made when a driver froze the run */
	TCHAN_ENDING_EMERGENCY,	/* a restart without a shutdown: SysRq-b, softdog */
};

enum tchan_frozen {
	TCHAN_THAWED,
	TCHAN_FROZEN_USER,
	TCHAN_FROZEN_OOPS,
	TCHAN_FROZEN_PANIC,
	TCHAN_FROZEN_DRIVER,
	TCHAN_FROZEN_CHECK,
};

#define TCHAN_RUN_OOPS_SURVIVED	0x1	/* the machine ran on after @oops */
#define TCHAN_RUN_FREEZE_KEPT	0x2	/* the lead-up to @frozen needs no more keeping */
#define TCHAN_RUN_OOPS_WAITING	0x4	/* only these frozen rings hold the lead-up to an oops */
#define TCHAN_RUN_HIBERNATING	0x8	/* it ended after a hibernation's snapshot */
#define TCHAN_RUN_HAS_TAINT	0x10	/* @taint is known */

/**
 * struct tchan_run - the kernel that recorded, and the recorder's state
 * @start_ns: CLOCK_MONOTONIC when the module was loaded
 * @end_ns: when the run ended; after a reset, when it was last seen running; else 0
 * @frozen_ns: when @frozen last changed, or 0
 * @wall_offset_ns: CLOCK_REALTIME less CLOCK_MONOTONIC, when this was written
 * @dmesg_offset_ns: the clock of the kernel log less CLOCK_MONOTONIC, at the same moment
 * @evicted_channels: channels without a driver that gave way to others
 * @evicted_records: the records that those still held
 * @dictionary_misses: records whose site did not fit in the dictionary
 * @frozen_refusals: records refused while the recorder was frozen
 * @ending: enum tchan_ending
 * @frozen: enum tchan_frozen
 * @boot_id: as in /proc/sys/kernel/random/boot_id
 * @release: as in uname -r
 * @machine: as in uname -m
 * @message: the panic message, or what the oops was
 * @oopses: how many there have been
 * @oops_ns: when the latest was, or 0. Of several before a task has died, the first counts.
 * @start_wall_ns: CLOCK_REALTIME at @start_ns
 * @frozen_wall_ns: CLOCK_REALTIME at the latest freeze
 * @oops_wall_ns: CLOCK_REALTIME at @oops_ns
 * @flags: TCHAN_RUN_*
 * @unnamed_channels: channels for which reserved RAM had no room, not even for a name
 * @untraced_channels: channels that could not be registered, and so recorded nothing
 * @hz: the jiffies in a second, or 0 if that is not known
 * @oops: what the oops at @oops_ns was
 * @taint: as in /proc/sys/kernel/tainted
 * @unlisted_modules: loaded modules for whose TCHAN_CHUNK_MODULE there was no room
 * @reserved: 0
 *
 * Members may be added at the end. Those that a shorter body lacks are 0.
 */
struct tchan_run {
	__u64 start_ns;
	__u64 end_ns;
	__u64 frozen_ns;
	__s64 wall_offset_ns;
	__s64 dmesg_offset_ns;
	__u64 evicted_channels;
	__u64 evicted_records;
	__u64 dictionary_misses;
	__u64 frozen_refusals;
	__u32 ending;
	__u32 frozen;
	char boot_id[40];
	char release[72];
	char machine[16];
	char message[256];
	__u64 oopses;
	__u64 oops_ns;
	__u64 start_wall_ns;
	__u64 frozen_wall_ns;
	__u64 oops_wall_ns;
	__u32 flags;
	__u32 unnamed_channels;
	__u32 untraced_channels;
	__u32 hz;
	char oops[256];
	__u64 taint;
	__u32 unlisted_modules;
	__u32 reserved;
};

enum tchan_clock {
	TCHAN_CLOCK_WALL,	/* CLOCK_REALTIME */
	TCHAN_CLOCK_DMESG,	/* that of the kernel log */
};

#define TCHAN_DRIFT_SHIFT	32

/**
 * struct tchan_clock_def - how another clock stood to CLOCK_MONOTONIC for a while
 * @from_ns: it holds from this time up to the next @from_ns of the same @clock
 * @offset_ns: the other clock less CLOCK_MONOTONIC, at @from_ns
 * @drift: what the offset gains in each ns, shifted left by TCHAN_DRIFT_SHIFT
 * @clock: enum tchan_clock
 *
 * Before a clock's first @from_ns, its time is not known. In an image that has no
 * definition for a clock, the offset in struct tchan_run holds throughout.
 */
struct tchan_clock_def {
	__u64 from_ns;
	__s64 offset_ns;
	__s32 drift;
	__u32 clock;
};

/* What was found damaged in recovered memory, and left out of the image. */
struct tchan_damage {
	__u32 blocks;
	__u32 entries;
};

#define TCHAN_BANK_DISMISSED	0x1	/* not to be kept, however it ended */
#define TCHAN_BANK_KDUMP	0x2	/* the run of a kdump kernel */
#define TCHAN_BANK_COPY		0x4	/* a run as it was at an incident that it outlived */
#define TCHAN_BANK_AFTER_DAMAGE	0x8	/* the run @earlier_run was found damaged */
#define TCHAN_BANK_SPARE	0x10	/* the run has written a third copy of its header */

/**
 * struct tchan_bank_header - a third of the reserved RAM, which holds one run
 * @size: of the bank
 * @version: TCHAN_FORMAT_VERSION
 * @flags: TCHAN_BANK_*
 * @tables_size: the bytes of definitions, which start at TCHAN_BLOCK_SIZE
 * @earlier_run: the latest run of an earlier boot that this boot found in the RAM, or 0
 * @run: as last saved
 *
 * The chunk's id numbers the runs. It stands at the start of the bank, and again
 * half a block further on. After the definitions, each TCHAN_BLOCK_SIZE bytes hold
 * a block or a TCHAN_CHUNK_CHANNEL, or start with 8 zero bytes. If the last of them
 * is empty, a third copy of the header may stand a quarter of a block into it.
 */
struct tchan_bank_header {
	__u64 size;
	__u32 version;
	__u32 flags;
	__u32 tables_size;
	__u32 earlier_run;
	struct tchan_run run;
};

/* Definitions. Each precedes its first use; a repeat changes nothing. */

/* The largest chunk. Only the site of a tracepoint can be larger than a block. */
#define TCHAN_DEFINITION_MAX	12288

#define TCHAN_CHANNEL_VOLATILE	0x1	/* its rings are not in reserved RAM */
#define TCHAN_CHANNEL_PARTLY	0x2	/* with the flag above: but some of its records are */

/**
 * struct tchan_channel_def - a channel
 * @groups: the bits that have a name
 * @flags: TCHAN_CHANNEL_*
 * @reserved: 0
 * @names: the channel's, then one for each bit of @groups from the lowest,
 *	each ended by a NUL
 *
 * A driver that comes back with other groups gets a new id under its old name.
 */
struct tchan_channel_def {
	__u64 groups;
	__u32 flags;
	__u32 reserved;
	char names[];
};

/*
 * The text of a log or check is a printk format. That of any other site is a name,
 * followed by a descriptor for each field. The arguments named here come first.
 */
enum tchan_site_type {
	TCHAN_SITE_LOG,
	TCHAN_SITE_CHECK,	/* the first conversion is the condition that failed */
	TCHAN_SITE_DECISION,	/* the name is the action */
	TCHAN_SITE_EVENT,
	TCHAN_SITE_BEGIN,	/* 64-bit start in ns, which with the task identifies the scope */
	TCHAN_SITE_END,		/* 64-bit start and duration, in ns */
	TCHAN_SITE_TIMER,	/* 64-bit total ns, number of intervals, and longest in ns */
	TCHAN_SITE_COUNTER,	/* signed 64-bit value */
	TCHAN_SITE_HEXDUMP,	/* 64-bit length, and a blob with the first of those bytes */
	TCHAN_SITE_TRACEPOINT,	/* the entry, as TCHAN_ARG_REST. Its descriptors are of members. */
};

/*
 * A descriptor is TCHAN_FIELD_START, a kind, the field's name, and for a count
 * TCHAN_FIELD_UNIT and the unit. Integers are 64-bit.
 */
#define TCHAN_FIELD_START	"\037"
#define TCHAN_FIELD_UNIT	"\036"

#define TCHAN_FIELD_REASON	"R"	/* no argument: the name is the reason */
#define TCHAN_FIELD_COUNT	"n"	/* signed */
#define TCHAN_FIELD_BYTES	"b"
#define TCHAN_FIELD_BYTES_OF	"B"	/* two arguments: the part and the total */
#define TCHAN_FIELD_PERCENT	"p"	/* signed */
#define TCHAN_FIELD_DURATION	"d"	/* signed ns */
#define TCHAN_FIELD_RATIO	"r"	/* two arguments: a signed value, and what stands for 1 */
#define TCHAN_FIELD_STRING	"s"	/* a blob */
#define TCHAN_FIELD_HEX		"x"
#define TCHAN_FIELD_ERRNO	"e"	/* signed, in Linux's generic numbering */

/*
 * A tracepoint's entry is laid out as in ftrace's buffer, but its first TCHAN_ENTRY_HEADER bytes
 * are not stored. Offsets count them all the same. The descriptor of a member is
 * TCHAN_FIELD_START, a kind, the member's name, TCHAN_FIELD_UNIT, and then "OFFSET SIZE TYPE":
 * two decimal numbers, and the C type as ftrace has it, such as "char[16]" or "__data_loc u8[]".
 *
 * A locator is 32 bits: the offset of some bytes in the lower half, and their number in the
 * upper. A member whose type starts with "__rel_loc" counts that offset from its own end.
 */
#define TCHAN_ENTRY_HEADER	8
#define TCHAN_ENTRY_MAX		2048

#define TCHAN_MEMBER_SIGNED	"i"
#define TCHAN_MEMBER_UNSIGNED	"u"
#define TCHAN_MEMBER_POINTER	"p"	/* unsigned, and shown in hex */
#define TCHAN_MEMBER_CHARS	"c"	/* text, up to any NUL */
#define TCHAN_MEMBER_ARRAY	"a"	/* of unsigned elements; the type ends in their number */
#define TCHAN_MEMBER_SIGNED_ARRAY "A"
#define TCHAN_MEMBER_STRING	"s"	/* a locator of text, up to any NUL */
#define TCHAN_MEMBER_BYTES	"b"	/* a locator of anything else; with size 0, the rest */
/* In place of these two pointers stands a locator of text, and in the upper half their hash. */
#define TCHAN_MEMBER_SYMBOL	"y"	/* what the format's %ps or %pS printed */
#define TCHAN_MEMBER_POINTED	"t"	/* what its %s printed */
/* The last descriptor. All after the kind is ftrace's "print fmt", with enums as numbers. */
#define TCHAN_MEMBER_FORMAT	"F"

/* The first two arguments are not the text's: a 64-bit mask, a 32-bit level. */
#define TCHAN_SITE_DYNAMIC	0x1
/* All 64-bit arguments are stored first, in order, then all 32-bit ones. */
#define TCHAN_SITE_PACKED	0x2
/* The next argument is not the text's either: the 32-bit id of the record's stack. */
#define TCHAN_SITE_STACK	0x4
/* Nor are the next three: a 32-bit thread id, and its name in two 64-bit halves. */
#define TCHAN_SITE_TASK		0x8
/* Its records are the messages of sites that did not fit in the dictionary. */
#define TCHAN_SITE_STAND_IN	0x10

/* Arguments are stored without alignment. A '*' in a format is one of them. */
enum tchan_arg_kind {
	TCHAN_ARG_32,
	TCHAN_ARG_64,
	TCHAN_ARG_BLOB,		/* a __u16 of TCHAN_BLOB_*, then the bytes */
	TCHAN_ARG_REST,		/* the rest of the payload, with its padding */
};

#define TCHAN_BLOB_LENGTH	0x3fff
#define TCHAN_BLOB_CUT		0x4000	/* it met the record limit */
#define TCHAN_BLOB_TEXT		0x8000	/* formatted at the call: print it as it is */

/**
 * struct tchan_site_def - a call site
 * @mask: its groups, unless TCHAN_SITE_DYNAMIC
 * @line: in the source file
 * @type: enum tchan_site_type
 * @level: enum tchan_level, unless TCHAN_SITE_DYNAMIC
 * @flags: TCHAN_SITE_*
 * @nr_args: those that @flags adds, and at most TCHAN_MAX_ARGS others
 * @data: an enum tchan_arg_kind byte for each argument; then the text, file,
 *	function and module, each ended by a NUL
 */
struct tchan_site_def {
	__u64 mask;
	__u32 line;
	__u8 type;
	__u8 level;
	__u8 flags;
	__u8 nr_args;
	__u8 data[];
};

#define TCHAN_BUILD_ID_SIZE	20

/**
 * struct tchan_object_def - the kernel, or a module
 * @build_id: its GNU build id, or all zeros
 * @name: "vmlinux" or the module's, ended by a NUL
 */
struct tchan_object_def {
	__u8 build_id[TCHAN_BUILD_ID_SIZE];
	char name[];
};

/**
 * struct tchan_frame_def - a return address, or where an exception struck
 * @object: the id of the code that holds it, or 0
 * @symbol: as %pB prints it, "name+0x1a/0x40 [module]"; "?" if it has none
 */
struct tchan_frame_def {
	__u32 object;
	char symbol[];
};

/* Stacks, frames and objects share the ids from TCHAN_ID_FIRST_STACK up. */
#define TCHAN_STACK_NONE	0
#define TCHAN_STACK_TABLE_FULL	1
#define TCHAN_ID_FIRST_STACK	0x100000
#define TCHAN_MAX_FRAMES	48

/* The waits for locks that were open when the image was taken, or when its run ended. */

/* Also the bits of the groups of the channel "locks". */
enum tchan_lock_kind {
	TCHAN_LOCK_MUTEX,
	TCHAN_LOCK_RWSEM,
	TCHAN_LOCK_RTMUTEX,
	TCHAN_LOCK_SPINLOCK,
	TCHAN_LOCK_RWLOCK,
	TCHAN_LOCK_SEMAPHORE,
	TCHAN_LOCK_PERCPU_RWSEM,
};

#define TCHAN_LOCK_NAME_SIZE	52

/**
 * struct tchan_lock_def - a lock that has waiters
 * @kind: enum tchan_lock_kind
 * @holder_pid: the thread that was last seen to hold it, or 0 if none is known
 * @holder_stack: where that waited for it, or TCHAN_STACK_NONE
 * @holder_comm: its name
 * @name: the lock's symbol, or '#' and a hash of its address
 */
struct tchan_lock_def {
	__u32 kind;
	__u32 holder_pid;
	__u32 holder_stack;
	char holder_comm[TCHAN_COMM_SIZE];
	char name[TCHAN_LOCK_NAME_SIZE];
};

#define TCHAN_WAIT_READ		0x1

/**
 * struct tchan_wait_def - a wait for a lock
 * @start_ns: when it began
 * @pid: the waiting thread
 * @stack: where it waits
 * @lock: the id of the TCHAN_CHUNK_LOCK, which may be missing
 * @flags: TCHAN_WAIT_*
 * @comm: the thread's name
 */
struct tchan_wait_def {
	__u64 start_ns;
	__u32 pid;
	__u32 stack;
	__u32 lock;
	__u32 flags;
	char comm[TCHAN_COMM_SIZE];
};

/* The system: the kernel, and the modules that were loaded as the image began or the run ended. */

#define TCHAN_COMMAND_LINE_SIZE		2048

#define TCHAN_KERNEL_LINE_UNKNOWN	0x1	/* /proc was not mounted at the load */
#define TCHAN_KERNEL_LINE_CUT		0x2

/**
 * struct tchan_kernel_def - the kernel
 * @build_id: its GNU build id, or all zeros
 * @flags: TCHAN_KERNEL_*
 * @command_line: as in /proc/cmdline, ended by a NUL
 */
struct tchan_kernel_def {
	__u8 build_id[TCHAN_BUILD_ID_SIZE];
	__u32 flags;
	char command_line[];
};

#define TCHAN_MODULE_NAME_SIZE	56

/**
 * struct tchan_module_def - a loaded module
 * @build_id: its GNU build id, or all zeros
 * @taint: the bits of the kernel's taint that it has caused
 * @name: its name
 */
struct tchan_module_def {
	__u8 build_id[TCHAN_BUILD_ID_SIZE];
	__u32 taint;
	char name[TCHAN_MODULE_NAME_SIZE];
};

/* A snapshot of the tasks. An image has one at the most, whose chunks may come in any order. */

#define TCHAN_SNAPSHOT_FINAL		0x1	/* taken as the kernel died; it has the CPUs too */
#define TCHAN_SNAPSHOT_UNFINISHED	0x2	/* its time ran out, or it met a fault or a reset */
#define TCHAN_SNAPSHOT_CORRUPT		0x4	/* it passed over tasks that could not be read */

/**
 * struct tchan_snapshot - a snapshot as a whole
 * @time_ns: when it was taken
 * @flags: TCHAN_SNAPSHOT_*
 * @tasks: how many TCHAN_CHUNK_TASK it has; if it is unfinished, there may be more
 * @left_out: the CPUs and blocked tasks for which there was no room
 * @reserved: 0
 */
struct tchan_snapshot {
	__u64 time_ns;
	__u32 flags;
	__u32 tasks;
	__u32 left_out;
	__u32 reserved;
};

#define TCHAN_TASK_ON_CPU		0x1	/* it is what @cpu was running */
#define TCHAN_TASK_INTERRUPTED		0x2	/* its first frame is no return address */
#define TCHAN_TASK_IN_USER_SPACE	0x4	/* so it has no stack */
#define TCHAN_TASK_SILENT		0x8	/* @cpu did not answer, so it has no stack */
#define TCHAN_TASK_UNKNOWN		0x10	/* only @cpu and @flags are valid */
#define TCHAN_TASK_ENDED_RUN		0x20	/* it is the one that panicked */
#define TCHAN_TASK_KILLABLE		0x40
#define TCHAN_TASK_IOWAIT		0x80

/**
 * struct tchan_task_def - a task that was blocked, or on a CPU
 * @off_cpu_ns: the time since it last got a CPU, or 0. It has been blocked for no longer.
 * @pid: its thread id
 * @process: its process id
 * @stack: where it was, or TCHAN_STACK_NONE
 * @cpu: the CPU that it was on, or had last been on
 * @state: the letter that /proc has for it
 * @flags: TCHAN_TASK_*
 * @comm: its name, which ends at the first NUL, if it has one
 */
struct tchan_task_def {
	__u64 off_cpu_ns;
	__u32 pid;
	__u32 process;
	__u32 stack;
	__u32 cpu;
	__u32 state;
	__u32 flags;
	char comm[TCHAN_COMM_SIZE];
};

/* Records */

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

/* Blocks. A ring, one CPU's part of a channel, numbers its records from 0. */

#define TCHAN_BLOCK_FORMAT	2
#define TCHAN_BLOCK_SIZE	4096
/* Leaves room for a whole TCHAN_CHUNK_BLOCK in TCHAN_BLOCK_SIZE. */
#define TCHAN_BLOCK_DATA	4016

/* One word, so that one store commits a record. 0 in a block that is not in use. */
#define TCHAN_COMMIT_BYTES(commit)	((__u16)(commit))
#define TCHAN_COMMIT_RECORDS(commit)	((__u16)((commit) >> 16))
#define TCHAN_COMMIT_CHECK(commit)	((__u32)((commit) >> 32))

/**
 * struct tchan_block - the header of a block; the records follow it
 * @commit: the bytes and number of finished records, and a check that covers
 *	everything after itself up to the end of those records
 * @sequence: rises along a ring, and may skip
 * @first: the number of the block's first record. Numbers that no block holds
 *	are lost records.
 * @refused: how many of the numbers just below @first were never written
 * @cleared: numbers below this were cleared on request
 * @run: tells this run's blocks from older ones in the same memory
 * @channel: the channel's id
 * @cpu: the CPU that wrote it
 * @format: of its records: TCHAN_BLOCK_FORMAT, or 0 for format 1
 */
struct tchan_block {
	__u64 commit;
	__u64 sequence;
	__u64 first;
	__u64 refused;
	__u64 cleared;
	__u32 run;
	__u32 channel;
	__u32 cpu;
	__u32 format;
};

/**
 * struct tchan_block_start - a block, as far as it was written
 * @from: records below this number are neither shown nor reported as lost
 * @block: followed by its records
 */
struct tchan_block_start {
	__u64 from;
	struct tchan_block block;
};

/**
 * struct tchan_block_more - records added to the ring's last block since it was given
 * @sequence: that block's
 * @commit: that block's, with these records
 * @cpu: the ring
 * @offset: the bytes of records given before; the rest follow
 */
struct tchan_block_more {
	__u64 sequence;
	__u64 commit;
	__u32 cpu;
	__u32 offset;
};

/**
 * struct tchan_ring_total - loss that no block has come after yet
 * @from: as in struct tchan_block_start
 * @next: numbers below this that were not given are lost
 * @refused: how many of the numbers just below @next were never written
 * @time_ns: when this was seen
 * @cpu: the ring
 * @reserved: 0
 */
struct tchan_ring_total {
	__u64 from;
	__u64 next;
	__u64 refused;
	__u64 time_ns;
	__u32 cpu;
	__u32 reserved;
};

#endif /* _UAPI_LINUX_TRACECHAN_IMAGE_H */
