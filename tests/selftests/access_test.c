// SPDX-License-Identifier: GPL-2.0
/* Who gets in, what the kernel does with nonsense, and what a dump gives away. */
#include <glob.h>
#include <linux/capability.h>
#include <netlink/genl/ctrl.h>
#include <netlink/genl/genl.h>
#include <sched.h>
#include <sys/klog.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include "lib/fixture.h"
#include "lib/netlink.h"
#include "lib/region.h"

#define STALE	"stale!!"

#define SYSLOG_ACTION_READ_ALL		3
#define SYSLOG_ACTION_SIZE_BUFFER	10

static glob_t files(const char *pattern)
{
	glob_t found;

	if (glob(pattern, GLOB_BRACE, NULL, &found))
		fail("no file is %s", pattern);
	return found;
}

/* @become takes away privilege. Each setting is offered the value that it has. */
static void expect_shut_out(struct __test_metadata *_metadata, int (*become)(void), int refusal)
{
	const glob_t history = files(DEBUGFS "/{log,image,channels/nic}");
	const glob_t settings = files(SYSFS "/{frozen,on_oops,lock_min*,channels/nic/[!g]*}");
	const glob_t parameters = files("/sys/module/tracechan/parameters/*");
	const char *values[16];

	ASSERT_EQ(3, history.gl_pathc);
	ASSERT_EQ(9, settings.gl_pathc);
	for (size_t i = 0; i < settings.gl_pathc; i++) {
		values[i] = file_value(settings.gl_pathv[i]);
		EXPECT_EQ(0, file_try_write(settings.gl_pathv[i], values[i]));
	}
	EXPECT_EQ(0, netlink_request(TCHAN_CMD_RECORDER_GET, NULL, 0));
	/* As administrators do. */
	ASSERT_EQ(0, chmod("/sys/kernel/debug", 0755));

	ASSERT_EQ(0, become());
	for (size_t i = 0; i < history.gl_pathc; i++)
		if (open(history.gl_pathv[i], O_RDONLY) >= 0)
			fail("%s opens", history.gl_pathv[i]);
	for (size_t i = 0; i < settings.gl_pathc; i++)
		if (!file_try_write(settings.gl_pathv[i], values[i]))
			fail("%s can be written", settings.gl_pathv[i]);
	for (size_t i = 0; i < parameters.gl_pathc; i++)
		if (!file_try_write(parameters.gl_pathv[i], "1"))
			fail("%s can be written", parameters.gl_pathv[i]);
	/* An alarm and the news of an incident are only ever sent by the kernel. */
	for (int command = 1; command <= TCHAN_CMD_MAX; command++)
		if (command != TCHAN_CMD_ALARM && command != TCHAN_CMD_INCIDENT &&
		    netlink_request(command, NULL, 0) != refusal)
			fail("command %d is not refused as it should be", command);
}

static int become_nobody(void)
{
	return setuid(NOBODY);
}

/* Still uid 0, so the modes of the files are no obstacle. */
static int enter_user_namespace(void)
{
	const int root = file_open("/", O_PATH);

	/* The guest's command runs in a chroot, where no user namespace may be made. */
	return setns(file_open("/proc/self/ns/mnt", O_RDONLY), CLONE_NEWNS) ?:
	       unshare(CLONE_NEWUSER) ?: fchdir(root) ?: chroot(".") ?:
	       file_try_write("/proc/self/uid_map", "0 0 1");
}

static int enter_network_namespace(void)
{
	return unshare(CLONE_NEWNET);
}

CASE(ordinary_user_is_shut_out)
{
	expect_shut_out(_metadata, become_nobody, NLE_PERM);
}

CASE(root_in_a_user_namespace_is_shut_out)
{
	expect_shut_out(_metadata, enter_user_namespace, NLE_PERM);
}

CASE(root_in_a_network_namespace_is_shut_out)
{
	expect_shut_out(_metadata, enter_network_namespace, NLE_OBJ_NOTFOUND);
}

#define CAP(name)	(1ULL << CAP_##name)
#define READER		(CAP(PERFMON) | CAP(SYSLOG))
#define ALL_CAPS	(~0ULL)

/* Sets the effective capabilities, and those that a program inherits. The others can come back. */
static int use_capabilities(uint64_t effective, uint64_t inherited)
{
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct sets[2];

	if (syscall(SYS_capget, &header, sets))
		return -1;
	for (int i = 0; i < 2; i++) {
		sets[i].effective = sets[i].permitted & (effective >> 32 * i);
		sets[i].inheritable = inherited >> 32 * i;
	}
	if (syscall(SYS_capset, &header, sets))
		return -1;
	for (int bit = 0; bit < 64; bit++)
		if (inherited >> bit & 1 && prctl(PR_CAP_AMBIENT, PR_CAP_AMBIENT_RAISE, bit, 0, 0))
			return -1;
	return 0;
}

/* These three stay uid 0, so the modes of the files are no obstacle. */
static int keep_net_admin(void)
{
	return use_capabilities(CAP(NET_ADMIN), 0);
}

static int lose_perfmon(void)
{
	return use_capabilities(~(CAP(SYS_ADMIN) | CAP(PERFMON)), 0);
}

static int lose_syslog(void)
{
	return use_capabilities(~(CAP(SYS_ADMIN) | CAP(SYSLOG)), 0);
}

CASE(net_admin_or_half_of_a_readers_capabilities_give_nothing)
{
	int (*const ways[])(void) = { keep_net_admin, lose_perfmon, lose_syslog };

	for (size_t i = 0; i < ARRAY_SIZE(ways); i++) {
		ASSERT_EQ(0, use_capabilities(ALL_CAPS, 0));
		expect_shut_out(_metadata, ways[i], NLE_PERM);
	}
}

static struct nl_sock *new_socket(void)
{
	struct nl_sock *sock = nl_socket_alloc();

	if (genl_connect(sock))
		fail("cannot connect to generic netlink");
	return sock;
}

static int join_incidents(void)
{
	struct nl_sock *sock = new_socket();

	return -nl_socket_add_membership(sock, genl_ctrl_resolve_grp(sock, TCHAN_FAMILY_NAME,
								     TCHAN_MCGRP_INCIDENTS));
}

/* The test itself keeps the right to reach tracectl in the build directory. */
static void run_tracectl_with(uint64_t capabilities)
{
	if (prctl(PR_SET_KEEPCAPS, 1) || setuid(NOBODY) ||
	    use_capabilities(capabilities | CAP(DAC_READ_SEARCH), capabilities))
		fail("cannot take those capabilities: %m");
}

CASE(a_reader_reads_and_changes_nothing)
{
	struct job stream = {};

	say("nic", "secret");
	ASSERT_EQ(0, chmod("/sys/kernel/debug", 0755));
	ASSERT_EQ(0, use_capabilities(~CAP(SYS_ADMIN), 0));
	EXPECT_EQ(EPERM, setting_try("nic", "mask", "rx"));
	EXPECT_EQ(NLE_PERM, join_incidents());
	for (int command = 1; command <= TCHAN_CMD_MAX; command++) {
		const bool reads = command == TCHAN_CMD_CHANNEL_GET || command == TCHAN_CMD_OPEN ||
				   command == TCHAN_CMD_RECORDER_GET || command == TCHAN_CMD_READ ||
				   command == TCHAN_CMD_PENDING_GET ||
				   command == TCHAN_CMD_CHOICE_GET ||
				   command == TCHAN_CMD_CANDIDATE_GET ||
				   command == TCHAN_CMD_TRIGGER_GET;

		if (command != TCHAN_CMD_ALARM && command != TCHAN_CMD_INCIDENT &&
		    reads == (netlink_request(command, NULL, 0) == NLE_PERM))
			fail("command %d is on the wrong side", command);
	}

	run_tracectl_with(READER);
	EXPECT_STREQ("secret", dump_story("nic"));
	EXPECT_CONTAINS(tracectl("stats", "nic"), "nic");
	EXPECT_CONTAINS(tracectl("list"), "nic");
	EXPECT_CONTAINS(tracectl("events", "sched"), "sched:sched_switch");
	EXPECT_CONTAINS(tracectl("sites", "--file", "dd.c"), "drivers/base/dd.c");
	EXPECT_CONTAINS(tracectl("status"), "recorder: recording");
	job_start(&stream, ARGS("stream", "--all", "nic"));
	stream_await(&stream, NULL, "secret");
	EXPECT_EQ(0, job_interrupt(&stream));
	EXPECT_REFUSAL(try_tracectl("set", "nic", "rx"), 1, "it takes CAP_SYS_ADMIN; use sudo");
	ASSERT_EQ(0, use_capabilities(READER, 0));
	EXPECT_STREQ("secret", debugfs_messages("nic"));
}

CASE(sys_admin_is_enough_and_refusals_name_what_is_missing)
{
	run_tracectl_with(CAP(SYS_ADMIN));
	tracectl("set", "nic", "rx");
	EXPECT_STREQ("0x1", json_text(listed("nic"), "mask"));
	EXPECT_EQ(0, join_incidents());

	run_tracectl_with(CAP(NET_ADMIN));
	EXPECT_REFUSAL(try_tracectl("list"), 1, "CAP_SYS_ADMIN, or CAP_PERFMON with CAP_SYSLOG");
	EXPECT_REFUSAL(try_tracectl("dump"), 1, "CAP_SYS_ADMIN, or CAP_PERFMON with CAP_SYSLOG");
	EXPECT_REFUSAL(try_tracectl("set", "nic", "tx"), 1, "it takes CAP_SYS_ADMIN; use sudo");
}

/* With write(), as a program would that has been given the socket for its output. */
static int write_request(struct nl_sock *sock, int command)
{
	const int family = genl_ctrl_resolve(new_socket(), TCHAN_FAMILY_NAME);
	struct nl_msg *request = nlmsg_alloc();

	genlmsg_put(request, NL_AUTO_PORT, NL_AUTO_SEQ, family, 0, 0, command,
		    TCHAN_FAMILY_VERSION);
	nl_complete_msg(sock, request);
	if (write(nl_socket_get_fd(sock), nlmsg_hdr(request), nlmsg_hdr(request)->nlmsg_len) < 0)
		fail("cannot write to the socket: %m");
	return -nl_wait_for_ack(sock);
}

CASE(both_the_opener_and_the_sender_count)
{
	struct nl_sock *privileged = new_socket(), *ordinary;

	ASSERT_EQ(0, use_capabilities(0, 0));
	ordinary = new_socket();
	EXPECT_EQ(NLE_PERM, write_request(privileged, TCHAN_CMD_THAW));
	EXPECT_EQ(NLE_PERM, write_request(privileged, TCHAN_CMD_OPEN));
	ASSERT_EQ(0, use_capabilities(ALL_CAPS, 0));
	EXPECT_EQ(NLE_PERM, write_request(ordinary, TCHAN_CMD_THAW));
	EXPECT_EQ(NLE_PERM, write_request(ordinary, TCHAN_CMD_OPEN));
	EXPECT_EQ(0, write_request(privileged, TCHAN_CMD_THAW));
	EXPECT_EQ(0, write_request(privileged, TCHAN_CMD_OPEN));
}

struct attribute {
	struct nlattr head;
	char value[4];
};

#define ATTRIBUTE(type, length, value)	{ { NLA_HDRLEN + (length), type }, value }
#define NIC				ATTRIBUTE(TCHAN_A_PATTERN, 4, "nic")
#define ALL				ATTRIBUTE(TCHAN_A_MASK_TEXT, 4, "all")

#define EXPECT_REFUSED(command, ...) do {						\
	const struct attribute attrs[] = { __VA_ARGS__ };				\
											\
	EXPECT_NE(0, netlink_request(TCHAN_CMD_##command, attrs, sizeof(attrs)));	\
} while (0)

CASE(malformed_requests_are_refused)
{
	static const struct attribute good[] = { NIC, ALL };
	unsigned int seed = 1;

	say("nic", "before");
	EXPECT_REFUSED(CHANNEL_SET, ALL);
	EXPECT_REFUSED(CHANNEL_SET, ATTRIBUTE(TCHAN_A_PATTERN, 3, "nic"), ALL);
	EXPECT_REFUSED(CHANNEL_SET, NIC, ALL, ATTRIBUTE(TCHAN_A_LEVEL, 4, "\2"));
	EXPECT_REFUSED(CHANNEL_SET, NIC, ALL, ATTRIBUTE(TCHAN_A_LEVEL, 4, "\11"));
	EXPECT_REFUSED(CHANNEL_SET, NIC, ALL, ATTRIBUTE(TCHAN_A_LEVEL, 1, "\7"));
	EXPECT_REFUSED(CHANNEL_SET, NIC, ALL, ATTRIBUTE(TCHAN_A_SIZE, 4, ""));
	EXPECT_REFUSED(CHANNEL_SET, NIC, ALL, ATTRIBUTE(TCHAN_A_ON_CHECK, 4, "\4"));
	EXPECT_REFUSED(CHANNEL_SET, NIC, ALL, ATTRIBUTE(TCHAN_A_MAX + 1, 4, ""));
	EXPECT_REFUSED(CHANNEL_SET, NIC, ALL, ATTRIBUTE(TCHAN_A_STACK_MASK_TEXT, 400, "rx"));
	EXPECT_REFUSED(CLEAR, ATTRIBUTE(TCHAN_A_NAME, 4, "usb"));
	EXPECT_REFUSED(OPEN, ATTRIBUTE(TCHAN_A_SOURCE, 4, "\3"));
	EXPECT_REFUSED(MARK, NIC);
	EXPECT_NE(0, netlink_request(TCHAN_CMD_READ, NULL, 0));
	EXPECT_NE(0, netlink_request(TCHAN_CMD_MAX + 1, NULL, 0));
	EXPECT_STREQ("0x8000000000000000", setting("nic", "mask"));
	EXPECT_STREQ("before", debugfs_messages("nic"));
	EXPECT_EQ(0, netlink_request(TCHAN_CMD_CHANNEL_SET, good, sizeof(good)));

	/* Some of these are valid, and none may do harm. */
	for (int round = 0; round < 300; round++) {
		struct attribute attrs[3] = { NIC };

		for (size_t i = round % 2; i < ARRAY_SIZE(attrs); i++) {
			attrs[i].head.nla_type = rand_r(&seed) % (TCHAN_A_MAX + 2);
			attrs[i].head.nla_len = rand_r(&seed) % 4 ? 8 : rand_r(&seed) % 20;
			attrs[i].value[rand_r(&seed) % 4] = (char)(rand_r(&seed) % 9);
		}
		netlink_request(1 + round % TCHAN_CMD_MAX, attrs, sizeof(attrs));
	}
	tracectl("thaw");
	say("usb", "after");
	EXPECT_STREQ("after", debugfs_messages("usb"));
}

static void fill_stale(char *memory, size_t size)
{
	for (size_t at = 0; at < size; at += sizeof(STALE))
		memcpy(memory + at, STALE, sizeof(STALE));
}

/* The guest does not clear the pages that it hands out. */
static void leave_stale_memory(void)
{
	const size_t size = 32 << 20;
	char *memory = mmap(NULL, size, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	uint8_t *region = region_map();

	fill_stale((char *)region, REGION_SIZE);
	region_unmap(region);
	fill_stale(memory, size);
	munmap(memory, size);
}

/* A WARN prints registers. What the kernel's own log shows, the channel "kmsg" may show too. */
static void blank_logged_lines(struct buffer dump)
{
	const int size = klogctl(SYSLOG_ACTION_SIZE_BUFFER, NULL, 0);
	char *log = calloc(4, size), *line;

	if (klogctl(SYSLOG_ACTION_READ_ALL, log, 4 * size - 1) < 0)
		fail("cannot read the kernel log: %m");
	while ((line = take_line(&log))) {
		char *at;

		line = strstr(line, "] ") + strlen("] ");
		while (contains(line, "ffff") &&
		       (at = memmem(dump.data, dump.size, line, strlen(line))))
			memset(at, ' ', strlen(line));
	}
}

/* The direct map, vmalloc space, the kernel's text and modules, when they are not randomised. */
static void expect_nothing_leaks(struct __test_metadata *_metadata, const char *path)
{
	static const char *const secrets[] = {
		"\x80\x88\xff\xff", "\xc9\xff\xff", "\x81\xff\xff\xff\xff", "\x82\xff\xff\xff\xff",
		"\xa0\xff\xff\xff\xff", "\xc0\xff\xff\xff\xff",
		"ffff888", "ffffc90", "ffffffff8", "ffffffffa0", "ffffffffc0", "stale",
	};
	const struct buffer dump = file_read(path);

	blank_logged_lines(dump);
	EXPECT_NE(NULL, memmem(dump.data, dump.size, "wait end", strlen("wait end")));
	for (size_t i = 0; i < ARRAY_SIZE(secrets); i++) {
		const char *at = dump.data, *end = at + dump.size;
		int count = 0;

		for (; (at = memmem(at, end - at, secrets[i], strlen(secrets[i]))); at++)
			count++;
		/* Three bytes can be part of a check by chance. */
		EXPECT_LE(count, strlen(secrets[i]) == 3 ? 2 : 0) TH_LOG("secret %zu in %s", i,
									 path);
	}
}

CASE(a_dump_has_no_address_and_no_stale_memory)
{
	recorder_unload();
	leave_stale_memory();
	recorder_restart(IN_REGION " enable=locks=all;sched=all");
	module_load("tc_blame", "");
	provoke_warnings();
	module_command("tc_blame", "contend mutex 8 1000");
	module_command("tc_blame", "contend heap 8 1000");
	tracectl("dump", "-o", "/tmp/live.tchan");
	expect_nothing_leaks(_metadata, "/tmp/live.tchan");
	expect_nothing_leaks(_metadata, DEBUGFS "/log");

	recorder_restart(IN_REGION);
	expect_nothing_leaks(_metadata, DEBUGFS "/previous/image");
}

TEST_HARNESS_MAIN
