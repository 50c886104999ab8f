/* SPDX-License-Identifier: GPL-2.0 */
/* The channel that a ported module gets, without asking for it. */
#ifndef _TCHAN_PORT_CHANNEL_H
#define _TCHAN_PORT_CHANNEL_H

#include "channel/site_table.h"

/* Registers it if the module has ported sites. That is before any of its code runs. */
void tchan_port_open(struct tchan_site_table *table);

/* As the module goes. Its calls then only print. */
void tchan_port_close(struct tchan_site_table *table);

/* Frees the closed channel of a @module that is certain to be gone, or all for NULL. */
void tchan_ports_forget(const char *module);

/* Whether a ported site records at @level. Any context. */
static inline bool tchan_port_is_on(const struct __tchan_port *port, enum tchan_level level)
{
	const struct tchan_channel *chan = READ_ONCE(port->chan);
	const u8 state = READ_ONCE(port->control.state);

	return chan && (state == __TCHAN_AS_CHANNEL ? tchan_enabled(chan, 0, level) :
						      state == __TCHAN_ALWAYS);
}

/* Sets the flag that a debug site tests, after a change. Under tchan_channels_lock. */
void tchan_port_update(struct __tchan_port *port);

/* The level of a site, or 0 if that is not constant. */
enum tchan_level tchan_port_level(const struct __tchan_port *port);

/* The level of a line that continues the latest one on @chan. Any context. */
enum tchan_level *tchan_port_latest_level(const struct tchan_channel *chan);

/* For the @digit after a KERN_SOH, or for 0 if the message has no level. Any context. */
enum tchan_level tchan_level_of_printk(char digit);

#endif /* _TCHAN_PORT_CHANNEL_H */
