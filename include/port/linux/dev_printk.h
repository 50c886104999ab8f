/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's header of this name, with dev_*() recorded too. See port.mk. */
#ifndef _TRACECHAN_PORT_DEV_PRINTK_H
#define _TRACECHAN_PORT_DEV_PRINTK_H

#include_next <linux/dev_printk.h>
#include <linux/tracechan/port.h>

#undef dev_printk
#define dev_printk(...)	__tchan_port_dev_printk(__VA_ARGS__)
#define __tchan_port_dev_printk(level, dev, fmt, ...) ({				\
	dev_printk_index_emit(level, fmt);						\
	__tchan_port_prints(__TCHAN_DEVICE, level, __tchan_device(dev), fmt, ##__VA_ARGS__); \
})

/* dev_err() and its siblings are made of this. */
#undef dev_printk_index_wrap
#define dev_printk_index_wrap(function, level, dev, fmt, ...) \
	dev_printk(level, dev, fmt, ##__VA_ARGS__)

#undef dev_dbg
#define dev_dbg(dev, fmt, ...)								\
	__tchan_port_expand(__tchan_port_debug_about, __TCHAN_DEVICE, __tchan_device(dev), \
			    dev_fmt(fmt), ##__VA_ARGS__)

#undef dev_dbg_ratelimited
#define dev_dbg_ratelimited(dev, fmt, ...)						\
	__tchan_port_expand(__tchan_port_debug_ratelimited, __TCHAN_DEVICE,		\
			    __tchan_device(dev), dev_fmt(fmt), ##__VA_ARGS__)

/* A kernel without that helper declares the function in <linux/device.h>. */
#ifdef dev_err_ptr_probe
#define dev_err_probe(...)	__tchan_port_probes(dev_err_probe, KERN_ERR, __VA_ARGS__)
#endif

#ifdef __TCHAN_HAVE_WARN_PROBE
#define dev_warn_probe(...)	__tchan_port_probes(dev_warn_probe, KERN_WARNING, __VA_ARGS__)
#endif

#endif /* _TRACECHAN_PORT_DEV_PRINTK_H */
