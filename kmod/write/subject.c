// SPDX-License-Identifier: GPL-2.0
#include <linux/device.h>
#include <linux/netdevice.h>
#include <linux/tracechan.h>

#include "subject.h"

/* These names are short, so this is cheaper than measuring and then copying them. */
static void add_name(struct tchan_text *text, const char *name)
{
	char *to = text->data + text->length, *const end = text->data + text->size;

	for (name = name ?: "(null)"; *name && to < end; name++)
		*to++ = *name;
	text->length = to - text->data;
	text->cut |= !!*name;
}

static void add_device(struct tchan_text *text, const struct device *dev)
{
	add_name(text, dev_driver_string(dev));
	tchan_text_char(text, ' ');
	add_name(text, dev_name(dev));
}

/* Recent kernels keep their own function for this to themselves. */
static const char *state_of(const struct net_device *dev)
{
	/* It changes under a lock that the caller need not hold. */
	switch (data_race((unsigned int)dev->reg_state)) {
	case NETREG_UNINITIALIZED:
		return " (uninitialized)";
	case NETREG_REGISTERED:
		return "";
	case NETREG_UNREGISTERING:
		return " (unregistering)";
	case NETREG_UNREGISTERED:
		return " (unregistered)";
	case NETREG_RELEASED:
		return " (released)";
	case NETREG_DUMMY:
		return " (dummy)";
	default:
		return " (unknown)";
	}
}

static void add_netdev(struct tchan_text *text, const struct net_device *dev)
{
	if (dev->dev.parent) {
		add_device(text, dev->dev.parent);
		tchan_text_char(text, ' ');
	}
	add_name(text, netdev_name(dev));
	add_name(text, state_of(dev));
}

void tchan_text_subject(struct tchan_text *text, unsigned int type, const void *subject)
{
	if (!subject)
		add_name(text, type == __TCHAN_DEVICE ? "(NULL device *)" : "(NULL net_device)");
	else if (type == __TCHAN_DEVICE)
		add_device(text, subject);
	else
		add_netdev(text, subject);
}
