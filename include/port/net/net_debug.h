/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's header of this name, with netdev_*() and netif_*() recorded too. See port.mk. */
#ifndef _TRACECHAN_PORT_NET_DEBUG_H
#define _TRACECHAN_PORT_NET_DEBUG_H

#include_next <net/net_debug.h>
#include <linux/tracechan/port.h>

#define netdev_printk(level, dev, fmt, ...) \
	__tchan_port_prints(__TCHAN_NETDEV, level, __tchan_netdev(dev), fmt, ##__VA_ARGS__)

#define netdev_emerg(dev, ...)	netdev_printk(KERN_EMERG, dev, __VA_ARGS__)
#define netdev_alert(dev, ...)	netdev_printk(KERN_ALERT, dev, __VA_ARGS__)
#define netdev_crit(dev, ...)	netdev_printk(KERN_CRIT, dev, __VA_ARGS__)
#define netdev_err(dev, ...)	netdev_printk(KERN_ERR, dev, __VA_ARGS__)
#define netdev_warn(dev, ...)	netdev_printk(KERN_WARNING, dev, __VA_ARGS__)
#define netdev_notice(dev, ...)	netdev_printk(KERN_NOTICE, dev, __VA_ARGS__)
#define netdev_info(dev, ...)	netdev_printk(KERN_INFO, dev, __VA_ARGS__)

#undef netdev_dbg
#define netdev_dbg(dev, fmt, ...) \
	__tchan_port_debug_about(__TCHAN_NETDEV, __tchan_netdev(dev), fmt, ##__VA_ARGS__)

#undef netif_dbg
#define netif_dbg(priv, type, dev, fmt, ...) ({						\
	if (netif_msg_##type(priv))							\
		netdev_dbg(dev, fmt, ##__VA_ARGS__);					\
})

#endif /* _TRACECHAN_PORT_NET_DEBUG_H */
