// SPDX-License-Identifier: GPL-2.0
/*
 * A driver that does what a test tells it. Each command names a channel by its
 * variable; nic, usb and ping are registered at load.
 */
#include <linux/sizes.h>
#include <linux/tracechan.h>

#include "command.h"

#define NIC_RX		BIT_ULL(0)
#define NIC_TX		BIT_ULL(1)
#define NIC_POWER	BIT_ULL(63)

static TCHAN_DEFINE(nic, "nic",
	.groups = { [0] = "rx", [1] = "tx", [63] = "power" },
	.mask = NIC_POWER,
	.level = TCHAN_NOTICE,
	.size = SZ_256K);
static TCHAN_DEFINE(usb, "usb", .groups = { [0] = "hub", [1] = "urb", [2] = "port" });
static TCHAN_DEFINE(ping, "ping", .groups = { [0] = "ping" });
static TCHAN_DEFINE(late, "late", .groups = { [0] = "probe" });
static TCHAN_DEFINE(nic_v2, "nic", .groups = { [0] = "link", [1] = "tx" });
static TCHAN_DEFINE(big0, "big0", .groups = { [0] = "io" }, .size = SZ_1M);
static TCHAN_DEFINE(big1, "big1", .groups = { [0] = "io" }, .size = SZ_1M);
static TCHAN_DEFINE(big2, "big2", .groups = { [0] = "io" }, .size = SZ_1M);
static TCHAN_DEFINE(name_slash, "a/b", .groups = { [0] = "io" });
static TCHAN_DEFINE(name_space, "a b", .groups = { [0] = "io" });
static TCHAN_DEFINE(name_glob, "a*", .groups = { [0] = "io" });
static TCHAN_DEFINE(name_empty, "", .groups = { [0] = "io" });
static TCHAN_DEFINE(group_upper, "bad", .groups = { [0] = "Rx" });
static TCHAN_DEFINE(group_digit, "bad", .groups = { [5] = "9p" });
static TCHAN_DEFINE(group_reserved, "bad", .groups = { [63] = "all" });

struct slot {
	const char *name;
	struct tchan_channel *channel;
	bool at_load;
	bool registered;
};

static struct slot slots[] = {
	{ "nic", &nic, true },
	{ "usb", &usb, true },
	{ "ping", &ping, true },
	{ "late", &late },
	{ "nic_v2", &nic_v2 },
	{ "big0", &big0 },
	{ "big1", &big1 },
	{ "big2", &big2 },
	{ "name_slash", &name_slash },
	{ "name_space", &name_space },
	{ "name_glob", &name_glob },
	{ "name_empty", &name_empty },
	{ "group_upper", &group_upper },
	{ "group_digit", &group_digit },
	{ "group_reserved", &group_reserved },
};

static struct dentry *dir;

/* A bit for each call of the last gate command. */
static u64 evaluated, enabled;

static char *take_word(char **args)
{
	return strsep(args, "\n ") ?: "";
}

static struct slot *take_slot(char **args)
{
	const char *name = take_word(args);
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(slots); i++)
		if (!strcmp(slots[i].name, name))
			return &slots[i];
	return NULL;
}

static int slot_register(struct slot *slot)
{
	int err = tchan_register(slot->channel);

	slot->registered |= !err;
	return err;
}

static void slot_unregister(struct slot *slot)
{
	if (slot->registered)
		tchan_unregister(slot->channel);
	slot->registered = false;
}

/* register CHANNEL */
static int run_register(char *args)
{
	struct slot *slot = take_slot(&args);

	return slot ? slot_register(slot) : -ENODEV;
}

/* unregister CHANNEL */
static int run_unregister(char *args)
{
	struct slot *slot = take_slot(&args);

	if (!slot)
		return -ENODEV;
	slot_unregister(slot);
	return 0;
}

/* forget CHANNEL: leave it registered at unload. */
static int run_forget(char *args)
{
	struct slot *slot = take_slot(&args);

	if (!slot)
		return -ENODEV;
	slot->registered = false;
	return 0;
}

/* log CHANNEL MASK LEVEL TEXT */
static int run_log(char *args)
{
	struct slot *slot = take_slot(&args);
	unsigned int level;
	u64 mask;

	if (!slot || kstrtou64(take_word(&args), 0, &mask) ||
	    kstrtouint(take_word(&args), 0, &level) || !args)
		return -EINVAL;
	tchan_log(slot->channel, mask, level, "%s", args);
	return 0;
}

/* fill CHANNEL FIRST COUNT: numbered records. */
static int run_fill(char *args)
{
	struct slot *slot = take_slot(&args);
	unsigned int n, count;

	if (!slot || kstrtouint(take_word(&args), 0, &n) || kstrtouint(take_word(&args), 0, &count))
		return -EINVAL;
	while (count--)
		tchan_err(slot->channel, 0, "n=%u", n++);
	return 0;
}

/* bulk CHANNEL COUNT: long notices, of which a block holds four. */
static int run_bulk(char *args)
{
	struct slot *slot = take_slot(&args);
	static char filler[940];
	unsigned int count;

	if (!slot || kstrtouint(take_word(&args), 0, &count))
		return -EINVAL;
	memset(filler, 'x', sizeof(filler) - 1);
	for (; count; count--, cond_resched())
		tchan_notice(slot->channel, 0, "%u %s", count, filler);
	return 0;
}

/* site: a record on nic that says which line wrote it. */
static int run_site(char *args)
{
	tchan_warn(&nic, NIC_TX | NIC_POWER, "%d", __LINE__);
	return 0;
}

/* stamp: three records on nic, each with the time just before it. */
static int run_stamp(char *args)
{
	unsigned int i;

	for (i = 0; i < 3; i++)
		tchan_err(&nic, 0, "%llu", ktime_get_ns());
	return 0;
}

static int evaluate(int call)
{
	evaluated |= BIT_ULL(call);
	return call;
}

#define GATE_LEVELS	6

#define GATE_CALL(log, level, mask, row) do {					\
	const int call = (row) * GATE_LEVELS + (level) - TCHAN_ERR;		\
										\
	log(&nic, mask, "%d", evaluate(call));					\
	enabled |= (u64)tchan_enabled(&nic, mask, level) << call;		\
} while (0)

#define GATE_ROW(mask, row) do {						\
	GATE_CALL(tchan_err, TCHAN_ERR, mask, row);				\
	GATE_CALL(tchan_warn, TCHAN_WARN, mask, row);				\
	GATE_CALL(tchan_notice, TCHAN_NOTICE, mask, row);			\
	GATE_CALL(tchan_info, TCHAN_INFO, mask, row);				\
	GATE_CALL(tchan_debug, TCHAN_DEBUG, mask, row);				\
	GATE_CALL(tchan_verbose, TCHAN_VERBOSE, mask, row);			\
} while (0)

/* gate_constant: a numbered call on nic for each of five masks and each level. */
static int run_gate_constant(char *args)
{
	evaluated = 0;
	enabled = 0;
	GATE_ROW(0, 0);
	GATE_ROW(NIC_RX, 1);
	GATE_ROW(NIC_TX, 2);
	GATE_ROW(NIC_POWER, 3);
	GATE_ROW(NIC_RX | NIC_TX, 4);
	return 0;
}

/* gate_variable: the same, with masks and levels that the compiler cannot know. */
static int run_gate_variable(char *args)
{
	static const u64 masks[] = { 0, NIC_RX, NIC_TX, NIC_POWER, NIC_RX | NIC_TX };
	unsigned int call;

	evaluated = 0;
	enabled = 0;
	for (call = 0; call < ARRAY_SIZE(masks) * GATE_LEVELS; call++) {
		int level = TCHAN_ERR + call % GATE_LEVELS;
		u64 mask = masks[call / GATE_LEVELS];

		OPTIMIZER_HIDE_VAR(level);
		OPTIMIZER_HIDE_VAR(mask);
		tchan_log(&nic, mask, level, "%d", evaluate(call));
		enabled |= (u64)tchan_enabled(&nic, mask, level) << call;
	}
	return 0;
}

static const struct command commands[] = {
	{ "register", run_register },
	{ "unregister", run_unregister },
	{ "forget", run_forget },
	{ "log", run_log },
	{ "fill", run_fill },
	{ "bulk", run_bulk },
	{ "site", run_site },
	{ "stamp", run_stamp },
	{ "gate_constant", run_gate_constant },
	{ "gate_variable", run_gate_variable },
	{}
};

static void unregister_all(void)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(slots); i++)
		slot_unregister(&slots[i]);
}

static int __init tc_driver_init(void)
{
	unsigned int i;
	int err;

	for (i = 0; slots[i].at_load; i++) {
		err = slot_register(&slots[i]);
		if (err) {
			unregister_all();
			return err;
		}
	}
	dir = command_dir_create(commands);
	debugfs_create_x64("evaluated", 0400, dir, &evaluated);
	debugfs_create_x64("enabled", 0400, dir, &enabled);
	return 0;
}
module_init(tc_driver_init);

static void __exit tc_driver_exit(void)
{
	debugfs_remove(dir);
	unregister_all();
}
module_exit(tc_driver_exit);

MODULE_DESCRIPTION("tracechan test: a driver under remote control");
MODULE_LICENSE("GPL");
