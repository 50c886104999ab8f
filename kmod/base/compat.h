/* SPDX-License-Identifier: GPL-2.0 */
/* What differs between kernel versions. The only other such place is lib/text/kernel_crc.h. */
#ifndef _TCHAN_COMPAT_H
#define _TCHAN_COMPAT_H

#include <linux/types.h>
#include <linux/version.h>

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 1, 0)
#error "tracechan needs Linux 6.1 or later"
#endif

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 12, 0)
#include <asm/unaligned.h>
#else
#include <linux/unaligned.h>
#endif

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 6, 0)
#define tchan_compat_dump_attrs(cb)	(genl_dumpit_info(cb)->attrs)
#define local64_try_cmpxchg(word, old, new) (local64_cmpxchg(word, *(old), new) == *(old))
#else
#define tchan_compat_dump_attrs(cb)	(genl_info_dump(cb)->attrs)
#endif

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 4, 0)
#define tchan_compat_rodata(mod)	((mod)->core_layout.base + (mod)->core_layout.text_size)
#define tchan_compat_rodata_size(mod)	((mod)->core_layout.ro_size - (mod)->core_layout.text_size)
#else
#define tchan_compat_rodata(mod)	((mod)->mem[MOD_RODATA].base)
#define tchan_compat_rodata_size(mod)	((mod)->mem[MOD_RODATA].size)
#endif

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 11, 0)
static inline int tchan_compat_find_reserve_mem(const char *name, phys_addr_t *start,
						phys_addr_t *size)
{
	return 0;
}
#else
#define tchan_compat_find_reserve_mem	reserve_mem_find_by_name
#endif

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 12, 0)
#define tchan_compat_dump_detail	enum kmsg_dump_reason
#define tchan_compat_dump_reason(detail) (detail)
#else
#define tchan_compat_dump_detail	struct kmsg_dump_detail *
#define tchan_compat_dump_reason(detail) ((detail)->reason)
#endif

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 8, 0)
#define TCHAN_COMPAT_TIMER_START_ARGS	unsigned long expires, unsigned int flags
#else
#define TCHAN_COMPAT_TIMER_START_ARGS	unsigned long bucket_expiry
#endif

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 16, 0)
#define TCHAN_COMPAT_EXIT_ARGS		struct task_struct *task
#else
#define TCHAN_COMPAT_EXIT_ARGS		struct task_struct *task, bool group_dead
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
