/* SPDX-License-Identifier: GPL-2.0 */
/*
 * For a driver to carry, and to include in place of <linux/tracechan.h>. Where tracechan's headers
 * are found, it is just that. Elsewhere the driver's errors and warnings go to printk(), as does
 * whatever has no group and is within its channel's echo_level. All other calls vanish.
 */
#ifndef _TRACECHAN_OPTIONAL_H
#define _TRACECHAN_OPTIONAL_H

/* sparse cannot ask for a header. */
#ifndef __CHECKER__
#if __has_include(<linux/tracechan.h>)
#include <linux/tracechan.h>
#endif
#endif

#ifndef _LINUX_TRACECHAN_H

#include <linux/err.h>
#include <linux/kernel.h>
#include <linux/ratelimit.h>
#include <linux/sizes.h>

enum tchan_level {
	TCHAN_OFF = 1,
	TCHAN_ERR = 3, TCHAN_WARN, TCHAN_NOTICE, TCHAN_INFO, TCHAN_DEBUG, TCHAN_VERBOSE
};

enum tchan_on_check { TCHAN_CHECK_RECORD, TCHAN_CHECK_FREEZE, TCHAN_CHECK_WARN, TCHAN_CHECK_PANIC };
enum { TCHAN_IGNORE_FREEZE = 1, TCHAN_NO_ECHO = 2 };

struct tchan_channel {
	const char *name, *groups[64];
	u64 mask, stack_mask;
	enum tchan_level level, echo_level;
	enum tchan_on_check on_check;
	size_t size;
	unsigned int flags;
	void (*changed)(const struct tchan_channel *chan);
};

struct tchan_name { s64 value; const char *name; };
struct tchan_timer { u64 start_ns, total_ns, count, max_ns; };
struct tchan_line { const struct tchan_channel *chan; unsigned int level, length; char text[256]; };

/* The arguments count as used, and are not evaluated. */
int __tchan_any(int first, ...);
#define __tchan_drop(...)		({ (void)sizeof(__tchan_any(0, __VA_ARGS__)); 0; })

#define TCHAN_DEFINE(variable, channel_name, ...) \
	struct tchan_channel variable = { .name = channel_name, __VA_ARGS__ }
#define tchan_register(chan)			__tchan_drop(chan)
#define tchan_unregister(chan)			__tchan_drop(chan)
#define tchan_instance_create(base, suffix) \
	(__tchan_drop(suffix), (struct tchan_channel *)(base))
#define devm_tchan_instance_create(dev, base)	tchan_instance_create(base, dev)
#define tchan_instance_destroy(chan)		__tchan_drop(chan)
#define tchan_enabled(...)			__tchan_drop(__VA_ARGS__)
#define tchan_any_enabled(...)			__tchan_drop(__VA_ARGS__)

static __always_inline bool __tchan_prints(const struct tchan_channel *chan, u64 mask,
					   unsigned int level)
{
	return level <= (mask ? TCHAN_WARN : TCHAN_INFO) && !IS_ERR_OR_NULL(chan) &&
	       (level <= TCHAN_WARN || level <= chan->echo_level) &&
	       (!mask || mask & chan->mask) && !(chan->flags & TCHAN_NO_ECHO);
}

#define __tchan_log_if(allowed, chan, mask, level, format, ...)				\
do {											\
	const struct tchan_channel *const __tchan_chan = (chan);			\
	const unsigned int __tchan_level = max_t(unsigned int, level, TCHAN_ERR);	\
											\
	if (__tchan_prints(__tchan_chan, mask, __tchan_level) && (allowed))		\
		_printk(KERN_SOH "%c%s: " format "%s", '0' + __tchan_level,		\
			__tchan_chan->name, ##__VA_ARGS__,				\
			(" " format)[sizeof(format) - 1] == '\n' ? "" : "\n");		\
} while (0)

#define tchan_log(...)			__tchan_log_if(true, __VA_ARGS__)
#define tchan_log_once(...) \
	__tchan_log_if(({ static int __tchan_done; !xchg(&__tchan_done, true); }), __VA_ARGS__)
#define tchan_log_ratelimited(...)							\
	__tchan_log_if(({								\
		static DEFINE_RATELIMIT_STATE(__tchan_rate, 5 * HZ, 10);		\
		__ratelimit(&__tchan_rate);						\
	}), __VA_ARGS__)

#define tchan_err(chan, mask, ...)	tchan_log(chan, mask, TCHAN_ERR, __VA_ARGS__)
#define tchan_warn(chan, mask, ...)	tchan_log(chan, mask, TCHAN_WARN, __VA_ARGS__)
#define tchan_notice(chan, mask, ...)	tchan_log(chan, mask, TCHAN_NOTICE, __VA_ARGS__)
#define tchan_info(chan, mask, ...)	tchan_log(chan, mask, TCHAN_INFO, __VA_ARGS__)
#define tchan_debug(chan, mask, ...)	tchan_log(chan, mask, TCHAN_DEBUG, __VA_ARGS__)
#define tchan_verbose(chan, mask, ...)	tchan_log(chan, mask, TCHAN_VERBOSE, __VA_ARGS__)
#define tchan_err_once(chan, mask, ...)	tchan_log_once(chan, mask, TCHAN_ERR, __VA_ARGS__)
#define tchan_warn_once(chan, mask, ...)	tchan_log_once(chan, mask, TCHAN_WARN, __VA_ARGS__)
#define tchan_notice_once(chan, mask, ...) \
	tchan_log_once(chan, mask, TCHAN_NOTICE, __VA_ARGS__)
#define tchan_info_once(chan, mask, ...)	tchan_log_once(chan, mask, TCHAN_INFO, __VA_ARGS__)
#define tchan_debug_once(chan, mask, ...)	tchan_log_once(chan, mask, TCHAN_DEBUG, __VA_ARGS__)
#define tchan_verbose_once(chan, mask, ...) \
	tchan_log_once(chan, mask, TCHAN_VERBOSE, __VA_ARGS__)
#define tchan_err_ratelimited(chan, mask, ...) \
	tchan_log_ratelimited(chan, mask, TCHAN_ERR, __VA_ARGS__)
#define tchan_warn_ratelimited(chan, mask, ...) \
	tchan_log_ratelimited(chan, mask, TCHAN_WARN, __VA_ARGS__)
#define tchan_notice_ratelimited(chan, mask, ...) \
	tchan_log_ratelimited(chan, mask, TCHAN_NOTICE, __VA_ARGS__)
#define tchan_info_ratelimited(chan, mask, ...) \
	tchan_log_ratelimited(chan, mask, TCHAN_INFO, __VA_ARGS__)
#define tchan_debug_ratelimited(chan, mask, ...) \
	tchan_log_ratelimited(chan, mask, TCHAN_DEBUG, __VA_ARGS__)
#define tchan_verbose_ratelimited(chan, mask, ...) \
	tchan_log_ratelimited(chan, mask, TCHAN_VERBOSE, __VA_ARGS__)

#define tchan_log_stack(...)		tchan_log(__VA_ARGS__)
#define tchan_freeze(chan, mask, ...)	tchan_err(chan, mask, __VA_ARGS__)
#define tchan_log_task(chan, mask, level, task, ...) \
	__tchan_log_if(!__tchan_drop(task), chan, mask, level, __VA_ARGS__)
#define tchan_log_saved_stack(...)	tchan_log_task(__VA_ARGS__)
#define tchan_vlog(chan, mask, level, format, args) ({					\
	va_list __tchan_list;								\
											\
	va_copy(__tchan_list, args);							\
	tchan_log(chan, mask, level, "%pV", &((struct va_format){ format, &__tchan_list })); \
	va_end(__tchan_list);								\
})

#define TCHAN_LINE(line, chan, mask, level) \
	struct tchan_line line = { __tchan_prints(chan, mask, level) ? (chan) : NULL, level }
#define tchan_line_add(line, ...) ({							\
	struct tchan_line *const __tchan_line = (line);					\
											\
	if (__tchan_line->chan)								\
		__tchan_line->length += scnprintf(__tchan_line->text + __tchan_line->length, \
			sizeof(__tchan_line->text) - __tchan_line->length, __VA_ARGS__); \
})

static inline void tchan_line_end(struct tchan_line *line)
{
	tchan_log(line->chan, 0, line->level, "%.*s", line->length, line->text);
	line->length = 0;
}

/* Of a record with fields, only the name is printed. */
#define tchan_event(chan, mask, level, name, ...) \
	__tchan_log_if(!__tchan_drop(0, ##__VA_ARGS__), chan, mask, level, "%s", name)
#define tchan_decision(...)		tchan_event(__VA_ARGS__)
#define tchan_event_saved_stack(chan, mask, level, stack, name, ...) \
	tchan_event(chan, mask, level, name, stack, ##__VA_ARGS__)
#define TCHAN_NAME(constant)		{ (__force s64)(constant), #constant }
#define TCHAN_REASON(...)		__VA_ARGS__
#define TCHAN_COUNT(...)		__VA_ARGS__
#define TCHAN_BYTES(...)		__VA_ARGS__
#define TCHAN_BYTES_OF(...)		__VA_ARGS__
#define TCHAN_PERCENT(...)		__VA_ARGS__
#define TCHAN_DURATION(...)		__VA_ARGS__
#define TCHAN_RATIO(...)		__VA_ARGS__
#define TCHAN_STRING(...)		__VA_ARGS__
#define TCHAN_HEX(...)		__VA_ARGS__
#define TCHAN_ERRNO(...)		__VA_ARGS__
#define TCHAN_FLAGS(...)		__VA_ARGS__
#define TCHAN_ENUM(...)			__VA_ARGS__

#define tchan_scope(...) \
	int __UNIQUE_ID(tchan) __maybe_unused = __tchan_drop(__VA_ARGS__)
#define tchan_check(...)		__tchan_drop(__VA_ARGS__)
#define tchan_check_msg(...)		__tchan_drop(__VA_ARGS__)
#define tchan_counter(...)		__tchan_drop(__VA_ARGS__)
#define tchan_hexdump(...)		__tchan_drop(__VA_ARGS__)
#define tchan_stack_save(...)		__tchan_drop(__VA_ARGS__)
#define tchan_timer_start(...)		__tchan_drop(__VA_ARGS__)
#define tchan_timer_stop(...)		__tchan_drop(__VA_ARGS__)
#define tchan_timer_log(...)		__tchan_drop(__VA_ARGS__)

#endif
#endif /* _TRACECHAN_OPTIONAL_H */
