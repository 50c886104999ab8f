/* SPDX-License-Identifier: GPL-2.0 */
/* Scopes and timers. Include <linux/tracechan.h>. */
#ifndef _LINUX_TRACECHAN_TIMING_H
#define _LINUX_TRACECHAN_TIMING_H

#include <linux/tracechan/fields.h>
#include <linux/tracechan/jump.h>

/* The clock of the records: CLOCK_MONOTONIC, in ns. */
u64 __tchan_now(void);

/* The clock may step back a little, between CPUs or at an update. */
static __always_inline u64 __tchan_since(u64 start_ns)
{
	const s64 elapsed = __tchan_now() - start_ns;

	return elapsed > 0 ? elapsed : 0;
}

/* The compiler keeps this in registers, and folds all that is constant. */
struct __tchan_scope {
	const struct tchan_channel *chan;
	struct tchan_site *end;
	u64 mask;
	unsigned int level;
	bool dynamic;
	u64 start_ns;		/* 0 unless the beginning was recorded */
};

static __always_inline void __tchan_scope_end(const struct __tchan_scope *scope)
{
	u64 duration;

	if (!__TCHAN_COMPILED_IN || likely(!scope->start_ns))
		return;
	duration = __tchan_since(scope->start_ns);
	if (scope->dynamic)
		__tchan_write28(scope->chan, scope->end, scope->mask, scope->start_ns, duration,
				scope->level);
	else
		__tchan_write16(scope->chan, scope->end, __tchan_unused(), scope->start_ns,
				duration);
	asm volatile("");
}

/**
 * tchan_scope() - record the beginning of a block, and its end with the duration
 * @chan: the channel, which must stay registered to the end of the block
 * @mask: the records' groups, or 0
 * @level: the records' level
 * @name: a literal
 * @...: up to 12 values for the beginning, as for tchan_decision()
 *
 * This is a declaration: the scope lasts to the end of the enclosing block,
 * however that is left. A goto or case label that jumps past it does not compile.
 * The end is recorded exactly when the beginning was, whatever happens to the
 * channel's mask and level meanwhile. The task may sleep and migrate.
 */
#define tchan_scope(chan, mask, level, name, ...)					\
	__TCHAN_NO_JUMP_PAST								\
	const struct __tchan_scope __UNIQUE_ID(tchan_scope) __maybe_unused		\
	__attribute__((__cleanup__(__tchan_scope_end))) = ({				\
		static struct __tchan_gate __tchan_switch =				\
			__TCHAN_GATE(__TCHAN_GATED, chan);				\
		__TCHAN_EVALUATE(chan, mask, level);					\
		u64 __tchan_start = 0;							\
		__TCHAN_SITE(__tchan_end, &__tchan_switch, TCHAN_SITE_END,		\
			     __TCHAN_SITE_UNLISTED, mask, level, NULL, "" name,		\
			     __tchan_mask, __tchan_level, __tchan_start, __tchan_start); \
											\
		if (__TCHAN_COMPILED_IN && __tchan_passes(&__tchan_switch)) {		\
			__tchan_start = __tchan_now();					\
			__tchan_put_fields(TCHAN_SITE_BEGIN, 0, mask, level,		\
					   (, __tchan_start), name, ##__VA_ARGS__);	\
		}									\
		(struct __tchan_scope){							\
			__tchan_chan, &__tchan_end, __tchan_mask, __tchan_level,	\
			!__TCHAN_FIRST(mask, level), __tchan_start			\
		};									\
	})

/**
 * struct tchan_timer - time summed over many intervals, and recorded once
 * @start_ns: of the interval that is running, or 0
 * @total_ns: of the intervals so far
 * @count: of those
 * @max_ns: the longest of them
 *
 * It starts as all zeros. Like any variable, it is for its owner to lock.
 */
struct tchan_timer {
	u64 start_ns;
	u64 total_ns;
	u64 count;
	u64 max_ns;
};

/**
 * tchan_timer_start() - begin an interval, if the gate is open
 * @chan: the channel
 * @mask: the groups that tchan_timer_log() will be given
 * @level: the level that it will be given
 * @timer: a pointer to the timer
 *
 * It also begins one while a user has switched on a tchan_timer_log() of the same
 * module that has this @mask and @level.
 */
#define tchan_timer_start(chan, mask, level, timer)					\
do {											\
	static struct __tchan_gate __tchan_switch =					\
		__TCHAN_GATE(__TCHAN_TIMER_START, chan);				\
	__TCHAN_EVALUATE(chan, mask, level);						\
	struct tchan_timer *const __tchan_timer = (timer);				\
	__TCHAN_SITE(__tchan_site, &__tchan_switch, TCHAN_SITE_TIMER,			\
		     __TCHAN_SITE_UNLISTED, mask, level, NULL, "", __tchan_mask,	\
		     __tchan_level);							\
											\
	if (__TCHAN_COMPILED_IN && __tchan_passes(&__tchan_switch)) {			\
		/* The site writes nothing, but the recorder has to find it. */		\
		asm volatile("" : : "m"(__tchan_site.mark));				\
		__tchan_timer->start_ns = __tchan_now();				\
	}										\
} while (0)

/**
 * tchan_timer_stop() - end the interval, if one is running
 * @timer: the timer
 */
static __always_inline void tchan_timer_stop(struct tchan_timer *timer)
{
	u64 elapsed;

	if (!__TCHAN_COMPILED_IN || likely(!timer->start_ns))
		return;
	elapsed = __tchan_since(timer->start_ns);
	timer->start_ns = 0;
	timer->total_ns += elapsed;
	timer->count++;
	if (elapsed > timer->max_ns)
		timer->max_ns = elapsed;
}

/**
 * tchan_timer_log() - record the finished intervals, and start summing anew
 * @chan: the channel
 * @mask: the record's groups, or 0
 * @level: the record's level
 * @name: a literal
 * @timer: a pointer to the timer
 */
#define tchan_timer_log(chan, mask, level, name, timer)					\
	__tchan_gated(chan, mask, level, ({						\
		struct tchan_timer *const __tchan_timer = (timer);			\
											\
		__tchan_put(TCHAN_SITE_TIMER, 0, mask, level, "" name,			\
			    __tchan_timer->total_ns, __tchan_timer->count,		\
			    __tchan_timer->max_ns);					\
		*__tchan_timer = (struct tchan_timer){ __tchan_timer->start_ns };	\
	}))

#endif /* _LINUX_TRACECHAN_TIMING_H */
