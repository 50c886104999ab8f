/* SPDX-License-Identifier: GPL-2.0 */
/*
 * tracechan: an always-on flight recorder for kernel code.
 *
 * Unless it says otherwise, a call works in any context that RCU watches: NMI is
 * one, noinstr code and the depths of idle are not. It takes no lock, allocates
 * nothing and wakes nobody itself: for a stream or an echo it may raise an irq_work.
 *
 * Each call takes a channel, a mask and a level, which it evaluates once. All
 * else is evaluated only for a record that is kept or echoed. The channel need not
 * be registered, and may be NULL or an error pointer: nothing is recorded then.
 *
 * With TCHAN_COMPILE_OUT defined, a driver does not depend on the module. What its
 * channel's echo_level asks for becomes a printk(), and the other calls vanish.
 * Their formats are still checked.
 */
#ifndef _LINUX_TRACECHAN_H
#define _LINUX_TRACECHAN_H

#include <linux/tracechan/channel.h>
#include <linux/tracechan/check.h>
#include <linux/tracechan/fields.h>
#include <linux/tracechan/limit.h>
#include <linux/tracechan/log.h>
#include <linux/tracechan/timing.h>

#endif /* _LINUX_TRACECHAN_H */
