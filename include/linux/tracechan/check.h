/* SPDX-License-Identifier: GPL-2.0 */
/* Checks, and freezing the recorder. Include <linux/tracechan.h>. */
#ifndef _LINUX_TRACECHAN_CHECK_H
#define _LINUX_TRACECHAN_CHECK_H

#include <linux/tracechan/log.h>

void __tchan_check_failed(const struct tchan_channel *chan, const char *condition);
void __tchan_freeze(const struct tchan_channel *chan);

#define __tchan_check(chan, mask, condition, text, format, ...)				\
	__tchan_gated(chan, mask, TCHAN_ERR, ({						\
		if (__TCHAN_COMPILED_IN && unlikely(!(condition))) {			\
			__tchan_print(TCHAN_SITE_CHECK, __TCHAN_SITE_UNWIND, mask,	\
				      TCHAN_ERR, "%s" format, text, ##__VA_ARGS__);	\
			__tchan_check_failed(__tchan_chan, text);			\
			asm volatile("");						\
		}									\
	}))

/**
 * tchan_check() - record it, with a stack, if a condition does not hold
 * @chan: the channel
 * @mask: the check's groups, or 0
 * @condition: evaluated only while a record at TCHAN_ERR would be kept, so it may
 *	be costly, and must have no side effect
 *
 * The channel's on_check setting can make a failure freeze the recorder, WARN or
 * panic as well.
 */
#define tchan_check(chan, mask, condition) \
	__tchan_check(chan, mask, condition, #condition, "")

/**
 * tchan_check_msg() - tchan_check() with a message
 * @chan: the channel
 * @mask: the check's groups, or 0
 * @condition: as for tchan_check()
 * @format: a literal printk format
 * @...: up to 30 arguments, evaluated only on a failure
 */
#define tchan_check_msg(chan, mask, condition, format, ...) \
	__tchan_check(chan, mask, condition, #condition, ": " format, ##__VA_ARGS__)

/**
 * tchan_freeze() - record why, with a stack, and freeze the recorder
 * @chan: the channel
 * @mask: the record's groups, or 0. Unless that is kept at TCHAN_ERR, nothing happens.
 * @format: a literal printk format
 * @...: up to 31 arguments
 *
 * Every channel keeps the lead-up to this moment, until a user thaws the recorder.
 * A copy of it is kept until it is saved, over reboots too.
 */
#define tchan_freeze(chan, mask, format, ...)						\
	__tchan_gated(chan, mask, TCHAN_ERR, ({						\
		__tchan_print(TCHAN_SITE_LOG, __TCHAN_SITE_UNWIND, mask, TCHAN_ERR,	\
			      format, ##__VA_ARGS__);					\
		if (__TCHAN_COMPILED_IN)						\
			__tchan_freeze(__tchan_chan);					\
	}))

#endif /* _LINUX_TRACECHAN_CHECK_H */
