// SPDX-License-Identifier: GPL-2.0
#include <linux/kdebug.h>
#include <linux/printk.h>

#include "memory/run.h"
#include "last_words.h"

/* The oopses of one freeze may open this share of a ring's blocks, and so may the panic. */
#define SHARE_OF_RING	4
/* The last of them gets only one line. Two hold the text of an oops. */
#define MIN_BLOCKS	3

/* A CPU's allowance starts at its ring's @head, and is for one freeze and one kind of crash. */
struct allowance {
	u64 frozen_ns;
	u64 head;
	bool of_panic;
};

static DEFINE_PER_CPU(struct allowance, allowances);
static bool panicking;
static pid_t oopsed = -1;

bool tchan_kmsg_is_panicking(void)
{
	return READ_ONCE(panicking);
}

static bool is_about_crash(enum tchan_words words)
{
	/* The start of a BUG() and the end of any oops come while oops_in_progress is 0. */
	return READ_ONCE(panicking) || data_race(oops_in_progress) || words == TCHAN_WORDS_BUG ||
	       current->pid == READ_ONCE(oopsed);
}

bool tchan_kmsg_may_write(const struct tchan_percpu *pcpu, enum tchan_words words)
{
	const u64 frozen_ns = tchan_run_frozen_since();
	const struct tchan_ring *ring = READ_ONCE(pcpu->ring);
	struct allowance *allowance = this_cpu_ptr(&allowances);
	bool of_panic;
	u64 head;

	if (words == TCHAN_WORDS_PANIC)
		WRITE_ONCE(panicking, true);
	if (likely(!frozen_ns))
		return true;
	if (!ring || !is_about_crash(words))
		return false;

	of_panic = READ_ONCE(panicking);
	head = local64_read(&ring->head);
	if (allowance->frozen_ns != frozen_ns || allowance->of_panic != of_panic)
		*allowance = (struct allowance){ frozen_ns, head, of_panic };
	return head - allowance->head < max_t(u32, ring->nr_blocks / SHARE_OF_RING, MIN_BLOCKS);
}

static int died(struct notifier_block *block, unsigned long event, void *data)
{
	if (event == DIE_OOPS)
		WRITE_ONCE(oopsed, current->pid);
	return NOTIFY_DONE;
}

static struct notifier_block die_notifier = { .notifier_call = died };

void tchan_kmsg_last_words_start(void)
{
	register_die_notifier(&die_notifier);
}

void tchan_kmsg_last_words_stop(void)
{
	unregister_die_notifier(&die_notifier);
}
