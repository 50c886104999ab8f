/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a call site expands to. Nothing here is for drivers to use directly:
 * include <linux/tracechan.h>.
 */
#ifndef _LINUX_TRACECHAN_SITE_H
#define _LINUX_TRACECHAN_SITE_H

#include <linux/build_bug.h>
#include <linux/compiler.h>
#include <linux/const.h>
#include <linux/kernel.h>
#include <linux/printk.h>
#include <linux/string.h>
#include <linux/tracechan/channel.h>
#include <linux/tracechan/each.h>
#include <linux/types.h>
#include <uapi/linux/tracechan_image.h>

#define TCHAN_FORMAT_MAX	3072
#define TCHAN_PACKED_MAX	32

/* An argument's C type, and the start of its step in a site's plan. */
#define __TCHAN_INT32		0
#define __TCHAN_INT64		1
#define __TCHAN_OTHER		2
#define __TCHAN_BYTES		7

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

/* Beside TCHAN_SITE_*, and not in the image: the recorder gives each record the caller's stack. */
#define __TCHAN_SITE_UNWIND	0x80

/* Every call's arguments start with its mask and level. */
#define __TCHAN_LEADING		2
#define __TCHAN_MAX_COUNT	(__TCHAN_LEADING + TCHAN_MAX_ARGS)

/*
 * One for each call, in the driver's data. The recorder keeps no pointer to it:
 * at the first call it copies the description into its dictionary, and fills in
 * @short_span, @stem, @ready, @level_word, and the @plan of how to capture each argument.
 */
struct tchan_site {
	u64 short_span;		/* in ticks; 0 if the id does not fit in a short head */
	u32 stem;
	u8 ready;
	u8 type;
	u8 flags;
	u8 level;
	u8 first;		/* the first argument stored: 0 or __TCHAN_LEADING */
	u8 count;		/* arguments, with the leading ones */
	u8 level_word;		/* the word of the payload that holds a run-time level */
	u32 line;
	u64 mask;
	const char *text;
	const char *file;
	const char *function;
	const char *module;
	u16 holder;		/* only for a site that the recorder has made itself */
	u16 plan[];
};

/* Integers, packed by the caller. The number is their size in bytes. */
void __tchan_write0(const struct tchan_channel *chan, struct tchan_site *site);
void __tchan_write4(const struct tchan_channel *chan, struct tchan_site *site, u64 a);
void __tchan_write8(const struct tchan_channel *chan, struct tchan_site *site, u64 a);
void __tchan_write12(const struct tchan_channel *chan, struct tchan_site *site, u64 a, u64 b);
void __tchan_write16(const struct tchan_channel *chan, struct tchan_site *site, u64 a, u64 b);
void __tchan_write20(const struct tchan_channel *chan, struct tchan_site *site,
		     u64 a, u64 b, u64 c);
void __tchan_write24(const struct tchan_channel *chan, struct tchan_site *site,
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

static __always_inline void __tchan_write(const struct tchan_channel *chan, struct tchan_site *site,
					  const u64 *word, unsigned int size)
{
	if (size == 0)
		__tchan_write0(chan, site);
	else if (size == 4)
		__tchan_write4(chan, site, word[0]);
	else if (size == 8)
		__tchan_write8(chan, site, word[0]);
	else if (size == 12)
		__tchan_write12(chan, site, word[0], word[1]);
	else if (size == 16)
		__tchan_write16(chan, site, word[0], word[1]);
	else if (size == 20)
		__tchan_write20(chan, site, word[0], word[1], word[2]);
	else if (size == 24)
		__tchan_write24(chan, site, word[0], word[1], word[2]);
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
	if (count == 2 && wide == BIT(0) && bytes == BIT(1)) {
		__tchan_write_bytes(chan, site, args[0], args[1]);
		return;
	}
	if (count == 2 && !wide && other == BIT(1)) {
		__tchan_capture_pair(chan, site, args[0], args[1]);
		return;
	}
	if (other || size > TCHAN_PACKED_MAX) {
		if (count > ARRAY_SIZE(word)) {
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

/* Defines a site, but does not evaluate the arguments. */
#define __TCHAN_SITE(name, site_type, site_flags, site_mask, site_level, site_text, ...) \
	static_assert(sizeof(site_text) <= TCHAN_FORMAT_MAX, "format too long");	\
	static struct tchan_site name = {						\
		.type = site_type,							\
		.flags = site_flags,							\
		.level = __TCHAN_CONSTANT(site_level),					\
		.first = __TCHAN_FIRST(site_mask, site_level),				\
		.count = __TCHAN_COUNT(__VA_ARGS__),					\
		.line = __LINE__,							\
		.mask = __TCHAN_CONSTANT(site_mask),					\
		.text = site_text,							\
		.file = __FILE__,							\
		.function = __func__,							\
		.module = KBUILD_MODNAME,						\
		.plan = { __TCHAN_EACH(__TCHAN_TYPE, __VA_ARGS__) },			\
	}

/* Stores one record, whatever the gate says. It is no tail call, which a stack would miss. */
#define __tchan_store(chan, type, flags, mask, level, text, ...)			\
do {											\
	enum {										\
		__tchan_first = __TCHAN_FIRST(mask, level),				\
		__tchan_stored = __TCHAN_COUNT(__VA_ARGS__) - __tchan_first,		\
	};										\
	__TCHAN_SITE(__tchan_site, type, flags, mask, level, text, __VA_ARGS__);	\
	static const u8 __tchan_types[] = { __TCHAN_EACH(__TCHAN_TYPE, __VA_ARGS__) };	\
											\
	__tchan_call(chan, &__tchan_site,						\
		     (const u64[]){ __TCHAN_EACH(__TCHAN_VALUE, __VA_ARGS__) } +	\
		     __tchan_first, __tchan_stored,					\
		     __tchan_bits(__tchan_types + __tchan_first, __tchan_stored,	\
				  __TCHAN_INT64, __TCHAN_INT64),			\
		     __tchan_bits(__tchan_types + __tchan_first, __tchan_stored,	\
				  __TCHAN_OTHER, __TCHAN_BYTES),			\
		     __tchan_bits(__tchan_types + __tchan_first, __tchan_stored,	\
				  __TCHAN_BYTES, __TCHAN_BYTES));			\
	asm volatile("");								\
} while (0)

/* The line that the recorder would echo. @format is a literal. */
#define __tchan_printk(chan, level, format, ...)					\
	_printk(KERN_SOH "%c%s: " format "%s", '0' + ((level) < TCHAN_ERR ? TCHAN_ERR : (level)), \
		(chan)->name, ##__VA_ARGS__, (" " format)[sizeof(format) - 1] == '\n' ? "" : "\n")

/* Only the recorder can print fields, so without it the record's name has to do. */
#define __tchan_printk_name(chan, text, mask_value, level_value, ...)			\
	__tchan_printk(chan, level_value, "%.*s", (int)strcspn(text, TCHAN_FIELD_START), text)

#define __tchan_record(chan, type, flags, mask, level, text, ...)			\
do {											\
	if (__TCHAN_COMPILED_IN)							\
		__tchan_store(chan, type, flags, mask, level, text, __VA_ARGS__);	\
	else										\
		__tchan_printk_name(chan, text, __VA_ARGS__);				\
} while (0)

/* Runs a statement if the gate is open. It has the three values, for __tchan_put(). */
#define __tchan_gated(chan, mask, level, ...)						\
do {											\
	const struct tchan_channel *const __tchan_chan = (chan);			\
	const u64 __tchan_mask = (mask);						\
	const unsigned int __tchan_level = (level);					\
											\
	if (__tchan_wanted(__tchan_chan, __tchan_mask, __tchan_level))			\
		__VA_ARGS__;								\
} while (0)

#define __tchan_put(type, flags, mask, level, text, ...)				\
	__tchan_record(__tchan_chan, type, flags, mask, level, text, __tchan_mask,	\
		       __tchan_level, ##__VA_ARGS__)

static inline __printf(1, 2) void __tchan_printf_like(const char *format, ...)
{
}

#define __tchan_check_format(...) \
	(0 ? __tchan_printf_like(__VA_ARGS__) : (void)0)

/* Within __tchan_gated(): runs @put, which records this message, or prints the message. */
#define __tchan_message(put, format, ...)						\
do {											\
	__tchan_check_format(format, ##__VA_ARGS__);					\
	if (__TCHAN_COMPILED_IN)							\
		put;									\
	else										\
		__tchan_printk(__tchan_chan, __tchan_level, format, ##__VA_ARGS__);	\
} while (0)

#endif /* _LINUX_TRACECHAN_SITE_H */
