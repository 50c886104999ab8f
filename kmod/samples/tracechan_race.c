// SPDX-License-Identifier: GPL-2.0
/*
 * A pretend device whose driver has a race, which the manual's tutorial finds. A request is
 * finished by its reply or by its timeout, whichever comes first. The race does no harm.
 */
#include <linux/delay.h>
#include <linux/kthread.h>
#include <linux/module.h>
#include <linux/random.h>
#include <linux/tracechan.h>
#include <linux/workqueue.h>

#define RACE_IO		BIT_ULL(0)
#define RACE_CHECKS	BIT_ULL(1)

#define TIMEOUT_MS	20
#define UNMAP_MS	5

static TCHAN_DEFINE(race_trace, "race", .groups = { "io", "checks" });

static struct race_request {
	unsigned int id;
	bool done;
	struct work_struct reply;
	struct work_struct timeout;
} request;

static struct task_struct *submitter;

static noinline void finish_request(struct race_request *rq, const char *by)
{
	if (READ_ONCE(rq->done))
		return;
	tchan_event(&race_trace, RACE_IO, TCHAN_INFO, "finish", TCHAN_COUNT("id", rq->id, ""),
		    TCHAN_STRING("by", by));
	/* This stands for unmapping the request's buffers. */
	fsleep(UNMAP_MS * USEC_PER_MSEC);
	tchan_check_msg(&race_trace, RACE_CHECKS, !READ_ONCE(rq->done), "request %u", rq->id);
	WRITE_ONCE(rq->done, true);
}

/* One reply in 16 comes late. */
static void take_reply(struct work_struct *work)
{
	fsleep((get_random_u8() < 16 ? TIMEOUT_MS : 1) * USEC_PER_MSEC);
	finish_request(container_of(work, struct race_request, reply), "reply");
}

static void time_out(struct work_struct *work)
{
	fsleep(TIMEOUT_MS * USEC_PER_MSEC);
	finish_request(container_of(work, struct race_request, timeout), "timeout");
}

static int submit_requests(void *data)
{
	struct race_request *rq = data;

	while (!kthread_should_stop()) {
		rq->id++;
		rq->done = false;
		tchan_event(&race_trace, RACE_IO, TCHAN_INFO, "submit",
			    TCHAN_COUNT("id", rq->id, ""));
		queue_work(system_long_wq, &rq->reply);
		queue_work(system_long_wq, &rq->timeout);
		flush_work(&rq->reply);
		flush_work(&rq->timeout);
	}
	return 0;
}

static int __init race_init(void)
{
	tchan_register(&race_trace);
	INIT_WORK(&request.reply, take_reply);
	INIT_WORK(&request.timeout, time_out);
	submitter = kthread_run(submit_requests, &request, "race_submit");
	if (IS_ERR(submitter))
		tchan_unregister(&race_trace);
	return PTR_ERR_OR_ZERO(submitter);
}
module_init(race_init);

static void __exit race_exit(void)
{
	kthread_stop(submitter);
	tchan_unregister(&race_trace);
}
module_exit(race_exit);

MODULE_DESCRIPTION("A tracechan sample with a race");
MODULE_LICENSE("GPL");
