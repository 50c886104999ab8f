/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's header of this name, with dev_err_probe() recorded too. See port.mk. */
#ifndef _TRACECHAN_PORT_DEVICE_H
#define _TRACECHAN_PORT_DEVICE_H

#include_next <linux/device.h>

#ifndef dev_err_probe
#define dev_err_probe(...)	__tchan_port_probes(dev_err_probe, KERN_ERR, __VA_ARGS__)
#endif

#endif /* _TRACECHAN_PORT_DEVICE_H */
