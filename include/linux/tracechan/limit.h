/* SPDX-License-Identifier: GPL-2.0 */
/* Messages that are recorded once, or only so often. Include <linux/tracechan.h>. */
#ifndef _LINUX_TRACECHAN_LIMIT_H
#define _LINUX_TRACECHAN_LIMIT_H

#include <linux/atomic.h>
#include <linux/ratelimit.h>
#include <linux/tracechan/log.h>

/**
 * struct __tchan_limit - the switch of such a call. The recorder fills in all but @gate.
 * @gate: as for any call
 * @site: the call's
 * @allowance: how much it has recorded lately
 * @suppressed: the calls that were not recorded, since the module loaded
 * @reported: how many of those a record has told of
 * @chan: that of the latest such call. It may have gone since.
 * @mask: that call's
 * @level: that call's
 */
struct __tchan_limit {
	struct __tchan_gate gate;
	const struct tchan_site *site;
	atomic64_t allowance;
	atomic64_t suppressed;
	atomic64_t reported;
	const struct tchan_channel *chan;
	u64 mask;
	unsigned int level;
};

bool __tchan_limit_allows(struct __tchan_limit *limit, const struct tchan_channel *chan, u64 mask,
			  unsigned int level);

#define __tchan_limited(kind, allows_alone, chan, mask, level, format, ...)		\
do {											\
	static struct __tchan_limit __tchan_switch = { __TCHAN_GATE(kind, chan) };	\
	__TCHAN_EVALUATE(chan, mask, level);						\
											\
	if (__tchan_passes(&__tchan_switch.gate) &&					\
	    (!__TCHAN_COMPILED_IN ? (allows_alone) :					\
	     __tchan_limit_allows(&__tchan_switch, __tchan_chan, __tchan_mask,		\
				  __tchan_level)))					\
		__tchan_print(TCHAN_SITE_LOG, 0, mask, level, format, ##__VA_ARGS__);	\
} while (0)

/**
 * tchan_log_once() - tchan_log() for the first call that is switched on
 * @chan: the channel
 * @mask: the record's groups, or 0
 * @level: the record's level
 * @...: a literal printk format, and its arguments
 *
 * Later calls evaluate no argument, and "tracectl sites" shows their number.
 * tchan_err_once() and its siblings do the same at their levels.
 */
#define tchan_log_once(chan, mask, level, ...)						\
	__tchan_limited(__TCHAN_ONCE, ({						\
		static unsigned int __tchan_done;					\
											\
		!xchg(&__tchan_done, true);						\
	}), chan, mask, level, __VA_ARGS__)

#define tchan_err_once(chan, mask, ...) \
	tchan_log_once(chan, mask, TCHAN_ERR, __VA_ARGS__)
#define tchan_warn_once(chan, mask, ...) \
	tchan_log_once(chan, mask, TCHAN_WARN, __VA_ARGS__)
#define tchan_notice_once(chan, mask, ...) \
	tchan_log_once(chan, mask, TCHAN_NOTICE, __VA_ARGS__)
#define tchan_info_once(chan, mask, ...) \
	tchan_log_once(chan, mask, TCHAN_INFO, __VA_ARGS__)
#define tchan_debug_once(chan, mask, ...) \
	tchan_log_once(chan, mask, TCHAN_DEBUG, __VA_ARGS__)
#define tchan_verbose_once(chan, mask, ...) \
	tchan_log_once(chan, mask, TCHAN_VERBOSE, __VA_ARGS__)

/**
 * tchan_log_ratelimited() - tchan_log() for at most 10 calls in 5 seconds
 * @chan: the channel
 * @mask: the record's groups, or 0
 * @level: the record's level
 * @...: a literal printk format, and its arguments
 *
 * Further calls evaluate no argument. An event named "suppressed" then gives their
 * number, whether or not another call comes.
 * tchan_err_ratelimited() and its siblings do the same at their levels.
 */
#define tchan_log_ratelimited(chan, mask, level, ...)					\
	__tchan_limited(__TCHAN_RATELIMITED, ({						\
		static DEFINE_RATELIMIT_STATE(__tchan_rate, DEFAULT_RATELIMIT_INTERVAL,	\
					      DEFAULT_RATELIMIT_BURST);			\
											\
		__ratelimit(&__tchan_rate);						\
	}), chan, mask, level, __VA_ARGS__)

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

#endif /* _LINUX_TRACECHAN_LIMIT_H */
