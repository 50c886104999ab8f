// SPDX-License-Identifier: GPL-2.0
#include <linux/ktime.h>
#include <linux/workqueue.h>

#include "memory/open_waits.h"
#include "task/stored_snapshot.h"
#include "long_waits.h"

static void look(struct work_struct *work);
static DECLARE_DELAYED_WORK(lookout, look);

void tchan_long_waits_start(void)
{
	queue_delayed_work(system_power_efficient_wq, &lookout, round_jiffies_relative(HZ));
}

void tchan_long_waits_stop(void)
{
	cancel_delayed_work_sync(&lookout);
}

/* Each wait causes one snapshot, since that keeps itself up to date. */
static void look(struct work_struct *work)
{
	static u64 seen_until_ns;
	const u64 until_ns = ktime_get_ns() - TCHAN_LONG_BLOCKED_NS;
	const struct tchan_chunk *chunk;
	union tchan_open_waits_copy copy;
	unsigned int position = 0;

	while ((chunk = tchan_open_waits_next(&position, &copy))) {
		const struct tchan_wait_def *wait = (const void *)(chunk + 1);

		if (chunk->type == TCHAN_CHUNK_WAIT && wait->start_ns > seen_until_ns &&
		    wait->start_ns <= until_ns) {
			tchan_stored_snapshot_request();
			break;
		}
	}
	seen_until_ns = until_ns;
	tchan_long_waits_start();
}
