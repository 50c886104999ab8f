// SPDX-License-Identifier: GPL-2.0
/* A driver whose devices each have an instance of the channel "nic". */
#include <linux/platform_device.h>
#include <linux/tracechan.h>

#include "command.h"

#define RX	BIT_ULL(0)
#define TX	BIT_ULL(1)

static TCHAN_DEFINE(base, "nic", .groups = { "rx", "tx", [63] = "power" }, .size = SZ_8K);
static TCHAN_DEFINE(unregistered, "unregistered");

static struct platform_device *devices[2];
static struct dentry *dir;

static int card_probe(struct platform_device *device)
{
	struct tchan_channel *chan = devm_tchan_instance_create(&device->dev, &base);

	if (IS_ERR(chan))
		return PTR_ERR(chan);
	tchan_info(chan, RX, "rx of card %d", device->id);
	tchan_info(chan, TX, "tx of card %d", device->id);
	return 0;
}

static struct platform_driver driver = { .probe = card_probe, .driver.name = KBUILD_MODNAME };

/* "plug SUFFIX": one device comes, logs and goes. */
static int run_plug(char *suffix)
{
	struct tchan_channel *chan = tchan_instance_create(&base, suffix);

	if (!IS_ERR(chan))
		tchan_err(chan, 0, "plugged");
	tchan_instance_destroy(chan);
	return PTR_ERR_OR_ZERO(chan);
}

/* "churn COUNT": as many do, each with a new name. */
static int run_churn(char *args)
{
	static unsigned int serial;
	unsigned int count;
	char suffix[16];
	int err = kstrtouint(args, 0, &count);

	while (!err && count--) {
		snprintf(suffix, sizeof(suffix), "usb%u", ++serial);
		err = run_plug(suffix);
		cond_resched();
	}
	/* So that what is on its way out does not look like a leak. */
	rcu_barrier();
	return err;
}

static struct tchan_channel *crowd[2048];
static unsigned int crowd_size;

/* "crowd COUNT": so many devices come, log, and stay. Any error would fail their probe. */
static int run_crowd(char *args)
{
	unsigned int count;
	char suffix[16];

	if (kstrtouint(args, 0, &count) || count > ARRAY_SIZE(crowd))
		return -EINVAL;
	for (; crowd_size < count; crowd_size++) {
		snprintf(suffix, sizeof(suffix), "crowd%u", crowd_size);
		crowd[crowd_size] = tchan_instance_create(&base, suffix);
		if (IS_ERR(crowd[crowd_size]))
			return PTR_ERR(crowd[crowd_size]);
		tchan_err(crowd[crowd_size], 0, "in the crowd");
	}
	return 0;
}

/* "orphan": a device of a channel that is not registered comes, logs and goes. */
static int run_orphan(char *args)
{
	struct tchan_channel *chan = tchan_instance_create(&unregistered, "0");

	if (!IS_ERR(chan))
		tchan_err(chan, 0, "orphaned");
	tchan_instance_destroy(chan);
	return PTR_ERR_OR_ZERO(chan);
}

static int add_card(int id)
{
	struct platform_device *device = platform_device_alloc(KBUILD_MODNAME, id);
	int err;

	if (!device)
		return -ENOMEM;
	/* The name that a PCI device would have. It wins over the one that the bus gives. */
	device->dev.init_name = id ? "0000:02:00.0" : "0000:01:00.0";
	err = platform_device_add(device);
	if (err)
		platform_device_put(device);
	else
		devices[id] = device;
	return err;
}

/* "add ID": card 0 or 1 appears. */
static int run_add(char *args)
{
	const int id = *args == '1';

	return devices[id] ? -EEXIST : add_card(id);
}

static const struct command commands[] = {
	{ "add", run_add },
	{ "plug", run_plug },
	{ "churn", run_churn },
	{ "crowd", run_crowd },
	{ "orphan", run_orphan },
	{}
};

static int __init tc_devices_init(void)
{
	const int err = tchan_register(&base) ?: platform_driver_register(&driver);

	if (err)
		tchan_unregister(&base);
	else
		dir = command_dir_create(commands);
	return err;
}
module_init(tc_devices_init);

static void __exit tc_devices_exit(void)
{
	debugfs_remove(dir);
	while (crowd_size)
		tchan_instance_destroy(crowd[--crowd_size]);
	platform_device_unregister(devices[0]);
	platform_device_unregister(devices[1]);
	platform_driver_unregister(&driver);
	tchan_unregister(&base);
}
module_exit(tc_devices_exit);

MODULE_DESCRIPTION("tracechan test: per-device channels");
MODULE_LICENSE("GPL");
