/* SPDX-License-Identifier: GPL-2.0 */
/* hot.c includes this several times, each time with other definitions of the tracing macros. */
#ifdef CONFIG_BLOCK
#include <trace/events/block.h>
#endif
#include <trace/events/irq.h>
#include <trace/events/sched.h>
#include <trace/events/syscalls.h>
