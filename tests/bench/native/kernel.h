/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Enough of an x86-64 kernel to compile the writer's source into a program. A thread
 * is a CPU, and each primitive is the instruction that it is in the kernel.
 */
#ifndef _TC_NATIVE_KERNEL_H
#define _TC_NATIVE_KERNEL_H

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <time.h>

#include "lib/text/platform.h"

#define CONFIG_64BIT
#define CONFIG_X86_64
#define KBUILD_MODNAME		"native"
#define EXPORT_SYMBOL_GPL(name)
#define __percpu
#define __force
#define __cleanup(function)	__attribute__((cleanup(function)))
#define ____cacheline_aligned	__attribute__((aligned(64)))
#define likely(x)		__builtin_expect(!!(x), 1)
#define unlikely(x)		__builtin_expect(!!(x), 0)
#define __is_constexpr(x)	1	/* as the one call's mask and level are */
#define __JOIN(a, b)		a##b
#define __PASTE(a, b)		__JOIN(a, b)
#define BIT(bit)		(1UL << (bit))
#define BITS_PER_LONG		64
#define GOLDEN_RATIO_64		0x61c8864680b583ebULL
#define PID_MAX_LIMIT		(4 << 20)
#define NSEC_PER_USEC		1000L
#define NSEC_PER_MSEC		1000000L
#define __hash_32(value)	((value) * 0x61c88647U)
#define ilog2			__builtin_ctz
#define round_down(x, y)	((x) & ~((typeof(x))(y) - 1))
#define rol64(word, bits)	((word) << (bits) | (word) >> (64 - (bits)))
#define ror64(word, bits)	rol64(word, 64 - (bits))
#define test_bit(bit, words)	((words)[(bit) / 64] >> (bit) % 64 & 1)
#define __set_bit(bit, words)	((words)[(bit) / 64] |= BIT((bit) % 64))
#define OPTIMIZER_HIDE_VAR(x)	asm("" : "+r"(x))
#define __maybe_unused		__attribute__((unused))
#define U8_MAX			0xff
#define U16_MAX			0xffff
#define SZ_64M			(64 << 20)
#define MAX_ERRNO		4095
/* The kernel's one test of a channel's pointer takes addresses to be negative. This is as cheap. */
#define IS_ENABLED(CONFIG_x)	0
#define IS_ERR_OR_NULL(p)	(!(p))
#define DIV_ROUND_UP(n, d)	(((n) + (d) - 1) / (d))
#define KERN_SOH		""
#define _printk			printf

#undef static_assert
#define static_assert(test, ...) _Static_assert(test, #test)

#define barrier()		asm volatile("" : : : "memory")
#define smp_rmb			barrier
#define smp_wmb			barrier
#define data_race(x)		(x)
#define READ_ONCE(x)		(*(const volatile typeof(x) *)&(x))
#define WRITE_ONCE(x, value)	(*(volatile typeof(x) *)&(x) = (value))
#define smp_load_acquire(p)	__atomic_load_n(p, __ATOMIC_ACQUIRE)
#define smp_store_release(p, v)	__atomic_store_n(p, v, __ATOMIC_RELEASE)
#define get_unaligned(p)	(*(p))
#define put_unaligned(value, p)	(*(p) = (value))

#define max			tchan_max
#define atomic64_t		s64
#define atomic64_read(p)	READ_ONCE(*(p))

/* In the kernel, a key that is off is one instruction that does nothing. */
struct static_key_false {};
#define STATIC_KEY_FALSE_INIT	{}
#define static_branch_unlikely(key) ({ asm volatile("nopl 0(%%rax,%%rax,1)" : :); false; })

#define local64_t		s64
#define LOCAL64_INIT(value)	(value)
#define local64_read(p)		READ_ONCE(*(p))
#define local64_set(p, value)	WRITE_ONCE(*(p), value)
#define local64_sub(n, p)	asm volatile("subq %1, %0" : "+m"(*(p)) : "er"((s64)(n)))
#define local64_add(n, p)	local64_sub(-(n), p)
#define local64_inc(p)		local64_sub(-1, p)
#define cmpxchg64(p, old, new)	__sync_val_compare_and_swap(p, old, new)

static inline bool local64_try_cmpxchg(s64 *word, s64 *old, s64 new)
{
	bool swapped;

	asm volatile("cmpxchgq %3, %1" : "=@ccz"(swapped), "+m"(*word), "+a"(*old) : "r"(new) :
		     "memory");
	return swapped;
}

static inline s64 local64_cmpxchg(s64 *word, s64 old, s64 new)
{
	local64_try_cmpxchg(word, &old, new);
	return old;
}

struct task_struct {
	int pid;
	int tgid;
	char comm[16];
};

static __thread struct task_struct *current;
static __thread int preempt_count;

#define SOFTIRQ_OFFSET		0x100
#define HARDIRQ_MASK		0xf0000
#define NMI_MASK		0xf00000
#define irq_count()		READ_ONCE(preempt_count)
#define preempt_disable_notrace() asm volatile("incl %0" : "+m"(preempt_count) : : "memory")
#define preempt_enable_notrace() asm volatile("decl %0" : "+m"(preempt_count) : : "memory")

/* Each thread has a channel of its own, so there is no offset to add. */
#define raw_cpu_ptr(p)		(p)
#define raw_cpu_read(x)		READ_ONCE(x)
#define raw_smp_processor_id()	0

struct clocksource {
	const char *name;
	int vdso_clock_mode;
};

struct pvclock_vsyscall_time_info {
	struct {
		u8 flags;
	} pvti;
};

static inline u64 ktime_get_mono_fast_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000ULL + now.tv_nsec;
}

/* For what base/arch/counter.h asks about the counter, which no writer does. */
#define VDSO_CLOCKMODE_TSC		0
#define PVCLOCK_TSC_STABLE_BIT		0
#define tsc_khz				0
#define rdtsc_ordered()			0
#define check_tsc_unstable()		false
#define boot_cpu_has(feature)		false
#define pvclock_get_pvti_cpu0_va()	NULL

#define cpu_feature_enabled(feature)	true

/* The module's headers that only its slowest paths need. */
#define _TCHAN_RING_ALARM_H
#define _TCHAN_CORE_H
#define _TCHAN_COMPAT_H
#define _TCHAN_ECHO_H
#define _TCHAN_RUN_H
#define _TCHAN_SITE_TABLE_H
#define _TCHAN_STORE_H

struct tchan_core {
	struct tchan_percpu *percpu;
	u8 only_echoed;
	unsigned long triggers;
};

#define crc32c					tchan_crc
#define tchan_own_setting(core, id)		0
#define tchan_site_is_forced(site)		false
#define TCHAN_NO_ALARM				U64_MAX
#define tchan_alarm_raise(alarm)		abort()
#define tchan_echo(...)				abort()
#define tchan_call_store(chan, core, call)	\
	tchan_ring_write((core)->percpu, (call)->site->stem, (call)->payload, (call)->size, \
			 TCHAN_STACK_NONE, NULL)

#include "lib/text/kernel_crc.h"

#endif /* _TC_NATIVE_KERNEL_H */
