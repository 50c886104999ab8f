// SPDX-License-Identifier: GPL-2.0
/* A driver that knows only printk() and its kin. Each of its messages has "tcp" in it. */
#define pr_fmt(fmt) "%s: " fmt, "tcp"
#define dev_fmt(fmt) "tcp " fmt

#include <linux/etherdevice.h>
#include <linux/platform_device.h>

#include "command.h"

static bool fail, late;
module_param(fail, bool, 0);

static struct platform_device *card;
static struct net_device *netdev;
static struct dentry *dir;
static u32 evaluated;

static const struct { u32 msg_enable; } port = { NETIF_MSG_LINK };
static const u8 bytes[20] = "twenty bytes of data";

static void print_loudly(void)
{
	struct device *dev = &card->dev;
	int i;

	pr_err("err %d %pI4\n", -5, bytes);
	pr_warn("warn %s\n", "text");
	pr_notice("notice\n");
	pr_info("info %pM\n", bytes);
	dev_crit(dev, "crit %u\n", 2);
	dev_warn(dev, "warn\n");
	dev_info(NULL, "no device\n");
	netdev_err(netdev, "tcp err %x\n", 0xbad);
	netdev_info(NULL, "tcp no netdev\n");
	netif_warn(&port, link, netdev, "tcp link\n");
	netif_warn(&port, probe, netdev, "tcp never\n");
	print_hex_dump(KERN_INFO, "tcp dump ", DUMP_PREFIX_OFFSET, 16, 1, bytes, sizeof(bytes),
		       true);
	dev_err_probe(dev, -EIO, "tcp probe %d\n", 1);
#ifdef HAVE_WARN_PROBE
	dev_warn_probe(dev, -EIO, "tcp probe\n");
#else
	dev_warn(dev, "probe\n");
#endif
	for (i = 0; i < 2; i++) {
		pr_info_once("once %d\n", i);
		dev_err_once(dev, "once %d\n", i);
		pr_warn_ratelimited("limited %d\n", i);
		dev_info_ratelimited(dev, "limited %d\n", i);
	}
}

static void print_debug(void)
{
	struct device *dev = &card->dev;

	pr_debug("debug %u\n", ++evaluated);
	dev_dbg(dev, "debug at %d\n", __LINE__);
	dev_dbg_ratelimited(dev, "debug limited\n");
	netdev_dbg(netdev, "tcp debug %pI4\n", bytes);
	netif_dbg(&port, link, netdev, "tcp debug link\n");
	print_hex_dump_debug("tcp debug ", DUMP_PREFIX_NONE, 16, 2, bytes, 8, false);
}

/* The kernel takes any constant as a format, unless a prefix is pasted to it. */
static void print_odd_formats(void)
{
	static const char named[] = "tcp named %d %s\n";

	netdev_dbg(netdev, ("tcp in parentheses %d\n"), 1);
	netdev_dbg(netdev, named, 2, "text");
	netdev_dbg(netdev, sizeof(long) == 8 ? "tcp wide %d\n" : "tcp narrow %d\n", 3);
#undef pr_fmt
#define pr_fmt(fmt) fmt
	pr_debug(("tcp in parentheses\n"));
	pr_debug(named, 4, "text");
}

static int run_print(char *args)
{
	print_loudly();
	print_debug();
	print_odd_formats();
	return 0;
}

static const struct command commands[] = { { "print", run_print }, {} };

/* The kernel calls this after it has told everybody that the module is gone. */
static void last_words(void *unused)
{
	if (late)
		pr_debug("too late\n");
}

static const struct kernel_param_ops late_ops = { .set = param_set_bool, .free = last_words };
module_param_cb(late, &late_ops, &late, 0);

static int __init prints_init(void)
{
	pr_info("tcp: loading\n");
	if (fail)
		return -EIO;
	netdev = alloc_netdev(0, "tcp0", NET_NAME_UNKNOWN, ether_setup);
	if (!netdev)
		return -ENOMEM;
	card = platform_device_register_simple("card", 0, NULL, 0);
	if (IS_ERR(card)) {
		free_netdev(netdev);
		return PTR_ERR(card);
	}
	dir = command_dir_create(commands);
	debugfs_create_u32("evaluated", 0400, dir, &evaluated);
	return 0;
}

static void __exit prints_exit(void)
{
	debugfs_remove(dir);
	platform_device_unregister(card);
	free_netdev(netdev);
	pr_info("tcp: unloaded\n");
}

module_init(prints_init);
module_exit(prints_exit);
MODULE_DESCRIPTION("tracechan test: a driver that only prints");
MODULE_LICENSE("GPL");
