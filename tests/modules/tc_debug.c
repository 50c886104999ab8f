// SPDX-License-Identifier: GPL-2.0
/*
 * Debug messages of every kind, from a module that knows nothing of tracechan. Each line that it
 * can print has "tcd" in it.
 */
#define dev_fmt(fmt) "tcd " fmt

#include <linux/acpi.h>
#include <linux/etherdevice.h>
#include <linux/irq_work.h>
#include <linux/kprobes.h>
#include <linux/platform_device.h>
#include <rdma/ib_verbs.h>

#include "command.h"

static const u8 bytes[40] = { 10, 0, 100, 42, 0xab, 0xcd, 'h', 'e', 'x', [39] = 0xff };
static struct platform_device *device;
static struct net_device *netdev;
static struct ib_device ibdev;
static struct dentry *dir;
static u64 elapsed_ns;

static noinline void say_formats(void)
{
	pr_debug("tcd plain, 100%%\n");
	pr_debug("tcd no newline");
	pr_debug("tcd %d %u %#llx %zu %d %c|%-5d|%*d|\n", -1, 2, 3ULL << 40, sizeof(u64),
		 (s8)-4, 'c', 5, 4, 6);
	pr_debug("tcd %s %.3s %.*s %8s\n", "string", "precision", 2, "star", "wide");
	pr_debug("tcd %pI4 %pM %*ph %pe %ps\n", bytes, bytes, 5, bytes, ERR_PTR(-EIO), say_formats);
	pr_debug("tcd hashed %p\n", &device);
	pr_debug("tcd %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %s\n",
		 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23,
		 24, 25, 26, 27, 28, 29, 30, 31, 32, 33, "too many");
}

static __printf(1, 2) void say_nested(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	pr_debug("tcd nested %pV\n", (&(struct va_format){ format, &args }));
	va_end(args);
}

/* One site sees each lead that the kernel has for its kind of device. */
static noinline void say_device(const struct device *dev)
{
	dev_dbg(dev, "device %d\n", 1);
}

static noinline void say_netdev(const struct net_device *dev)
{
	netdev_dbg(dev, "tcd netdev %s\n", "up");
}

static noinline void say_ibdev(const struct ib_device *dev)
{
#if IS_ENABLED(CONFIG_INFINIBAND)
	ibdev_dbg(dev, "tcd ibdev %d\n", 2);
#endif
}

static noinline void say_devices(void)
{
	say_device(&device->dev);
	say_device(NULL);
	say_device(&device->dev);
	netdev->dev.parent = &device->dev;
	say_netdev(netdev);
	ibdev.dev.parent = &device->dev;
	say_ibdev(&ibdev);
	netdev->dev.parent = NULL;
	say_netdev(netdev);
	ibdev.dev.parent = NULL;
	say_ibdev(&ibdev);
	say_netdev(NULL);
	say_ibdev(NULL);
}

static noinline void say_dumps(const char *prefix)
{
	print_hex_dump_debug("tcd offset ", DUMP_PREFIX_OFFSET, 16, 1, bytes, sizeof(bytes), true);
	print_hex_dump_debug("tcd address ", DUMP_PREFIX_ADDRESS, 32, 4, bytes, 8, false);
	OPTIMIZER_HIDE_VAR(prefix);
	print_hex_dump_debug(prefix, DUMP_PREFIX_NONE, 16, 1, bytes, 4, false);
	barrier();
}

static noinline void say_kin(void)
{
	pr_debug_ratelimited("tcd limited %d\n", 3);
	dev_dbg_ratelimited(&device->dev, "limited too %d\n", 4);
	acpi_handle_debug(NULL, "tcd acpi %s\n", "wrapped");
}

static noinline void say_twins(void)
{
	pr_debug("tcd twin\n");
	pr_debug("tcd twin\n");
}

#undef pr_fmt
#define pr_fmt(fmt) "tcd %s: " fmt, __func__

/* The descriptor has only the format, and not what pr_fmt() adds to it. */
static __always_inline void say_prefixed(int number, u64 bytes)
{
	pr_debug("tcd q=%d bytes=%llu\n", number, bytes);
}

#undef pr_fmt
#define pr_fmt(fmt) fmt

static int say_all(char *args)
{
	say_formats();
	say_nested("%s %d", "inner", 7);
	say_devices();
	say_dumps("tcd variable ");
	say_kin();
	say_twins();
	say_prefixed(8, 9);
	say_prefixed(10, 11);
	return 0;
}

static __printf(1, 2) void print_like_a_site(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	_printk(KERN_DEBUG "%s%pV", "", &(struct va_format){ format, &args });
	va_end(args);
}

/* These are no sites, though they look like those above. */
static int say_always(char *args)
{
	print_hex_dump(KERN_DEBUG, "tcd offset ", DUMP_PREFIX_OFFSET, 16, 1, bytes, 2, true);
	_dev_printk(KERN_DEBUG, &device->dev, "tcd device %d\n", 1);
	print_like_a_site("tcd twin\n");
	return 0;
}

/* One buffer holds two formats with different arguments. */
static int say_varying(char *args)
{
	DEFINE_DYNAMIC_DEBUG_METADATA(descriptor, "tcd varying\n");
	char format[32];

	if (!DYNAMIC_DEBUG_BRANCH(descriptor))
		return 0;
	strscpy(format, "tcd varying %s\n", sizeof(format));
	__dynamic_pr_debug(&descriptor, format, "text");
	strscpy(format, "tcd varying %d\n", sizeof(format));
	__dynamic_pr_debug(&descriptor, format, 0x12345678);
	return 0;
}

static int say_pointer(char *args)
{
	pr_debug("tcd pointer %p %pK %lx\n", &device, &device, (unsigned long)&device);
	return 0;
}

static void in_interrupt_say(struct irq_work *work)
{
	pr_debug("tcd interrupt\n");
}

static int say_in_interrupt(char *args)
{
	static struct irq_work work = IRQ_WORK_INIT_HARD(in_interrupt_say);

	irq_work_queue(&work);
	irq_work_sync(&work);
	return 0;
}

static int in_kprobe_say(struct kprobe *kprobe, struct pt_regs *regs)
{
	pr_debug("tcd kprobe %d\n", 5);
	dev_dbg(&device->dev, "kprobe %d\n", 6);
	return 0;
}

static int say_in_kprobe(char *args)
{
	struct kprobe kprobe = { .symbol_name = "int_sqrt", .pre_handler = in_kprobe_say };
	unsigned long (*function)(unsigned long) = int_sqrt;
	int err = register_kprobe(&kprobe);

	if (err)
		return err;
	OPTIMIZER_HIDE_VAR(function);
	err = function(4) == 2 ? 0 : -EIO;
	unregister_kprobe(&kprobe);
	return err;
}

static bool stopping;
static u64 counted;

/* Counts from 0 until it is told to stop, or for a minute. */
static void count_up(struct work_struct *work)
{
	const unsigned long end = jiffies + 60 * HZ;

	for (counted = 0; !READ_ONCE(stopping) && time_before(jiffies, end); counted++) {
		pr_debug("tcd count %llu\n", counted);
		usleep_range(500, 1000);
	}
}

static DECLARE_WORK(counting, count_up);

static int start_counting(char *args)
{
	WRITE_ONCE(stopping, false);
	queue_work(system_long_wq, &counting);
	return 0;
}

static int stop_counting(char *args)
{
	WRITE_ONCE(stopping, true);
	flush_work(&counting);
	return 0;
}

/* "run CASE COUNT" leaves the nanoseconds that it took in the file "ns", as tc_bench does. */
static int run(char *args)
{
	const char *name = strsep(&args, " ");
	u64 start, big = 1ULL << 40;
	unsigned int i;

	if (!args || kstrtouint(args, 0, &i))
		return -EINVAL;
	OPTIMIZER_HIDE_VAR(big);
	local_irq_disable();
	start = ktime_get_ns();
	if (!strcmp(name, "pr_debug"))
		while (i--)
			pr_debug("tcd q=%d bytes=%llu\n", i, big);
	else if (!strcmp(name, "pr_fmt"))
		while (i--)
			say_prefixed(i, big);
	else if (!strcmp(name, "dev_dbg"))
		while (i--)
			dev_dbg(&device->dev, "q=%d bytes=%llu\n", i, big);
	else
		while (i--)
			barrier();
	elapsed_ns = ktime_get_ns() - start;
	local_irq_enable();
	return 0;
}

static const struct command commands[] = {
	{ "all", say_all }, { "always", say_always }, { "varying", say_varying },
	{ "pointer", say_pointer }, { "interrupt", say_in_interrupt }, { "kprobe", say_in_kprobe },
	{ "start", start_counting }, { "stop", stop_counting }, { "run", run }, {}
};

static bool fail;
module_param(fail, bool, 0);

static int __init debug_init(void)
{
	pr_debug("tcd first line\n");
	if (fail)
		return -ENODEV;
	netdev = alloc_etherdev(0);
	if (!netdev)
		return -ENOMEM;
	device = platform_device_register_simple("tc_device", 0, NULL, 0);
	if (IS_ERR(device)) {
		free_netdev(netdev);
		return PTR_ERR(device);
	}
	ibdev.dev.init_name = "ib0";
	dir = command_dir_create(commands);
	debugfs_create_u64("ns", 0400, dir, &elapsed_ns);
	debugfs_create_u64("counted", 0400, dir, &counted);
	return 0;
}

static void __exit debug_exit(void)
{
	debugfs_remove(dir);
	stop_counting(NULL);
	platform_device_unregister(device);
	free_netdev(netdev);
	pr_debug("tcd last line\n");
}

module_init(debug_init);
module_exit(debug_exit);
MODULE_DESCRIPTION("Dynamic debug sites for the tracechan tests");
MODULE_LICENSE("GPL");
