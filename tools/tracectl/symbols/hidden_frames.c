// SPDX-License-Identifier: GPL-2.0
/* Lists the functions that are hidden at the top of a stack, as they never explain a wait. */
#include <fnmatch.h>

#include "lib/text/platform.h"
#include "hidden_frames.h"

/* A function's name is matched without its leading underscores. */
static const char *const patterns[] = {
	/* Tracing */
	"traceiter_*", "trace_contention_*", "trace_sched_*", "trace_signal_*", "tchan_*",
	"stack_trace_save*", "arch_stack_walk",
	/* Sleeping */
	"switch_to", "context_switch", "schedule", "schedule_idle", "schedule_rtlock",
	"schedule_preempt_disabled", "schedule_timeout*", "schedule_hrtimeout*", "io_schedule*",
	"preempt_schedule*", "cond_resched", "wait_for_common*", "do_wait_for_common",
	"wait_for_completion*", "rcuwait_*",
	/* Waking */
	"try_to_wake_up", "ttwu_*", "wake_up_q", "wake_up_process", "wake_up_state", "wake_up",
	"wake_up_common*", "wake_up_locked*", "wake_up_sync*", "default_wake_function",
	"autoremove_wake_function", "woken_wake_function", "swake_up_*", "complete",
	"complete_all", "complete_with_flags",
	/* Sleeping locks */
	"mutex_*", "ww_mutex_*", "rt_mutex_*", "rt_spin_*", "rt_read_*", "rt_write_*", "rtlock_*",
	"rwbase_*", "rwsem_*", "osq_*", "down", "down_common", "down_interruptible",
	"down_killable", "down_timeout", "down_read*", "down_write*", "downgrade_write", "up",
	"up_read*", "up_write", "percpu_down_*", "percpu_up_*", "percpu_rwsem_*",
	"inode_lock*", "inode_unlock*", "mmap_read_*lock*", "mmap_write_*lock*",
	/* Spinning locks */
	"raw_spin_*", "raw_read_*", "raw_write_*", "do_raw_*", "spin_lock*", "spin_unlock*",
	"queued_spin_*", "queued_read_*", "queued_write_*", "native_queued_spin_*",
	"pv_queued_spin_*",
};

bool is_hidden_function(const char *function, const char *module)
{
	if (module)
		return !strcmp(module, "tracechan");
	function += strspn(function, "_");
	for (size_t i = 0; i < ARRAY_SIZE(patterns); i++)
		if (!fnmatch(patterns[i], function, 0))
			return true;
	return false;
}
