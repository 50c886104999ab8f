// SPDX-License-Identifier: GPL-2.0
/* Lists the kernel's functions by what they mean. Names are matched without leading underscores. */
#include <fnmatch.h>

#include "plumbing.h"

/* So many frames may lie between a wait's cause and the scheduler. */
#define WAIT_DEPTH	8

/* These add to the functions that symbols/hidden_frames.c lists. */
static const char *const helpers[] = {
	/* Memory and strings */
	"mem@(cpy|move|set|cmp|chr|scan|zero|dup)*", "bcmp", "pi_*", "rep_@(movs|stos)*",
	"str?(n|s|l)@(len|cpy|cat|cmp|casecmp|chr|rchr|str|sep|spn|cspn|pbrk)*", "sized_strscpy",
	"k@(str|mem)dup*", "kstrto*", "copy_*user*", "arch_copy_*", "@(get|put)_user_*",
	"clear_page*", "copy_page*", "find_@(first|next|last)_*", "bitmap_*", "crc32*", "csum_*",
	"io@(read|write)[0-9]*", "sg_@(next|init|copy)*",
	/* Printing */
	"?(v)s?(c|n|cn)printf", "string?(_nocheck)", "pointer", "*printk*", "console_*",
	"?(net)dev_@(emerg|alert|crit|err|warn|notice|info|driver_string)", "dynamic_*dbg",
	"dynamic_pr_debug", "seq_?(v)printf", "sysfs_emit*", "print_hex_dump", "hex_dump_to_buffer",
	/* Containers and counts */
	"?(h|l|p|k)list_*", "rb_*", "xa?(s)_*", "radix_tree_*", "id[ra]_*", "kfifo_*",
	"refcount_*", "kref_*", "kobject_@(get|put)", "@(get|put)_device",
	"?(try_)module_[gp][eu]t",
	"skb_@(put|push|pull|panic|over_panic|under_panic|release_*|free_head|queue_*|dequeue)",
	/* Allocating and freeing */
	"?(k|kv|v)free*", "?(k|kv|v)?(m|z|re|c)alloc*", "do_kmalloc*", "kmem_cache_*", "*slab_*",
	"free_@(pages|unref|frozen|large|to_partial)*", "alloc_@(pages|frozen)*", "folio_put",
	"get_page_from_freelist", "rmqueue*", "consume_skb", "sk_skb_reason_drop", "dma_?(un)map_*",
	/* Timers, work and waiting */
	"@(mod|add|del|init)_timer*", "timer_@(delete|shutdown|init)*", "lock_timer_base",
	"try_to_del_timer*", "hrtimer_@(start|cancel|try_to_cancel|active)*", "queue_*work*",
	"mod_delayed_work*", "@(flush|cancel|disable|drain|destroy)_*work*", "work_grab_pending",
	"try_to_grab_pending", "tasklet_@(schedule|kill|unlock)*", "call_rcu*", "kthread_stop*",
	"synchronize_*", "wait_rcu_gp", "rcu_barrier", "@(free|disable)_irq", "napi_disable*",
	"usb_@(kill_urb|start_wait_urb|control_msg|bulk_msg)*", "msleep*", "usleep_range*",
	"?(const_)[un]delay", "delay?(_*)", "prepare_to_*wait*", "finish_wait", "wait_woken",
	"@(add|remove)_wait_queue*", "bit_wait*", "*wait_on_bit*", "rtnl_lock*",
	"smp_call_function*", "on_each_cpu*", "csd_lock_wait*",
	/* Clocks, and what the compiler or the kernel puts into any function */
	"ktime_get*", "read_tsc", "*sched_clock*", "local_clock*", "kvm_clock_*", "pvclock_*",
	"rcu_read_*", "rcu_all_qs", "preempt_count_*", "local_bh_*", "x86_@(indirect|return)_*",
	"srso_*", "its_*", "pv_native_*", "fentry__", "ftrace_*", "might_*",
	/* Checks, and the way to a panic */
	"?(v|nmi_)panic*", "crash_kexec", "*notifier_call_chain*", "*stop_other_cpus",
	"*smp_send_stop", "dump_stack*", "stack_chk_fail", "fortify_*", "usercopy_*",
	"check_@(object_size|heap_object|panic_on_warn)", "@(ub|ka|a)san_*", "warn?(_*)",
	"report_bug*", "schedule_bug", "?(notify_)die?(_*)", "oops_end", "page_fault_oops", "exc_*",
	"do_@(trap|error_trap|page_fault|mem_abort|kernel_fault)", "handle_stack_overflow", NULL
};

static const char *const dispatchers[] = {
	"kthread", "ret_from_fork*", "smpboot_thread_fn", "worker_thread", "rescuer_thread",
	"process_@(one_work|scheduled_works)", "kthread_worker_fn", "task_work_run",
	"call_timer_fn", "run_timer*", "expire_timers", "hrtimer_@(run_*|interrupt)",
	"rcu_@(do_batch|core)", "handle_softirqs", "do_softirq*", "softirqentry_text_start",
	"irq_exit*", "tasklet_action*", "handle_*irq*", "irq_thread*", "irq_work_*", "napi_poll",
	"net_rx_action", "flush_smp_call_function_queue", "asm_*", "sysvec_*", "common_interrupt",
	"el[01]*", "do_syscall_*", "entry_SYSCALL*", "x64_sys_call", "do_one_initcall", "do_idle",
	"default_idle*", "arch_cpu_idle", "cpuidle_*", "@(intel|acpi|mwait|poll)_idle*", NULL
};

static const char *const allocators[] = {
	"k?(v)malloc*", "do_kmalloc*", "kmem_cache_alloc*", "slab_alloc*", "get_page_from_freelist",
	"rmqueue*", "deactivate_slab", NULL
};

static const char *const *const waits[] = {
	[AWAITS_WORK] = (const char *const []){
		"?(cpu_)do_idle", "default_idle*", "cpuidle_enter*", "*safe_halt",
		"@(intel|acpi|mwait|poll)_idle*", NULL
	},
	[AWAITS_SPINLOCK] = (const char *const []){ "*queued_*_lock_slowpath", "kvm_wait", NULL },
	[AWAITS_CPU] = (const char *const []){
		"smp_call_function*", "csd_lock_wait*", "multi_cpu_stop", "stop_machine_yield", NULL
	},
	[AWAITS_LOCK] = (const char *const []){
		"?(ww_|rt_)mutex_lock*", "rwsem_down_*", "percpu_rwsem_wait", "rwbase_*",
		"down?(_common|_killable|_timeout)", NULL
	},
	[AWAITS_TASKS] = (const char *const []){
		"@(flush|drain|cancel)_work*", "kthread_stop", "synchronize_*", "wait_rcu_gp",
		"exp_funnel_lock", "rcu_barrier", NULL
	},
	[AWAITS_IO] = (const char *const []){
		"*io_schedule*", "submit_bio_wait", "blk_@(wait_io|execute_rq)",
		"b@(io|lk)_queue_enter", "blk_mq_freeze_queue_wait", "wb_wait_for_completion",
		"jbd2_log_wait*", "wait_transaction_*", "xlog_wait*", "request_wait_answer",
		"rpc_wait_*",
		"p9_client_rpc", NULL
	},
};

static bool is_named(const struct frame *frame, const char *const *patterns)
{
	const char *name = frame->function + strspn(frame->function, "_");

	while (*patterns && fnmatch(*patterns, name, FNM_EXTMATCH))
		patterns++;
	return *patterns;
}

/* A module may use any name, so only the kernel's functions are known by theirs. */
static bool is_one_of(const struct frame *frame, const char *const *patterns)
{
	return !frame->module && is_named(frame, patterns);
}

bool plumbing_is_dispatcher(const struct frame *frame)
{
	return is_one_of(frame, dispatchers);
}

static bool is_passed_over(const struct frame *frame)
{
	return frame->inlined || frame->hidden || !strchr(frame->symbol, '+') ||
	       (!plumbing_is_dispatcher(frame) && is_one_of(frame, helpers));
}

size_t plumbing_skip(const struct frames *frames, size_t index)
{
	while (index < frames->count && is_passed_over(frames->items[index]))
		index++;
	return index;
}

bool plumbing_is_allocating(const struct frames *frames)
{
	const size_t end = plumbing_skip(frames, 0);

	for (size_t i = 0; i < end; i++)
		if (!frames->items[i]->inlined && is_one_of(frames->items[i], allocators))
			return true;
	return false;
}

enum awaited plumbing_awaited(const struct frames *frames)
{
	const size_t first_code = plumbing_skip(frames, 0);
	size_t depth = 0;

	for (size_t i = 0; i < frames->count && i <= first_code && depth < WAIT_DEPTH; i++) {
		const struct frame *frame = frames->items[i];

		if (frame->inlined)
			continue;
		depth++;
		/* File systems have waits of their own for I/O, and may be modules. */
		for (size_t kind = AWAITS_WORK; kind < ARRAY_SIZE(waits); kind++)
			if ((!frame->module || kind == AWAITS_IO) && is_named(frame, waits[kind]))
				return kind;
	}
	return AWAITS_NOTHING_KNOWN;
}
