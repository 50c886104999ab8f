// SPDX-License-Identifier: GPL-2.0
#include <linux/moduleparam.h>
#include <linux/sizes.h>

#include "base/param.h"
#include "base/scratch.h"
#include "base/trouble.h"
#include "channel/gate.h"
#include "channel/sizing.h"
#include "memory/bank.h"
#include "memory/pool.h"
#include "backlog.h"
#include "join.h"
#include "kmsg.h"
#include "last_words.h"

/* By default the rings together hold twice the kernel's usual log, within these sizes for each. */
#define TOTAL_SIZE	SZ_256K
#define MIN_SIZE	SZ_32K
#define MAX_SIZE	SZ_128K

/* Where memory is short, they take no more than this share of it, or else the smallest size. */
#define SHARE_OF_MEMORY	8

/* Any other way to set the size comes too late for the messages from before the load. */
static u64 kmsg_size;
module_param_cb(kmsg_size, &tchan_param_size_ops, &kmsg_size, 0444);
MODULE_PARM_DESC(kmsg_size, "Size of the channel kmsg on each CPU, with K or M (default: 32K to 128K)");

struct scratch {
	char text[TCHAN_KMSG_TEXT_SIZE];
	struct tchan_kmsg_line line;
};

static_assert(sizeof(struct scratch) <= TCHAN_SCRATCH_SIZE);

static void heard(const struct tchan_printk *printk)
{
	struct tchan_kmsg_message message __tchan_uninitialized;
	struct scratch *scratch;

	if (!tchan_kmsg_is_on())
		return;
	/* This also ends the recursion, if printing an argument makes the kernel complain. */
	scratch = tchan_scratch_get();
	if (!scratch) {
		tchan_ring_refuse(tchan_kmsg_percpu(smp_processor_id()));
		return;
	}
	tchan_kmsg_message_format(&message, printk, scratch->text);
	if (!tchan_kmsg_backlog_takes(&message))
		tchan_kmsg_join(&message, &scratch->line);
	tchan_scratch_put();
}

static size_t default_size(void)
{
	const unsigned int nr_cpus = num_online_cpus();
	size_t size = clamp_t(size_t, TOTAL_SIZE / nr_cpus, MIN_SIZE, MAX_SIZE);
	u64 memory = tchan_pool_limit();

	if (tchan_live_bank.base)
		memory = min_t(u64, memory, tchan_live_bank.header.size);
	size = min_t(u64, size, div_u64(memory, SHARE_OF_MEMORY * nr_cpus));
	return max_t(size_t, round_down(size, TCHAN_BLOCK_SIZE),
		     TCHAN_RING_MIN_BLOCKS * TCHAN_BLOCK_SIZE);
}

static void choose_size(void)
{
	const int err = kmsg_size ? tchan_size_check(kmsg_size) : 0;

	if (err)
		tchan_trouble("ignoring kmsg_size: %s", tchan_size_error(err));
	tchan_kmsg.size = kmsg_size && !err ? kmsg_size : default_size();
}

static int prepare(void)
{
	/* If it could not register, that has been reported. */
	if (!tchan_core_of(&tchan_kmsg))
		return -ENODEV;
	if (!tchan_kmsg_join_init())
		return 0;
	tchan_trouble("memory is short, so the kernel log is not recorded");
	return -ENOMEM;
}

static void start(void)
{
	tchan_kmsg_last_words_start();
	if (tchan_kmsg_is_on())
		tchan_kmsg_backlog_copy(heard);
	else
		tchan_klog_listen(heard);
}

static void stop(void)
{
	tchan_klog_listen(NULL);
	tchan_kmsg_last_words_stop();
}

static struct tchan_hooks hooks = {
	.prepare = prepare,
	.start = start,
	.stop = stop,
	.clean_up = tchan_kmsg_join_exit,
};

struct tchan_builtin tchan_kmsg_builtin = {
	.channel = &tchan_kmsg,
	.init = choose_size,
	.always = &hooks,
};
