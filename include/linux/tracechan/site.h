/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a call expands to: a gate, and behind it a site. Nothing here is for drivers to use
 * directly: include <linux/tracechan.h>.
 */
#ifndef _LINUX_TRACECHAN_SITE_H
#define _LINUX_TRACECHAN_SITE_H

#include <linux/jump_label.h>
#include <linux/kernel.h>
#include <linux/printk.h>
#include <linux/string.h>
#include <linux/tracechan/channel.h>
#include <linux/tracechan/store.h>

/**
 * struct __tchan_gate - the switch of a call that has a channel
 * @control: its state
 * @bound: a call whose channel is a pointer has to check that pointer anyway. While the site is
 *	switched, this bound makes the check fail.
 * @key: is enabled for that same time. A call whose channel is a variable tests this instead.
 * @channel: the call's first argument, as it was written
 * @origin: the variable that the recorder has found under that name, or NULL
 */
struct __tchan_gate {
	struct __tchan_switch control;
	long bound;
	struct static_key_false key;
	const char *channel;
	const struct tchan_channel *origin;
};

#define __TCHAN_GATE(switch_kind, chan) \
	{ .control = { switch_kind }, .bound = __TCHAN_BOUND, .key = STATIC_KEY_FALSE_INIT, \
	  .channel = #chan }

static __always_inline bool __tchan_follows_channel(struct __tchan_gate *gate,
						    const struct tchan_channel *chan)
{
	if (__tchan_is_variable(chan))
		return !static_branch_unlikely(&gate->key);
	return __tchan_is_within(chan, __tchan_load(gate->bound));
}

/* Whether a call does anything. When it is compiled out, it may still echo. */
static __always_inline bool __tchan_wanted(struct __tchan_gate *gate,
					   const struct tchan_channel *chan, u64 mask,
					   unsigned int level)
{
	if (!__TCHAN_COMPILED_IN)
		return __tchan_passes_echo_gates(mask, level) && __tchan_is_channel(chan) &&
		       __tchan_echoes_alone(chan, mask, level);
	if (likely(__tchan_follows_channel(gate, chan)))
		return __tchan_passes_gates(chan, mask, level);
	if (likely(__tchan_load(gate->control.state) != __TCHAN_ALWAYS) ||
	    !__tchan_is_channel(chan))
		return false;
	return READ_ONCE(chan->core) || __tchan_echoes_alone(chan, mask, level);
}

/* The line that the recorder would echo. @format is a literal. */
#define __tchan_printk(chan, level, format, ...)					\
	_printk(KERN_SOH "%c%s: " format "%s", '0' + ((level) < TCHAN_ERR ? TCHAN_ERR : (level)), \
		(chan)->name, ##__VA_ARGS__, (" " format)[sizeof(format) - 1] == '\n' ? "" : "\n")

/* Declares the three values, which the macros below use. */
#define __TCHAN_EVALUATE(chan, mask, level)						\
	const struct tchan_channel *const __tchan_chan = (chan);			\
	const u64 __tchan_mask = (mask);						\
	const unsigned int __tchan_level = (level)

#define __tchan_passes(gate)	__tchan_wanted(gate, __tchan_chan, __tchan_mask, __tchan_level)

/* Runs a statement if the gate is open. */
#define __tchan_gated(chan, mask, level, ...)						\
do {											\
	static struct __tchan_gate __tchan_switch = __TCHAN_GATE(__TCHAN_GATED, chan);	\
	__TCHAN_EVALUATE(chan, mask, level);						\
											\
	if (__tchan_passes(&__tchan_switch))						\
		__VA_ARGS__;								\
} while (0)

/*
 * Errors and warnings take the slow path. A call whose level is not constant has a second site for
 * them, so that the fast path need not look at the level of its other records.
 */
#define __tchan_record(type, flags, mask, level, tables, text, ...)			\
do {											\
	__TCHAN_SITE(__tchan_site, &__tchan_switch, type,				\
		     (flags) | (__is_constexpr(level) ? 0 : __TCHAN_SITE_LESSER),	\
		     mask, level, tables, text, __VA_ARGS__);				\
	__TCHAN_SITE(__tchan_grave, &__tchan_switch, type,				\
		     (flags) | __TCHAN_SITE_GRAVE | __TCHAN_SITE_UNLISTED,		\
		     mask, level, tables, text, __VA_ARGS__);				\
											\
	/* Only the recorder can print fields, so without it the name has to do. */	\
	if (!__TCHAN_COMPILED_IN)							\
		__tchan_printk(__tchan_chan, __tchan_level, "%.*s",			\
			       (int)strcspn(text, TCHAN_FIELD_START), text);		\
	else										\
		__tchan_store(__tchan_chan,						\
			      __is_constexpr(level) ? &__tchan_site :			\
			      __tchan_either(&__tchan_site, &__tchan_grave, __tchan_level), \
			      mask, level, __VA_ARGS__);				\
} while (0)

static __always_inline struct tchan_site *
__tchan_either(struct tchan_site *lesser, struct tchan_site *grave, unsigned int level)
{
	/* Even where the level turns out to be constant, the listed site has to stay. */
	asm volatile("" : : "m"(lesser->mark));
	if (likely(level > TCHAN_WARN))
		return lesser;
	/* This keeps it a branch, which the compiler can join with that of the gate. */
	asm volatile("");
	return grave;
}

/* Within __tchan_gated(), these two store a record. */
#define __tchan_put(type, flags, mask, level, text, ...)				\
	__tchan_record(type, flags, mask, level, NULL, text, __tchan_mask, __tchan_level, \
		       ##__VA_ARGS__)

/* Runs @put, which records this message, or prints the message. */
#define __tchan_message(put, format, ...)						\
do {											\
	__tchan_check_format(format, ##__VA_ARGS__);					\
	if (__TCHAN_COMPILED_IN)							\
		put;									\
	else										\
		__tchan_printk(__tchan_chan, __tchan_level, format, ##__VA_ARGS__);	\
} while (0)

#endif /* _LINUX_TRACECHAN_SITE_H */
