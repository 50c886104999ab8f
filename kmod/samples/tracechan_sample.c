// SPDX-License-Identifier: GPL-2.0
/* A pretend network card that uses every part of tracechan's driver API. */
#include <linux/etherdevice.h>
#include <linux/module.h>
#include <linux/platform_device.h>
#include <linux/random.h>
#include <linux/tracechan.h>
#include <linux/workqueue.h>

#define NIC_RX		BIT_ULL(0)
#define NIC_TX		BIT_ULL(1)
#define NIC_POOL	BIT_ULL(2)
#define NIC_TIMING	BIT_ULL(3)
#define NIC_CHECKS	BIT_ULL(4)
#define NIC_POWER	BIT_ULL(63)

#define POLL_INTERVAL	(HZ / 5)
#define NR_QUEUES	2
#define POOL_PAGES	1024
#define POOL_WATERMARK	(POOL_PAGES * 3 / 4)

static TCHAN_DEFINE(nic_trace, "nic",
	.groups = { "rx", "tx", "pool", "timing", "checks", [63] = "power" },
	.mask = NIC_POWER | NIC_CHECKS,
	.echo_level = TCHAN_ERR);

enum nic_link { LINK_DOWN, LINK_UP };

#define OFFLOAD_CSUM	BIT(0)
#define OFFLOAD_TSO	BIT(1)

static const struct tchan_name link_names[] = { TCHAN_NAME(LINK_DOWN), TCHAN_NAME(LINK_UP) };
static const struct tchan_name offload_names[] = {
	{ OFFLOAD_CSUM, "CSUM" }, { OFFLOAD_TSO, "TSO" },
};

static bool crash;

/* The file's mode would let in the root of a container. */
static int crash_set(const char *value, const struct kernel_param *param)
{
	return capable(CAP_SYS_ADMIN) ? param_set_bool(value, param) : -EPERM;
}

static const struct kernel_param_ops crash_ops = { .set = crash_set, .get = param_get_bool };
module_param_cb(crash, &crash_ops, &crash, 0644);
MODULE_PARM_DESC(crash, "Oops at the next poll, to show what is left afterwards");

struct nic_ring {
	unsigned int packets;
	u8 frame[ETH_HLEN];
};

struct nic {
	struct tchan_channel *trace;
	struct delayed_work poll;
	struct nic_ring *ring;
	unsigned int pages_used;
	struct tchan_timer copy_time;
};

/* A driver that has a logging function of its own can keep it. */
static __printf(2, 3) void nic_firmware_log(const struct nic *nic, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	tchan_vlog(nic->trace, NIC_POWER, TCHAN_INFO, format, args);
	va_end(args);
}

static void nic_balance_pool(struct nic *nic)
{
	nic->pages_used += get_random_u32() % (POOL_PAGES / 8);
	tchan_counter(nic->trace, NIC_POOL, TCHAN_INFO, "pages used", nic->pages_used);
	tchan_check_msg(nic->trace, NIC_CHECKS, nic->pages_used <= POOL_PAGES, "%u pages",
			nic->pages_used);
	if (nic->pages_used <= POOL_WATERMARK)
		return;

	tchan_decision(nic->trace, NIC_POOL, TCHAN_INFO, "shrink pool",
		       TCHAN_REASON("above watermark"),
		       TCHAN_COUNT("free", POOL_PAGES - nic->pages_used, "pages"),
		       TCHAN_BYTES_OF("used", nic->pages_used * PAGE_SIZE, POOL_PAGES * PAGE_SIZE));
	nic->pages_used /= 2;
}

static noinline void nic_receive(struct nic *nic)
{
	struct nic_ring *ring = READ_ONCE(nic->ring);
	const unsigned int length = ETH_ZLEN + get_random_u32() % (ETH_FRAME_LEN - ETH_ZLEN);
	const unsigned int queue = ++ring->packets % NR_QUEUES;
	const __be32 peer = cpu_to_be32(0x0a000001 + ring->packets % 4);

	tchan_timer_start(nic->trace, NIC_TIMING, TCHAN_INFO, &nic->copy_time);
	get_random_bytes(ring->frame, sizeof(ring->frame));
	tchan_timer_stop(&nic->copy_time);

	tchan_info(nic->trace, NIC_RX, "q=%u: %u bytes from %pI4", queue, length, &peer);
	tchan_hexdump(nic->trace, NIC_RX, TCHAN_VERBOSE, "header", ring->frame, ETH_HLEN);
	tchan_info(nic->trace, NIC_TX, "q=%u: reply to %pI4", queue, &peer);
	if (length < 2 * ETH_ZLEN)
		tchan_warn_ratelimited(nic->trace, NIC_RX, "q=%u: a short frame", queue);
	if (is_multicast_ether_addr(ring->frame))
		tchan_debug_once(nic->trace, NIC_RX, "multicast is not filtered");
	if (length > ETH_FRAME_LEN)
		tchan_freeze(nic->trace, NIC_CHECKS, "a frame of %u bytes has overrun", length);
}

static void nic_report(struct nic *nic)
{
	TCHAN_LINE(line, nic->trace, NIC_RX, TCHAN_DEBUG);
	unsigned int queue;

	for (queue = 0; queue < NR_QUEUES; queue++)
		tchan_line_add(&line, "%sq%u=%u", queue ? " " : "", queue,
			       (nic->ring->packets + queue) / NR_QUEUES);
	tchan_line_end(&line);

	tchan_timer_log(nic->trace, NIC_TIMING, TCHAN_INFO, "copy", &nic->copy_time);
	tchan_event(nic->trace, NIC_TX, TCHAN_WARN, "send failed", TCHAN_ERRNO("error", -EAGAIN));
}

/* The bug: the poll goes on after the ring has gone. */
static noinline void nic_power_down(struct nic *nic)
{
	tchan_log_stack(nic->trace, NIC_POWER, TCHAN_INFO, "powering down");
	WRITE_ONCE(nic->ring, NULL);
}

static void nic_poll(struct work_struct *work)
{
	struct nic *nic = container_of(work, struct nic, poll.work);

	tchan_scope(nic->trace, NIC_TIMING, TCHAN_INFO, "poll");

	if (READ_ONCE(crash))
		nic_power_down(nic);
	nic_receive(nic);
	nic_balance_pool(nic);
	if (nic->ring->packets % 16 == 0 && tchan_any_enabled(nic->trace, 0, 3, TCHAN_WARN))
		nic_report(nic);
	schedule_delayed_work(&nic->poll, POLL_INTERVAL);
}

static int nic_probe(struct platform_device *device)
{
	struct nic *nic = devm_kzalloc(&device->dev, sizeof(*nic), GFP_KERNEL);
	u8 address[ETH_ALEN];

	if (!nic)
		return -ENOMEM;
	nic->ring = devm_kzalloc(&device->dev, sizeof(*nic->ring), GFP_KERNEL);
	if (!nic->ring)
		return -ENOMEM;
	nic->trace = devm_tchan_instance_create(&device->dev, &nic_trace);

	eth_random_addr(address);
	nic_firmware_log(nic, "link up, address %pM", address);
	tchan_event(nic->trace, NIC_TX, TCHAN_INFO, "ready",
		    TCHAN_ENUM("link", LINK_UP, link_names),
		    TCHAN_FLAGS("offload", OFFLOAD_CSUM | OFFLOAD_TSO, offload_names));
	INIT_DELAYED_WORK(&nic->poll, nic_poll);
	platform_set_drvdata(device, nic);
	schedule_delayed_work(&nic->poll, POLL_INTERVAL);
	return 0;
}

static struct platform_driver nic_driver = { .driver.name = "card" };
static struct platform_device *card;

static int __init nic_init(void)
{
	tchan_register(&nic_trace);
	tchan_log_task(&nic_trace, NIC_POWER, TCHAN_INFO, current->group_leader, "loaded");
	card = platform_create_bundle(&nic_driver, nic_probe, NULL, 0, NULL, 0);
	if (IS_ERR(card)) {
		tchan_err(&nic_trace, 0, "no card: %pe", card);
		tchan_unregister(&nic_trace);
	}
	return PTR_ERR_OR_ZERO(card);
}

static void __exit nic_exit(void)
{
	struct nic *nic = platform_get_drvdata(card);

	cancel_delayed_work_sync(&nic->poll);
	tchan_info(nic->trace, NIC_POWER, "link down");
	platform_device_unregister(card);
	platform_driver_unregister(&nic_driver);
	tchan_unregister(&nic_trace);
}

module_init(nic_init);
module_exit(nic_exit);
MODULE_DESCRIPTION("Sample driver for tracechan");
MODULE_LICENSE("GPL");
