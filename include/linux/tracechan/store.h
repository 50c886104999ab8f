/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A call site, and the code that stores its record. Nothing here is for drivers to use directly:
 * include <linux/tracechan.h>.
 *
 * In a ported driver, <linux/printk.h> includes this. So it must not need that header itself.
 */
#ifndef _LINUX_TRACECHAN_STORE_H
#define _LINUX_TRACECHAN_STORE_H

#include <linux/build_bug.h>
#include <linux/compiler.h>
#include <linux/const.h>
#include <linux/tracechan/each.h>
#include <linux/tracechan/shared.h>
#include <linux/types.h>
#include <uapi/linux/tracechan_image.h>

#define TCHAN_FORMAT_MAX	3072
#define TCHAN_PACKED_MAX	32

/* An argument's C type, and the start of its step in a site's plan. */
#define __TCHAN_INT32		0
#define __TCHAN_INT64		1
#define __TCHAN_OTHER		2
#define __TCHAN_BYTES		7
/* These two are stored as the name that dev_printk() or netdev_printk() would print. */
#define __TCHAN_DEVICE		(__TCHAN_OTHER | 1 << 3)
#define __TCHAN_NETDEV		(__TCHAN_OTHER | 2 << 3)

struct __tchan_device;
struct __tchan_netdev;
struct tchan_channel;
struct tchan_name;

/* As many bytes as the argument before says; with __TCHAN_BYTES_CUT, there were more. */
struct __tchan_bytes;

#define __TCHAN_BYTES_CUT	0x80000000U

static __always_inline const struct __tchan_bytes *__tchan_bytes(const void *data)
{
	return data;
}

/* Keeps CONFIG_INIT_STACK_ALL_ZERO from clearing a buffer while its group is off. */
#if __has_attribute(__uninitialized__)
#define __tchan_uninitialized	__attribute__((__uninitialized__))
#else
#define __tchan_uninitialized
#endif

/* These flags are beside TCHAN_SITE_*, and are not in the image. */
#define __TCHAN_SITE_UNWIND	0x100	/* the recorder gives each record the caller's stack */
#define __TCHAN_SITE_UNLISTED	0x200	/* another site stands for the same call */
#define __TCHAN_SITE_GRAVE	0x400	/* its level is not constant, but at most TCHAN_WARN */
#define __TCHAN_SITE_LESSER	0x800	/* its level is not constant, but above TCHAN_WARN */
#define __TCHAN_SITE_PRINTED	0x1000	/* its message goes to the kernel log by itself */

/* Every call's arguments start with its mask and level. */
#define __TCHAN_LEADING		2
#define __TCHAN_MAX_COUNT	(__TCHAN_LEADING + TCHAN_MAX_ARGS)

enum __tchan_switch_kind {
	__TCHAN_GATED,		/* this kind and the next start a struct __tchan_gate */
	__TCHAN_TIMER_START,
	__TCHAN_ONCE,		/* these two start a struct __tchan_limit, and so a gate */
	__TCHAN_RATELIMITED,
	__TCHAN_PORTED,		/* this starts a struct __tchan_port */
};

enum __tchan_switch_state {
	__TCHAN_AS_CHANNEL,
	__TCHAN_ALWAYS,
	__TCHAN_NEVER,
};

/* What a user has asked of one call. The members are of the two enums above. */
struct __tchan_switch {
	u8 kind;
	u8 state;
};

/* The table of an enum or of flags, as fields.h has it. */
struct __tchan_table {
	const struct tchan_name *names;
	size_t count;
};

/**
 * struct tchan_site - one for each call, in the driver's data
 * @mark: see shared.h
 * @next: takes its place once the recorder has found the site
 * @traits: why its records may need the slow path. The recorder clears the bits that do not hold.
 * @short_span: in ticks; 0 if the id does not fit in a short head
 * @stem: what the heads of its records have in common
 * @flags: TCHAN_SITE_* and __TCHAN_SITE_*
 * @ready: its description is in the dictionary, and @short_span, @stem and @level_word are set
 * @type: enum tchan_site_type
 * @level: if that is constant, and otherwise 0
 * @first: the first argument that is stored: 0 or __TCHAN_LEADING
 * @count: its arguments, with the leading ones
 * @level_word: the word of the payload that holds a level which is not constant
 * @line: in @file
 * @mask: if that is constant, and otherwise 0
 * @suspects: the bits in @traits of the triggers that it has been found able to match
 * @control: its switch, or NULL
 * @tables: those of its fields, ended by an empty one; or NULL
 * @text: its format, or its name and the descriptors of its fields
 * @file: where it is
 * @function: in which function
 * @module: in which module
 * @holder: only for a site that the recorder has made itself
 * @plan: the C type of each argument, and from the first call on how to capture it
 */
struct tchan_site {
	union {
		unsigned long mark;
		struct tchan_site *next;
	};
	unsigned long traits;
	u64 short_span;
	u32 stem;
	u16 flags;
	bool ready;
	u8 type;
	u8 level;
	u8 first;
	u8 count;
	u8 level_word;
	u32 line;
	u64 mask;
	unsigned long suspects;
	struct __tchan_switch *control;
	const struct __tchan_table *tables;
	const char *text;
	const char *file;
	const char *function;
	const char *module;
	u16 holder;
	u16 plan[];
};

/*
 * Integers, packed by the caller. The number is their size in bytes. On x86, reading the clock
 * overwrites the register of the third argument, so that is left unused where the others suffice.
 */
void __tchan_write0(const struct tchan_channel *chan, struct tchan_site *site);
void __tchan_write4(const struct tchan_channel *chan, struct tchan_site *site, u64 unused, u64 a);
void __tchan_write8(const struct tchan_channel *chan, struct tchan_site *site, u64 unused, u64 a);
void __tchan_write12(const struct tchan_channel *chan, struct tchan_site *site, u64 unused,
		     u64 a, u64 b);
void __tchan_write16(const struct tchan_channel *chan, struct tchan_site *site, u64 unused,
		     u64 a, u64 b);
void __tchan_write20(const struct tchan_channel *chan, struct tchan_site *site, u64 unused,
		     u64 a, u64 b, u64 c);
void __tchan_write24(const struct tchan_channel *chan, struct tchan_site *site, u64 unused,
		     u64 a, u64 b, u64 c);
void __tchan_write28(const struct tchan_channel *chan, struct tchan_site *site,
		     u64 a, u64 b, u64 c, u64 d);
void __tchan_write32(const struct tchan_channel *chan, struct tchan_site *site,
		     u64 a, u64 b, u64 c, u64 d);

/* More 64-bit integers than fit in registers. */
void __tchan_write_words(const struct tchan_channel *chan, struct tchan_site *site,
			 const u64 *words,
			 size_t count);

/* A 64-bit length, and that many bytes. */
void __tchan_write_bytes(const struct tchan_channel *chan, struct tchan_site *site, u64 length,
			 u64 bytes);

/* A 32-bit integer and a pointer, which may be the two arguments of a %*ph. */
void __tchan_capture_pair(const struct tchan_channel *chan, struct tchan_site *site, u64 number,
			  u64 pointer);

/* Anything else. Up to four arguments go in registers, which spares the caller a stack canary. */
void __tchan_capture1(const struct tchan_channel *chan, struct tchan_site *site, u64 a);
void __tchan_capture2(const struct tchan_channel *chan, struct tchan_site *site, u64 a, u64 b);
void __tchan_capture3(const struct tchan_channel *chan, struct tchan_site *site,
		      u64 a, u64 b, u64 c);
void __tchan_capture4(const struct tchan_channel *chan, struct tchan_site *site,
		      u64 a, u64 b, u64 c, u64 d);
void __tchan_capture(const struct tchan_channel *chan, struct tchan_site *site, const u64 *args);

/* Any value at all, for no instruction. */
static __always_inline u64 __tchan_unused(void)
{
	u64 value;

	asm volatile("" : "=r"(value));
	return value;
}

static __always_inline void __tchan_write(const struct tchan_channel *chan, struct tchan_site *site,
					  const u64 *word, unsigned int size)
{
	if (size == 0)
		__tchan_write0(chan, site);
	else if (size == 4)
		__tchan_write4(chan, site, __tchan_unused(), word[0]);
	else if (size == 8)
		__tchan_write8(chan, site, __tchan_unused(), word[0]);
	else if (size == 12)
		__tchan_write12(chan, site, __tchan_unused(), word[0], word[1]);
	else if (size == 16)
		__tchan_write16(chan, site, __tchan_unused(), word[0], word[1]);
	else if (size == 20)
		__tchan_write20(chan, site, __tchan_unused(), word[0], word[1], word[2]);
	else if (size == 24)
		__tchan_write24(chan, site, __tchan_unused(), word[0], word[1], word[2]);
	else if (size == 28)
		__tchan_write28(chan, site, word[0], word[1], word[2], word[3]);
	else
		__tchan_write32(chan, site, word[0], word[1], word[2], word[3]);
}

/*
 * All but the values in @args is constant, so this folds to one call. @wide, @other and
 * @bytes have a bit for each argument that is __TCHAN_INT64, no integer, or __TCHAN_BYTES.
 */
static __always_inline void __tchan_call(const struct tchan_channel *chan, struct tchan_site *site,
					 const u64 *args, unsigned int count, u64 wide, u64 other,
					 u64 bytes)
{
	const unsigned int nr_wide = __builtin_popcountll(wide);
	const unsigned int size = 4 * (count + nr_wide);
	unsigned int i, next_word = 0, next_half = 2 * nr_wide;
	u64 word[TCHAN_PACKED_MAX / 8] = {};

	if (size > TCHAN_PACKED_MAX && nr_wide == count) {
		__tchan_write_words(chan, site, args, count);
		return;
	}
	if (count == 2 && wide == 0x1 && bytes == 0x2) {
		__tchan_write_bytes(chan, site, args[0], args[1]);
		return;
	}
	if (count == 2 && !wide && other == 0x2) {
		__tchan_capture_pair(chan, site, args[0], args[1]);
		return;
	}
	if (other || size > TCHAN_PACKED_MAX) {
		if (count > TCHAN_PACKED_MAX / 8) {
			__tchan_capture(chan, site, args);
			return;
		}
#pragma GCC unroll 4
		for (i = 0; i < count; i++)
			word[i] = args[i];
		if (count == 1)
			__tchan_capture1(chan, site, word[0]);
		else if (count == 2)
			__tchan_capture2(chan, site, word[0], word[1]);
		else if (count == 3)
			__tchan_capture3(chan, site, word[0], word[1], word[2]);
		else
			__tchan_capture4(chan, site, word[0], word[1], word[2], word[3]);
		return;
	}

#pragma GCC unroll 8
	for (i = 0; i < count; i++) {
		if (wide >> i & 1) {
			word[next_word++] = args[i];
		} else {
			word[next_half / 2] |= (u64)(u32)args[i] << (next_half % 2 * 32);
			next_half++;
		}
	}
	__tchan_write(chan, site, word, size);
}

/* The conditional promotes small integers and bit-fields, and makes arrays pointers. */
#define __TCHAN_TYPE(arg)						\
	_Generic(0 ? (arg) : (arg),					\
		 int : __TCHAN_INT32,					\
		 unsigned int : __TCHAN_INT32,				\
		 long : __TCHAN_INT64,					\
		 unsigned long : __TCHAN_INT64,				\
		 long long : __TCHAN_INT64,				\
		 unsigned long long : __TCHAN_INT64,			\
		 const struct __tchan_bytes * : __TCHAN_BYTES,		\
		 const struct __tchan_device * : __TCHAN_DEVICE,	\
		 const struct __tchan_netdev * : __TCHAN_NETDEV,	\
		 default : __TCHAN_OTHER)

#define __TCHAN_VALUE(arg)	((__force u64)(arg))

static __always_inline u64 __tchan_bits(const u8 *types, unsigned int count, u8 least, u8 most)
{
	unsigned int i;
	u64 bits = 0;

#pragma GCC unroll 34
	for (i = 0; i < count; i++)
		bits |= (u64)(types[i] >= least && types[i] <= most) << i;
	return bits;
}

#define __TCHAN_CONSTANT(value)	__builtin_choose_expr(__is_constexpr(value), value, 0)

/*
 * Each of these takes the caller's expressions for the mask and level, which it
 * uses only if they are constant, and arguments that start with their values.
 */

#define __TCHAN_FIRST(mask, level) \
	(__is_constexpr(mask) && __is_constexpr(level) ? __TCHAN_LEADING : 0)

#ifdef __CHECKER__
/* In an inline function, sparse misplaces the initializer of a member that is an array. */
#define __TCHAN_PLAN(...)
#else
#define __TCHAN_PLAN(...)	.plan = { __TCHAN_EACH(__TCHAN_TYPE, __VA_ARGS__) },
#endif

/* Defines a site, but does not evaluate the arguments. */
#define __TCHAN_SITE(name, site_switch, site_type, site_flags, site_mask, site_level,	\
		     site_tables, site_text, ...)					\
	static_assert(sizeof(site_text) <= TCHAN_FORMAT_MAX, "format too long");	\
	static struct tchan_site name = {						\
		.mark = __TCHAN_MARK(name, __TCHAN_SITE_MARK),				\
		.traits = ~0UL,								\
		.flags = site_flags,							\
		.type = site_type,							\
		.level = __TCHAN_CONSTANT(site_level),					\
		.first = __TCHAN_FIRST(site_mask, site_level),				\
		.count = __TCHAN_COUNT(__VA_ARGS__),					\
		.line = __LINE__,							\
		.mask = __TCHAN_CONSTANT(site_mask),					\
		.control = (struct __tchan_switch *)(site_switch),			\
		.tables = site_tables,							\
		.text = site_text,							\
		.file = __FILE__,							\
		.function = __func__,							\
		.module = KBUILD_MODNAME,						\
		__TCHAN_PLAN(__VA_ARGS__)						\
	}

/* Stores one record, whatever the gate says. It is no tail call, which a stack would miss. */
#define __tchan_store(chan, site, mask, level, ...)					\
do {											\
	enum {										\
		__tchan_first = __TCHAN_FIRST(mask, level),				\
		__tchan_stored = __TCHAN_COUNT(__VA_ARGS__) - __tchan_first,		\
	};										\
	static const u8 __tchan_types[] = { __TCHAN_EACH(__TCHAN_TYPE, __VA_ARGS__) };	\
											\
	__tchan_call(chan, site,							\
		     (const u64[]){ __TCHAN_EACH(__TCHAN_VALUE, __VA_ARGS__) } +	\
		     __tchan_first, __tchan_stored,					\
		     __tchan_bits(__tchan_types + __tchan_first, __tchan_stored,	\
				  __TCHAN_INT64, __TCHAN_INT64),			\
		     __tchan_bits(__tchan_types + __tchan_first, __tchan_stored,	\
				  __TCHAN_OTHER, __TCHAN_NETDEV),			\
		     __tchan_bits(__tchan_types + __tchan_first, __tchan_stored,	\
				  __TCHAN_BYTES, __TCHAN_BYTES));			\
	asm volatile("");								\
} while (0)

static inline __printf(1, 2) void __tchan_printf_like(const char *format, ...)
{
}

#define __tchan_check_format(...) \
	(0 ? __tchan_printf_like(__VA_ARGS__) : (void)0)

#endif /* _LINUX_TRACECHAN_STORE_H */
