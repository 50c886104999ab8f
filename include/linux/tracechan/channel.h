/* SPDX-License-Identifier: GPL-2.0 */
/* Channels and their gates. Include <linux/tracechan.h>. */
#ifndef _LINUX_TRACECHAN_CHANNEL_H
#define _LINUX_TRACECHAN_CHANNEL_H

#include <linux/bits.h>
#include <linux/compiler.h>
#include <linux/err.h>
#include <linux/percpu.h>
#include <linux/sizes.h>
#include <linux/tracechan/shared.h>
#include <linux/types.h>
#include <uapi/linux/tracechan_image.h>
#include <uapi/linux/tracechan_netlink.h>

#define TCHAN_NR_LEVELS		(TCHAN_VERBOSE - TCHAN_ERR + 1)

/* Keep recording while the recorder is frozen. For rare records about a crash. */
#define TCHAN_IGNORE_FREEZE	BIT(0)
/* Never echo. For a channel in which printing a line would cause more records. */
#define TCHAN_NO_ECHO		BIT(1)

struct device;
struct tchan_core;
struct tchan_percpu;

/**
 * struct tchan_channel - a named history with its own rings and settings
 * @name: up to 63 printable characters, none of "/=;,*" or a space
 * @groups: a name for each bit in use: [a-z][a-z0-9_]*, up to 31 characters,
 *	and not "all", "none" or "off"
 * @mask: the groups that are on by default
 * @level: the default level; TCHAN_INFO if omitted
 * @size: the default bytes per CPU; 64K if omitted
 * @stack_mask: the groups whose every record has a stack, by default
 * @echo_level: by default, records at this level or a graver one also go to the
 *	kernel log, whatever @level is; none if omitted. Errors and warnings, and
 *	records up to TCHAN_INFO that have no group, do so without a recorder too.
 * @on_check: what a failed tchan_check() does by default, besides its record
 * @flags: TCHAN_IGNORE_FREEZE, TCHAN_NO_ECHO
 * @changed: if set, called after tchan_enabled() may have changed, as the channel
 *	registers and unregisters too. It may sleep, but not register or unregister
 *	a channel. Calls do not overlap.
 *
 * The recorder copies these when the channel registers, and never changes them.
 */
struct tchan_channel {
	/* private: zero, or as TCHAN_DEFINE() sets them */
	union {
		unsigned long mark;	/* see shared.h */
		struct tchan_channel *next;
	};
	const char *variable;
	u64 gate[TCHAN_NR_LEVELS];	/* for each level, the groups that record */
	u32 folded[TCHAN_NR_LEVELS];	/* the two halves of each gate, ORed together */
	u8 gate_level;
	unsigned long slow;		/* the traits of sites that need a second look */
	unsigned long special;		/* those that then need the slow path */
	u64 stacked;			/* the groups that need it too */
	struct tchan_percpu __percpu *percpu;
	struct tchan_core *core;

	/* public: */
	const char *name;
	const char *groups[TCHAN_MAX_GROUPS];
	u64 mask;
	enum tchan_level level;
	size_t size;
	u64 stack_mask;
	enum tchan_level echo_level;
	enum tchan_on_check on_check;
	unsigned int flags;
	void (*changed)(const struct tchan_channel *chan);
};

/**
 * TCHAN_DEFINE() - define a channel
 * @variable: the struct tchan_channel to define
 * @channel_name: what users call it
 * @...: designated initializers for its other members
 */
#define TCHAN_DEFINE(variable, channel_name, ...)					\
	struct tchan_channel variable = {						\
		__TCHAN_ECHO_GATES, __TCHAN_FINDABLE(variable) .name = channel_name,	\
		__VA_ARGS__								\
	}

/*
 * An initializer cannot look at .echo_level. So until a channel is registered, its
 * gates pass whatever it might echo, and tchan_enabled() takes a second look.
 */
#define __TCHAN_ECHO_GATES								\
	.gate = { ~0ULL, ~0ULL }, .folded = { ~0U, ~0U }, .gate_level = TCHAN_INFO,	\
	.slow = ~0UL, .special = ~0UL

static __always_inline bool __tchan_passes_echo_gates(u64 mask, unsigned int level)
{
	return level <= (mask ? TCHAN_WARN : TCHAN_INFO);
}

/* Whether @chan sends a record to the kernel log while it has no recorder. */
static __always_inline bool __tchan_echoes_alone(const struct tchan_channel *chan, u64 mask,
						 unsigned int level)
{
	return __tchan_passes_echo_gates(mask, level) && chan->echo_level >= TCHAN_ERR &&
	       level <= chan->echo_level && (!mask || mask & chan->mask) &&
	       !(chan->flags & TCHAN_NO_ECHO);
}

/* This folds to a constant. */
static __always_inline bool __tchan_is_variable(const struct tchan_channel *chan)
{
	return __builtin_object_size(chan, 2) >= sizeof(*chan);
}

/*
 * One comparison tells that a pointer is neither NULL nor an error, if its bound is __TCHAN_BOUND.
 * No pointer is within __TCHAN_NO_BOUND.
 */
#if defined(CONFIG_X86) && !defined(CONFIG_UML)
/* Here the kernel's addresses are negative. */
#define __TCHAN_BOUND			(-MAX_ERRNO)
#define __TCHAN_NO_BOUND		(-__LONG_MAX__ - 1)
#define __tchan_is_within(chan, bound)	((long)(chan) < (bound))
#else
#define __TCHAN_BOUND			(-MAX_ERRNO - 1)
#define __TCHAN_NO_BOUND		0
#define __tchan_is_within(chan, bound)	((unsigned long)(chan) - 1 < (unsigned long)(long)(bound))
#endif

static __always_inline bool __tchan_is_channel(const struct tchan_channel *chan)
{
	return __tchan_is_variable(chan) || likely(__tchan_is_within(chan, __TCHAN_BOUND));
}

#ifndef TCHAN_COMPILE_OUT

#define __TCHAN_COMPILED_IN	true
#define __TCHAN_FINDABLE(chan) \
	.mark = __TCHAN_MARK(chan, __TCHAN_CHANNEL_MARK), .variable = #chan,

/**
 * tchan_register() - start recording a channel
 * @chan: the channel
 *
 * A channel that was registered under this name before carries on with its
 * history and settings. If there is no memory for its rings, the channel
 * registers without them and counts its records as lost. If the recorder cannot
 * take it at all, it stays untraced, which "tracectl status" shows.
 *
 * Context: May sleep. Not with the CPU hotplug lock held, as in its callbacks.
 * Return: 0, also if it stays untraced; -EINVAL for a bad name, group, level or
 * size; -EEXIST if the name is in use. The driver can go on in every case.
 */
int tchan_register(struct tchan_channel *chan);

/**
 * tchan_unregister() - stop recording a channel
 * @chan: the channel; nothing happens if it is not registered
 *
 * Its history and settings stay. Logging on it afterwards, or meanwhile, is safe.
 *
 * Context: May sleep. Not with the CPU hotplug lock held, as in its callbacks.
 */
void tchan_unregister(struct tchan_channel *chan);

/**
 * tchan_instance_create() - make and register a channel for one device
 * @base: the channel whose groups and settings it starts with
 * @suffix: it is named "<base>.<suffix>", with '_' for what a name cannot hold
 *
 * It has its own rings and settings. A device that comes back carries on with them.
 *
 * Context: As for tchan_register().
 * Return: a channel, never an error. One that cannot be registered stays untraced.
 */
struct tchan_channel *tchan_instance_create(const struct tchan_channel *base, const char *suffix);

/**
 * tchan_instance_destroy() - unregister and free an instance
 * @chan: from tchan_instance_create(), and no longer logged on; may be NULL or an error
 *
 * Context: As for tchan_unregister().
 */
void tchan_instance_destroy(struct tchan_channel *chan);

/**
 * devm_tchan_instance_create() - an instance that goes with its device's driver
 * @dev: the device, whose name is the suffix
 * @base: as for tchan_instance_create()
 *
 * Context: As for tchan_register().
 * Return: as from tchan_instance_create().
 */
struct tchan_channel *devm_tchan_instance_create(struct device *dev,
						 const struct tchan_channel *base);

#else /* TCHAN_COMPILE_OUT: every gate is shut, so the compiler drops what is behind it. */

#define __TCHAN_COMPILED_IN	false
#define __TCHAN_FINDABLE(chan)

static inline int tchan_register(struct tchan_channel *chan)
{
	return 0;
}

static inline void tchan_unregister(struct tchan_channel *chan)
{
}

static inline struct tchan_channel *tchan_instance_create(const struct tchan_channel *base,
							  const char *suffix)
{
	return (struct tchan_channel *)base;
}

static inline void tchan_instance_destroy(struct tchan_channel *chan)
{
}

static inline struct tchan_channel *devm_tchan_instance_create(struct device *dev,
							       const struct tchan_channel *base)
{
	return (struct tchan_channel *)base;
}

#endif /* TCHAN_COMPILE_OUT */

static __always_inline u32 __tchan_fold(u64 mask)
{
	return (mask | mask >> 32) & 0xffffffff;
}

/* A constant of 64 bits takes an instruction of its own, and one of 32 bits does not. */
static __always_inline bool __tchan_has_group(struct tchan_channel *chan, unsigned int index,
					      u64 mask)
{
	u32 *const halves = (u32 *)&chan->gate[index];

	if (!__builtin_constant_p(mask) || mask < BIT_ULL(31))
		return __tchan_load(chan->gate[index]) & mask;
	if (!(mask << 32) || !(mask >> 32))
		return __tchan_load(halves[!(mask << 32)]) & __tchan_fold(mask);
	return unlikely(__tchan_load(chan->folded[index]) & __tchan_fold(mask)) &&
	       __tchan_load(chan->gate[index]) & mask;
}

static __always_inline bool __tchan_gate_is_open(struct tchan_channel *chan, u64 mask,
						 unsigned int level)
{
	unsigned int index = level - TCHAN_ERR;

	/* Any level below TCHAN_ERR counts as that. */
	if (unlikely(index >= TCHAN_NR_LEVELS)) {
		if (level > TCHAN_VERBOSE)
			return false;
		index = 0;
	}
	if (!mask)
		return index + TCHAN_ERR <= __tchan_load(chan->gate_level);
	return __tchan_has_group(chan, index, mask);
}

/* @chan is known to be a channel. */
static __always_inline bool __tchan_passes_gates(const struct tchan_channel *chan, u64 mask,
						 unsigned int level)
{
	struct tchan_channel *gates = (struct tchan_channel *)chan;
	bool may_echo;

	if (likely(!__tchan_gate_is_open(gates, mask, level)))
		return false;
	/* The usual call, with a constant group and a lesser level, needs no second look. */
	may_echo = __tchan_passes_echo_gates(mask, level);
	if ((__builtin_constant_p(may_echo) || (__builtin_constant_p(mask) && mask)) &&
	    likely(!may_echo))
		return true;
	return likely(__tchan_load(gates->core)) || __tchan_echoes_alone(chan, mask, level);
}

/**
 * tchan_enabled() - whether a record would be kept or echoed
 * @chan: the channel
 * @mask: the record's groups, or 0
 * @level: the record's level
 *
 * Return: true if @level is at most the channel's, and @mask is 0 or shares a
 * bit with the channel's. Always false under TCHAN_COMPILE_OUT. This is no call
 * site, so switching a site does not change it.
 */
static __always_inline bool tchan_enabled(const struct tchan_channel *chan, u64 mask,
					  unsigned int level)
{
	return __TCHAN_COMPILED_IN && __tchan_is_channel(chan) &&
	       __tchan_passes_gates(chan, mask, level);
}

/**
 * tchan_any_enabled() - whether any group in a range of bits is on at a level
 * @chan: the channel
 * @first: the lowest bit
 * @last: the highest bit, which is included; up to 63
 * @level: the level
 *
 * Return: as tchan_enabled() for those bits; false if the range is empty.
 */
static __always_inline bool tchan_any_enabled(const struct tchan_channel *chan, unsigned int first,
					      unsigned int last, unsigned int level)
{
	last = last < TCHAN_MAX_GROUPS ? last : TCHAN_MAX_GROUPS - 1;
	return first <= last &&
	       tchan_enabled(chan, ~0ULL << first & ~0ULL >> (TCHAN_MAX_GROUPS - 1 - last), level);
}

#endif /* _LINUX_TRACECHAN_CHANNEL_H */
