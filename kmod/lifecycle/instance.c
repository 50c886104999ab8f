// SPDX-License-Identifier: GPL-2.0
/* Per-device channels: copies of a driver's channel under a longer name. */
#include <linux/device.h>
#include <linux/slab.h>

#include "channel/gate.h"
#include "register.h"

#define PUBLIC	offsetof(struct tchan_channel, name)

struct instance {
	struct tchan_channel chan;
	char name[TCHAN_NAME_SIZE];
};

/* For a device whose instance could not even be allocated. Its errors still reach the log. */
static TCHAN_DEFINE(untraced, "untraced", .mask = ~0ULL, .echo_level = TCHAN_ERR);

/* Device names are not the driver's to choose: "soc:vendor,nic" has to work. */
static void make_valid(char *name)
{
	for (; *name; name++)
		if (!tchan_channel_name_valid((const char[]){ '_', *name, '\0' }))
			*name = '_';
}

static struct tchan_channel *do_without(const char *suffix, int err)
{
	tchan_channel_untraced(suffix, err);
	return &untraced;
}

struct tchan_channel *tchan_instance_create(const struct tchan_channel *base, const char *suffix)
{
	struct instance *instance;
	bool fits;
	int err;

	if (IS_ERR_OR_NULL(base) || !base->name || base == &untraced)
		return do_without(suffix, -EINVAL);
	instance = kzalloc(sizeof(*instance), GFP_KERNEL);
	if (!instance)
		return do_without(suffix, -ENOMEM);

	memcpy((void *)&instance->chan + PUBLIC, (const void *)base + PUBLIC,
	       sizeof(*base) - PUBLIC);
	tchan_gates_let_echo(&instance->chan);
	instance->chan.name = instance->name;
	fits = snprintf(instance->name, sizeof(instance->name), "%s.%s", base->name, suffix) <
	       sizeof(instance->name);
	make_valid(instance->name);
	err = fits ? tchan_channel_register(&instance->chan, base) : -ENAMETOOLONG;
	if (err)
		tchan_channel_untraced(instance->name, err);
	return &instance->chan;
}
EXPORT_SYMBOL_GPL(tchan_instance_create);

void tchan_instance_destroy(struct tchan_channel *chan)
{
	if (IS_ERR_OR_NULL(chan) || chan == &untraced)
		return;
	tchan_unregister(chan);
	kfree(container_of(chan, struct instance, chan));
}
EXPORT_SYMBOL_GPL(tchan_instance_destroy);

static void destroy_managed(void *chan)
{
	tchan_instance_destroy(chan);
}

struct tchan_channel *devm_tchan_instance_create(struct device *dev,
						 const struct tchan_channel *base)
{
	struct tchan_channel *chan = tchan_instance_create(base, dev_name(dev));

	if (devm_add_action_or_reset(dev, destroy_managed, chan))
		return do_without(dev_name(dev), -ENOMEM);
	return chan;
}
EXPORT_SYMBOL_GPL(devm_tchan_instance_create);
