// SPDX-License-Identifier: GPL-2.0
/* Each allocation of an operation fails in turn. The sanitizers judge what is left behind. */
#include <sys/syscall.h>

#include "lib/fixture.h"
#include "lib/netlink.h"

#define FAIL_NTH	"/proc/thread-self/fail-nth"
#define FAULTS		"/sys/kernel/debug/fail"

#define FAULT_CASE(name)	TEST_F_TIMEOUT(tracechan, name, 40 * TEST_TIMEOUT_S)

/* @operation returns 0 or an error, which @after then gets, with no more faults to come. */
static void fail_each(struct __test_metadata *_metadata, int (*operation)(void),
		      void (*after)(struct __test_metadata *_metadata, int err))
{
	const int control = open(FAIL_NTH, O_RDWR);
	int nth = 0, refusals = 0, err;
	char left[16];

	ASSERT_LE(0, control);
	file_write(FAULTS "slab/ignore-gfp-wait", "0");
	file_write(FAULTS "slab/verbose", "0");
	file_write(FAULTS "_page_alloc/ignore-gfp-wait", "0");
	file_write(FAULTS "_page_alloc/ignore-gfp-highmem", "0");
	file_write(FAULTS "_page_alloc/min-order", "0");
	file_write(FAULTS "_page_alloc/verbose", "0");
	do {
		dprintf(control, "%d", ++nth);
		err = operation();
		/* If the fault is still due, it may strike these. */
		if (pread(control, left, sizeof(left), 0) <= 0)
			*left = '1';
		while (write(control, "0", 1) < 0)
			;
		refusals += !!err;
		after(_metadata, err);
	} while (*left == '0');
	TH_LOG("%d allocations, of which %d were needed", nth - 1, refusals);
	EXPECT_EQ(0, err);
	EXPECT_LT(0, refusals);
}

static unsigned int serial;

static void expect_recording(struct __test_metadata *_metadata, const char *channel)
{
	const char *message = text("record %u", ++serial);

	say(channel, message);
	/* Not through debugfs, where a file that could not be made is just missing. */
	EXPECT_CONTAINS(dump_story(channel), message);
}

/* Opened beforehand, so that the faults are the load's own. */
static int module_file;

static int load(void)
{
	return syscall(SYS_finit_module, module_file, "enable=nic=rx", 0) ? errno : 0;
}

static void unload(struct __test_metadata *_metadata, int err)
{
	EXPECT_EQ(!err, module_is_loaded("tracechan"));
	/* Whatever part is missing, a driver loads and its calls are harmless. */
	if (!err) {
		module_load("tc_harmless", "");
		module_command("tc_harmless", "register");
		module_command("tc_harmless", "everything");
		recorder_unload();
	}
	EXPECT_NE(0, access(SYSFS, F_OK));
}

FAULT_CASE(loading)
{
	module_file = module_open("tracechan");
	recorder_unload();
	fail_each(_metadata, load, unload);
}

static int register_late(void)
{
	return module_try_command("tc_driver", "register late");
}

/* Without rings it registers all the same, and counts its records as lost. Or it stays untraced. */
static void restart(struct __test_metadata *_metadata, int err)
{
	if (!err && !exists(SYSFS "/channels/late"))
		EXPECT_EQ(1, json_number(status(), "untraced"));
	if (!exists(SYSFS "/channels/late"))
		driver("register late");
	if (!strcmp(setting("late", "size"), "0"))
		setting_write("late", "size", "16K");
	expect_recording(_metadata, "late");
	recorder_restart("");
}

FAULT_CASE(registering)
{
	fail_each(_metadata, register_late, restart);
}

static int grow(void)
{
	return setting_try("usb", "size", "80K");
}

static void shrink(struct __test_metadata *_metadata, int err)
{
	EXPECT_STREQ(err ? "65536" : "81920", setting("usb", "size"));
	EXPECT_CONTAINS(debugfs_messages("usb"), text("record %u", serial));
	setting_write("usb", "size", "64K");
	expect_recording(_metadata, "usb");
}

FAULT_CASE(resizing)
{
	expect_recording(_metadata, "usb");
	fail_each(_metadata, grow, shrink);
}

static char history[1 << 16];

static int read_log(void)
{
	const int fd = open(DEBUGFS "/channels/nic", O_RDONLY);
	size_t size = 0;
	ssize_t got;

	if (fd < 0)
		return errno;
	while ((got = read(fd, history + size, sizeof(history) - 1 - size)) > 0)
		size += got;
	history[size] = '\0';
	close(fd);
	return got < 0;
}

/* Either an error or everything, and never a part without a word. */
static void check_log(struct __test_metadata *_metadata, int err)
{
	if (!err)
		EXPECT_STREQ(file_read(DEBUGFS "/channels/nic").data, history);
}

FAULT_CASE(opening)
{
	driver("fill nic 0 500");
	fail_each(_metadata, read_log, check_log);
}

static int read_over_netlink(void)
{
	return netlink_request(TCHAN_CMD_OPEN, NULL, 0);
}

static void check_dump(struct __test_metadata *_metadata, int err)
{
	EXPECT_NE(NLE_PERM, err);
	EXPECT_STREQ("n=0..499", dump_story("nic"));
}

FAULT_CASE(opening_over_netlink)
{
	driver("fill nic 0 500");
	fail_each(_metadata, read_over_netlink, check_dump);
}

int main(int argc, char **argv)
{
	if (access(FAIL_NTH, F_OK))
		ksft_exit_skip("this kernel injects no faults\n");
	return test_harness_run(argc, argv);
}
