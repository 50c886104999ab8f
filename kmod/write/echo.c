// SPDX-License-Identifier: GPL-2.0
/*
 * printk() can deadlock under a lock of the scheduler or of a console's driver.
 * Those are all held with interrupts off, so then a line waits for an irq_work.
 */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/console.h>
#include <linux/irq_work.h>
#include <linux/llist.h>
#include <linux/printk.h>

#include "base/klog.h"
#include "base/privilege.h"
#include "base/scratch.h"
#include "channel/allowance.h"
#include "echo.h"

/* printk() takes no more than 1024 bytes. */
#define LINE_SIZE	900
#define NR_WAITING	32

/* The most lines in one period that are printed although they may come from a console's driver. */
#define CONSOLE_BUDGET	64
#define BUDGET_PERIOD	(5 * HZ)

/* The most lines of one channel and level in one window of time. */
#define CHANNEL_BUDGET	100

struct tchan_recorder_setting tchan_echo_window_setting = {
	.row.name = "echo_window_ns",
	.row.kind = TCHAN_KIND_DURATION,
	.value = 5 * NSEC_PER_SEC,
};

struct line {
	struct llist_node link;
	int level;
	int length;
	bool cut;
	bool on_request;	/* the driver alone would not have printed it */
	char text[LINE_SIZE];
};

/* This is too large for the stack of an NMI, so it lies in a scratch buffer. */
struct scratch {
	struct tchan_unpacked call;
	char message[LINE_SIZE / 2];
	struct line line;
};

static struct line waiting[NR_WAITING];
static DECLARE_BITMAP(taken, NR_WAITING);
static LLIST_HEAD(queue);
static atomic_t skipped;
static DEFINE_PER_CPU(const struct task_struct *, flusher);

static void print(const struct line *line)
{
	if (line->on_request && tchan_locked_down())
		return;
	tchan_klog_print_unheard(line->level, "%.*s%s", line->length, line->text,
				 line->cut ? " [truncated]" : "");
}

void tchan_echo_flush(void)
{
	struct llist_node *first = llist_reverse_order(llist_del_all(&queue));
	struct line *line, *next;
	int count;

	llist_for_each_entry_safe(line, next, first, link) {
		print(line);
		clear_bit_unlock(line - waiting, taken);
	}
	count = atomic_xchg(&skipped, 0);
	if (count)
		pr_warn("%d records came too fast to be echoed\n", count);
}

static void flush_later(struct irq_work *work)
{
	/* Not a flag, since on PREEMPT_RT this is a task, which others preempt. */
	this_cpu_write(flusher, current);
	tchan_echo_flush();
	this_cpu_write(flusher, NULL);
}

static DEFINE_IRQ_WORK(work, flush_later);

static bool is_within_budget(void)
{
	static unsigned long period_start = INITIAL_JIFFIES;
	static atomic_t spent;
	const unsigned long start = READ_ONCE(period_start);

	if (jiffies - start > BUDGET_PERIOD && cmpxchg(&period_start, start, jiffies) == start)
		atomic_set(&spent, 0);
	return atomic_add_unless(&spent, 1, CONSOLE_BUDGET);
}

static void print_or_defer(const struct line *line)
{
	const bool can_print = !irqs_disabled() && !in_nmi();
	/* Only a hint, which the lock's holder changes meanwhile. */
	const bool console_busy = data_race(is_console_locked());
	unsigned int i = 0;

	/*
	 * A console's driver that echoes at each write would keep the console printing for ever.
	 * It runs with interrupts off, in our own flush or in whichever task has the console.
	 */
	if ((this_cpu_read(flusher) == current && !in_nmi()) ||
	    (!can_print && console_busy && !is_within_budget())) {
		atomic_inc(&skipped);
		return;
	}
	if (can_print) {
		print(line);
		return;
	}
	while (i < NR_WAITING && test_and_set_bit_lock(i, taken))
		i++;
	if (i < NR_WAITING) {
		waiting[i] = *line;
		llist_add(&waiting[i].link, &queue);
	} else {
		atomic_inc(&skipped);
	}
	/* A CPU on its way out would take the work with it. The heartbeat then prints it. */
	if (cpu_active(raw_smp_processor_id()))
		irq_work_queue(&work);
}

static void echo(struct line *line, const char *channel, enum tchan_level level,
		 const struct tchan_text *message)
{
	struct tchan_text text = TCHAN_TEXT(line->text);

	tchan_text_escaped_string(&text, channel);
	tchan_text_string(&text, ": ");
	tchan_text_escaped(&text, message->data, message->length);
	line->level = min_t(int, level, LOGLEVEL_DEBUG);
	line->length = text.length;
	line->cut = message->cut || text.cut;
	print_or_defer(line);
}

/* Each level has its own, so that chatter cannot keep an error from being printed. */
static bool is_allowed(struct tchan_core *core, enum tchan_level level)
{
	const u64 window_ns = READ_ONCE(tchan_echo_window_setting.value);

	return !window_ns ||
	       tchan_allowance_take(&core->echoes[level - TCHAN_ERR], window_ns, CHANNEL_BUDGET);
}

void tchan_echo(const struct tchan_channel *chan, struct tchan_core *core,
		const struct tchan_call *call)
{
	const enum tchan_level level = tchan_call_level(call);
	struct tchan_text message;
	struct scratch *scratch;

	BUILD_BUG_ON(sizeof(*scratch) > TCHAN_SCRATCH_SIZE);
	if (chan->flags & TCHAN_NO_ECHO || call->site->flags & __TCHAN_SITE_PRINTED ||
	    level > (core ? tchan_own_setting(core, TCHAN_SETTING_ECHO_LEVEL) : chan->echo_level))
		return;
	scratch = !core || is_allowed(core, level) ? tchan_scratch_get() : NULL;
	if (!scratch) {
		atomic_inc(&skipped);
		return;
	}
	message = TCHAN_TEXT(scratch->message);
	tchan_call_unpack(call, &scratch->call);
	tchan_event_message(&scratch->call.event, &message);
	scratch->line.on_request = level > chan->echo_level;
	echo(&scratch->line, core ? core->name : chan->name ?: KBUILD_MODNAME, level, &message);
	tchan_scratch_put();
}

void tchan_echo_exit(void)
{
	irq_work_sync(&work);
	tchan_echo_flush();
}
