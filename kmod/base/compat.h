/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What differs between kernel versions. The only other such place is lib/text/kernel_crc.h.
 * Kbuild sets TCHAN_HAVE_*. The comments name the first mainline kernel with each feature.
 */
#ifndef _TCHAN_COMPAT_H
#define _TCHAN_COMPAT_H

#include <linux/types.h>

/* 6.12 */
#ifdef TCHAN_HAVE_LINUX_UNALIGNED
#include <linux/unaligned.h>
#else
#include <asm/unaligned.h>
#endif

/* 6.4 */
#ifndef TCHAN_HAVE_LOCAL64_TRY_CMPXCHG
#define local64_try_cmpxchg(word, old, new) (local64_cmpxchg(word, *(old), new) == *(old))
#endif

/* 6.5. From there to 6.12 the kernel lacks the older name. */
#ifndef TCHAN_HAVE_RAW_LATCH_RETRY
#define raw_read_seqcount_latch_retry	read_seqcount_latch_retry
#endif

/* 6.6 */
#ifdef TCHAN_HAVE_GENL_INFO_DUMP
#define tchan_compat_dump_attrs(cb)	(genl_info_dump(cb)->attrs)
#else
#define tchan_compat_dump_attrs(cb)	(genl_dumpit_info(cb)->attrs)
#endif

/* 6.4 */
#ifdef TCHAN_HAVE_MODULE_MEMORY
#define tchan_compat_rodata(mod)	((mod)->mem[MOD_RODATA].base)
#define tchan_compat_rodata_size(mod)	((mod)->mem[MOD_RODATA].size)
#define tchan_compat_data(mod)		((mod)->mem[MOD_DATA].base)
#define tchan_compat_data_size(mod)	((mod)->mem[MOD_DATA].size)
#else
#define tchan_compat_rodata(mod)	((mod)->core_layout.base + (mod)->core_layout.text_size)
#define tchan_compat_rodata_size(mod)	((mod)->core_layout.ro_size - (mod)->core_layout.text_size)
#define tchan_compat_data(mod) \
	((mod)->core_layout.base + (mod)->core_layout.ro_after_init_size)
#define tchan_compat_data_size(mod) \
	((mod)->core_layout.size - (mod)->core_layout.ro_after_init_size)
#endif

/* 6.11 */
#ifdef TCHAN_HAVE_RESERVE_MEM
#define tchan_compat_find_reserve_mem	reserve_mem_find_by_name
#else
static inline int tchan_compat_find_reserve_mem(const char *name, phys_addr_t *start,
						phys_addr_t *size)
{
	return 0;
}
#endif

/* 6.12 */
#ifdef TCHAN_HAVE_KMSG_DUMP_DETAIL
#define tchan_compat_dump_detail	struct kmsg_dump_detail *
#define tchan_compat_dump_reason(detail) ((detail)->reason)
#else
#define tchan_compat_dump_detail	enum kmsg_dump_reason
#define tchan_compat_dump_reason(detail) (detail)
#endif

/* 6.19 */
#ifdef TCHAN_HAVE_REGISTER_SYSCORE
#define TCHAN_COMPAT_SYSCORE_ARGS	void *unused
#define TCHAN_COMPAT_SYSCORE(name, ...) \
	struct syscore name = { .ops = &(const struct syscore_ops){ __VA_ARGS__ } }
#else
#define TCHAN_COMPAT_SYSCORE_ARGS	void
#define TCHAN_COMPAT_SYSCORE(name, ...)	struct syscore_ops name = { __VA_ARGS__ }
#define register_syscore		register_syscore_ops
#define unregister_syscore		unregister_syscore_ops
#endif

/* 6.8 */
#ifdef TCHAN_HAVE_TIMER_BUCKET_EXPIRY
#define TCHAN_COMPAT_TIMER_START_ARGS	unsigned long bucket_expiry
#else
#define TCHAN_COMPAT_TIMER_START_ARGS	unsigned long expires, unsigned int flags
#endif

/* 6.16 */
#ifdef TCHAN_HAVE_EXIT_GROUP_DEAD
#define TCHAN_COMPAT_EXIT_ARGS		struct task_struct *task, bool group_dead
#else
#define TCHAN_COMPAT_EXIT_ARGS		struct task_struct *task
#endif

/* 6.2. Before it, struct ftrace_regs is a struct pt_regs everywhere. */
#if defined(TCHAN_HAVE_FTRACE_REGS_ARGS) && defined(CONFIG_DYNAMIC_FTRACE_WITH_ARGS)
#define tchan_compat_ftrace_arg		ftrace_regs_get_argument
#define tchan_compat_ftrace_sp		ftrace_regs_get_stack_pointer
#define tchan_compat_ftrace_set_ip	ftrace_regs_set_instruction_pointer
#else
#define tchan_compat_ftrace_arg(regs, n) regs_get_kernel_argument((struct pt_regs *)(regs), n)
#define tchan_compat_ftrace_sp(regs)	kernel_stack_pointer((struct pt_regs *)(regs))
#define tchan_compat_ftrace_set_ip(regs, ip) instruction_pointer_set((struct pt_regs *)(regs), ip)
#endif

/* 6.17. Later kernels log a warning about work on the older name. */
#ifndef TCHAN_HAVE_DFL_WQ
#define system_dfl_wq			system_unbound_wq
#endif

/* In later kernels, a mutex or an rwsem points to a ring of its waiters, and is no part of it. */
#ifdef TCHAN_HAVE_FIRST_WAITER
#define tchan_compat_lock_waiters	first_waiter
#define TCHAN_COMPAT_WAITERS_HAVE_HEAD	false
#else
#define tchan_compat_lock_waiters	wait_list
#define TCHAN_COMPAT_WAITERS_HAVE_HEAD	true
#endif

/* Later kernels have dropped ___drm_dbg(), and call __drm_dev_dbg() without a device. */
#ifdef TCHAN_HAVE_DRM_DBG
#define TCHAN_COMPAT_HAS_DRM_DBG	true
#else
#define TCHAN_COMPAT_HAS_DRM_DBG	false
#endif

/* The type of the second of a tracepoint's two arguments. Needs its header. */
#define tchan_compat_either(tracepoint, first, old, new)				\
	typeof(__builtin_choose_expr(__builtin_types_compatible_p(typeof(trace_##tracepoint), \
								  void (first, old)),	\
				     (old)0, (new)0))
#define tchan_compat_clone_flags \
	tchan_compat_either(task_newtask, struct task_struct *, unsigned long, u64)
#define tchan_compat_hrtimer_now \
	tchan_compat_either(hrtimer_expire_entry, struct hrtimer *, ktime_t *, ktime_t)

/* Stable kernels gained this argument too. Needs the tracepoint's header. */
#define tchan_compat_hrtimer_start_has_was_armed()		\
	__builtin_types_compatible_p(typeof(trace_hrtimer_start),	\
				     void (struct hrtimer *, enum hrtimer_mode, bool))

/* Older kernels pass a pid to the tracepoint, and stable ones differ. Needs its header. */
#define tchan_compat_oom_victim_is_task() \
	__builtin_types_compatible_p(typeof(trace_mark_victim), void (struct task_struct *, uid_t))

#endif /* _TCHAN_COMPAT_H */
