/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
/* The state of the machine: its waits for locks, its modules and its tasks. */
#ifndef _UAPI_LINUX_TRACECHAN_IMAGE_STATE_H
#define _UAPI_LINUX_TRACECHAN_IMAGE_STATE_H

#include "basics.h"
#include "definitions.h"

/* The waits for locks that were open when the image was taken, or when its run ended. */

/* All but the last are also the bits of the groups of the channel "locks". */
enum tchan_lock_kind {
	TCHAN_LOCK_MUTEX,
	TCHAN_LOCK_RWSEM,
	TCHAN_LOCK_RTMUTEX,
	TCHAN_LOCK_SPINLOCK,
	TCHAN_LOCK_RWLOCK,
	TCHAN_LOCK_SEMAPHORE,
	TCHAN_LOCK_PERCPU_RWSEM,
	TCHAN_LOCK_WORK,	/* a work item, whose holder is the worker that runs it */
};

#define TCHAN_LOCK_NAME_SIZE	52

/* So starts the name of a TCHAN_LOCK_PERCPU_RWSEM that keeps writers out of a file system. */
#define TCHAN_FROZEN_FS_NAME	"frozen file system"

/**
 * struct tchan_lock_def - a lock that has waiters
 * @kind: enum tchan_lock_kind
 * @holder_pid: the thread that was last seen to hold it, or 0 if none is known
 * @holder_stack: where that waited for it, or TCHAN_STACK_NONE
 * @holder_comm: its name
 * @name: what the lock is part of, or its symbol, or '#' and a hash of its address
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
 * @left_out: the CPUs, blocked tasks and holders for which there was no room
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
 * struct tchan_task_def - a task that was blocked, on a CPU, or the holder of a lock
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

/**
 * struct tchan_blocker_def - what a task of the snapshot waits for, as its stack shows
 * @pid: that task
 * @id: equal for the tasks that wait for the same thing
 * @flags: TCHAN_WAIT_*
 * @reserved: 0
 * @lock: the lock or work item. A lock's holder is the task at the address in its owner field,
 *	which is a bystander if the real holder has exited.
 */
struct tchan_blocker_def {
	__u32 pid;
	__u32 id;
	__u32 flags;
	__u32 reserved;
	struct tchan_lock_def lock;
};

#define TCHAN_MAX_REGISTERS	32

/**
 * struct tchan_registers_def - the general registers at an oops, as the kernel has printed them
 * @pid: that of the oops's record
 * @stack: that of the oops's record
 * @count: how many of @values are valid
 * @reserved: 0
 * @values: by the numbers that DWARF has for the registers of the run's machine
 */
struct tchan_registers_def {
	__u32 pid;
	__u32 stack;
	__u32 count;
	__u32 reserved;
	__u64 values[TCHAN_MAX_REGISTERS];
};

#endif /* _UAPI_LINUX_TRACECHAN_IMAGE_STATE_H */
