/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
/* The run: one load of the module. */
#ifndef _UAPI_LINUX_TRACECHAN_IMAGE_RUN_H
#define _UAPI_LINUX_TRACECHAN_IMAGE_RUN_H

#include "basics.h"

enum tchan_ending {
	TCHAN_ENDING_RUNNING,	/* the image was taken from a live recorder */
	TCHAN_ENDING_UNLOAD,
	TCHAN_ENDING_SHUTDOWN,
	TCHAN_ENDING_RESET,	/* no hook ran: watchdog, triple fault, reset button */
	TCHAN_ENDING_OOPS,
	TCHAN_ENDING_PANIC,
	TCHAN_ENDING_UNKNOWN,	/* the run's own record was damaged */
	TCHAN_ENDING_FREEZE,	/* the image is a copy, made when the run was frozen */
	TCHAN_ENDING_EMERGENCY,	/* a restart without a shutdown: SysRq-b, softdog */
	TCHAN_ENDING_TRIGGER,	/* the image is a copy, which a trigger has kept */
	TCHAN_ENDING_DUMP,	/* the run had not ended when the kernel's memory was dumped */
};

enum tchan_frozen {
	TCHAN_THAWED,
	TCHAN_FROZEN_USER,
	TCHAN_FROZEN_OOPS,
	TCHAN_FROZEN_PANIC,
	TCHAN_FROZEN_DRIVER,
	TCHAN_FROZEN_CHECK,
	TCHAN_FROZEN_TRIGGER,
};

#define TCHAN_RUN_OOPS_SURVIVED	0x1	/* the machine ran on after @oops */
#define TCHAN_RUN_FREEZE_KEPT	0x2	/* the lead-up to @frozen needs no more keeping */
#define TCHAN_RUN_OOPS_WAITING	0x4	/* only these frozen rings hold the lead-up to an oops */
#define TCHAN_RUN_HIBERNATING	0x8	/* it ended after a hibernation's snapshot */
#define TCHAN_RUN_HAS_TAINT	0x10	/* @taint is known */
#define TCHAN_RUN_HAS_HISTORY	0x20	/* this live image starts with all that the rings held */

/**
 * struct tchan_trigger_note - which trigger has fired, and on which record
 * @time_ns: the record's time
 * @id: the trigger's, or 0 if none has fired
 * @cpu: the record's
 * @channel: the record's
 * @rule: the trigger, as the arguments that would add it. One that is cut ends in "...".
 * @message: the record's. It is cut in the same way.
 */
struct tchan_trigger_note {
	__u64 time_ns;
	__u32 id;
	__u32 cpu;
	char channel[TCHAN_NAME_SIZE];
	char rule[128];
	char message[192];
};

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
 * @trigger: the one that has caused @frozen, or that has kept this copy
 * @held_refusals: records that flooded rings refused while a lead-up was being copied
 * @read_ns: in the image of a running recorder, when this was read from it; else 0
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
	struct tchan_trigger_note trigger;
	__u64 held_refusals;
	__u64 read_ns;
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

/**
 * struct tchan_damage - what a recovery has left out of the image
 * @blocks: the blocks that were damaged
 * @entries: the definitions that were damaged
 * @absent: the run's pages that a dump of memory lacks. The body may end before this member.
 * @reserved: 0
 */
struct tchan_damage {
	__u32 blocks;
	__u32 entries;
	__u32 absent;
	__u32 reserved;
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
 * a block, a TCHAN_CHUNK_CHANNEL or a TCHAN_CHUNK_REFUGE, or start with 8 zero bytes. If
 * the last of them is empty, a third copy of the header may stand a quarter of a block into it.
 */
struct tchan_bank_header {
	__u64 size;
	__u32 version;
	__u32 flags;
	__u32 tables_size;
	__u32 earlier_run;
	struct tchan_run run;
};

#endif /* _UAPI_LINUX_TRACECHAN_IMAGE_RUN_H */
