/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's header of this name, with pr_*() and its kin recorded too. See port.mk. */
#ifndef _TRACECHAN_PORT_PRINTK_H
#define _TRACECHAN_PORT_PRINTK_H

#include_next <linux/printk.h>
#include <linux/tracechan/port.h>

#undef printk
#define printk(...)	__tchan_port_printk_at(__VA_ARGS__)
#define __tchan_port_printk_at(fmt, ...) ({						\
	__printk_index_emit(fmt, NULL, NULL);						\
	__tchan_port_printk(__TCHAN_PORT_SITE(0, fmt, fmt), fmt, ##__VA_ARGS__);	\
})

#undef pr_debug
#define pr_debug(fmt, ...) \
	__tchan_port_expand(__tchan_port_debug_plain, pr_fmt(fmt), ##__VA_ARGS__)

#undef pr_debug_ratelimited
#define pr_debug_ratelimited(fmt, ...) \
	__tchan_port_expand(__tchan_port_debug_ratelimited, 0, NULL, pr_fmt(fmt), ##__VA_ARGS__)

#define print_hex_dump(level, prefix, ...) \
	__tchan_port_hex_dump(__TCHAN_PORT_SITE(0, level, prefix), true, level, prefix, __VA_ARGS__)

#undef print_hex_dump_debug
#define print_hex_dump_debug(prefix, ...)						\
	__tchan_port_debug_if(0, __builtin_constant_p(prefix) ? (prefix) : "hexdump",	\
			      __tchan_port_hex_dump(&__tchan_site, __tchan_printed,	\
						    KERN_DEBUG, prefix, __VA_ARGS__))

#endif /* _TRACECHAN_PORT_PRINTK_H */
