// SPDX-License-Identifier: GPL-2.0
/*
 * A ring cannot go back in time, so the listener writes nothing until the backlog has been copied.
 * Most of that is done while the machine runs. The last lines are copied under stop_machine(), so
 * that each message is either in the log by then, or still to come to the listener.
 *
 * The exception is a task that was preempted between the hook and the log. So until then the
 * listener remembers the latest message of each CPU, and one that the log lacks is added.
 */
#include <linux/kmsg_dump.h>
#include <linux/slab.h>
#include <linux/smp.h>
#include <linux/stop_machine.h>

#include "base/trouble.h"
#include "channel/core.h"
#include "channel/gate.h"
#include "memory/offsets.h"
#include "backlog.h"
#include "line.h"
#include "log_text.h"

/* So many messages are copied in one interrupt. */
#define BATCH		32

/* What lines can use of a block, less its notes and about one line. */
#define BLOCK_ROOM	(TCHAN_SLOT_ROOM - 128)

/* A message that the listener has left to the backlog. The log has it from @sequence on. */
struct passed {
	u64 sequence;
	struct tchan_kmsg_message message;
	char text[TCHAN_KMSG_TEXT_SIZE];
};

/**
 * struct backlog - the state of the copying
 * @log: the place in the kernel log
 * @offset_ns: the log's clock less CLOCK_MONOTONIC
 * @last_ns: the time of the latest line
 * @to_copy: the bytes that the present ring is still to get
 * @lost: the messages that the log has overwritten before the next one
 * @at_end: the log has no more for now
 * @line: room to work in
 */
struct backlog {
	struct tchan_log_text log;
	s64 offset_ns;
	u64 last_ns;
	long to_copy;
	u64 lost;
	bool at_end;
	struct tchan_kmsg_line line;
};

/* One for each CPU, and NULL once the backlog has been copied. */
static struct passed *passed;

bool tchan_kmsg_backlog_takes(const struct tchan_kmsg_message *message)
{
	struct passed *own = READ_ONCE(passed);
	struct kmsg_dump_iter iter;

	if (likely(!own))
		return false;
	own += smp_processor_id();
	/* Nothing preempts an interrupt, and this keeps an NMI from writing over a task's copy. */
	if (message->origin.irq_bits)
		return true;
	kmsg_dump_rewind(&iter);
	own->sequence = iter.next_seq;
	own->message = *message;
	own->message.text = memcpy(own->text, message->text, message->length);
	own->message.is_old = true;
	return true;
}

/* The same offset as readers use, so that they can show the log's own times again. */
static s64 log_clock_offset(void)
{
	union tchan_offset_copy copy;
	u32 id = 0;
	const struct tchan_chunk *first = tchan_offsets_next(TCHAN_CLOCK_DMESG, &id, &copy);

	return first ? ((const struct tchan_clock_def *)(first + 1))->offset_ns : 0;
}

static void show_lost(struct backlog *backlog)
{
	if (backlog->lost)
		tchan_ring_skip(tchan_kmsg_percpu(smp_processor_id()), backlog->lost);
	backlog->lost = 0;
}

static void copy_line(struct backlog *backlog, const struct tchan_log_line *line)
{
	/* The log does not say who printed a line. */
	static const char nobody[TCHAN_COMM_SIZE] = "<unknown>";
	struct tchan_kmsg_message message = {
		.text = line->text,
		.length = line->length,
		.level = line->level,
		.from_user = line->facility,
		.is_old = true,
	};
	s64 ns = line->has_time ? line->time_ns - backlog->offset_ns : 0;

	/*
	 * The log's clock starts earlier than ours, and has only microseconds. No two lines get the
	 * same time, since that is all that orders the records of different rings.
	 */
	ns = min_t(s64, ns, ktime_get_mono_fast_ns());
	backlog->last_ns = max_t(s64, ns, backlog->last_ns + 1);
	message.origin.ns = backlog->last_ns;
	memcpy(message.origin.comm, nobody, sizeof(nobody));
	show_lost(backlog);
	tchan_kmsg_write_whole(&message, &backlog->line);
	backlog->to_copy -= tchan_kmsg_line_bytes(line->length);
}

/* Copies one message to this CPU's ring. Interrupts are off. */
static void copy_message(struct backlog *backlog)
{
	struct tchan_log_line line;

	backlog->at_end = !tchan_log_text_read(&backlog->log, &backlog->lost);
	while (tchan_log_text_line(&backlog->log, &line))
		copy_line(backlog, &line);
}

static void copy_batch(void *data)
{
	struct backlog *backlog = data;
	unsigned int i;

	for (i = 0; i < BATCH && backlog->to_copy > 0 && !backlog->at_end; i++)
		copy_message(backlog);
}

/*
 * One ring seldom holds a large machine's boot log, so the CPUs take turns. A turn is half a ring,
 * which leaves room for later lines where the log is short. This ends with what the log held at
 * the start, however fast it grows.
 */
static void copy_most(struct backlog *backlog)
{
	const u32 nr_blocks = READ_ONCE(tchan_core_of(&tchan_kmsg)->nr_blocks);
	int cpu = -1;

	while (!backlog->at_end && !tchan_log_text_is_past_start(&backlog->log)) {
		if (backlog->to_copy <= 0) {
			backlog->to_copy = max(nr_blocks / 2, 1U) * BLOCK_ROOM;
			cpu = cpumask_next(cpu, cpu_online_mask);
			if (cpu >= nr_cpu_ids)
				cpu = cpumask_first(cpu_online_mask);
		}
		if (smp_call_function_single(cpu, copy_batch, backlog, true))
			backlog->to_copy = 0;
		cond_resched();
	}
}

static int copy_rest(void *data)
{
	struct backlog *backlog = data;
	unsigned int cpu;

	/* The log shows a line that has no newline only once another follows it. */
	tchan_klog_print_unheard(LOGLEVEL_DEBUG, KBUILD_MODNAME ": recording the kernel log");
	for_each_possible_cpu(cpu)
		if (passed[cpu].message.text &&
		    tchan_log_text_has(&backlog->log, passed[cpu].sequence, passed[cpu].text,
				       passed[cpu].message.length))
			passed[cpu].message.text = NULL;
	do {
		copy_message(backlog);
	} while (!backlog->at_end);
	show_lost(backlog);

	for_each_possible_cpu(cpu)
		if (passed[cpu].message.text)
			tchan_kmsg_write_whole(&passed[cpu].message, &backlog->line);
	WRITE_ONCE(passed, NULL);
	return 0;
}

void tchan_kmsg_backlog_copy(void (*listener)(const struct tchan_printk *printk))
{
	struct passed *for_cpus = kvcalloc(nr_cpu_ids, sizeof(*for_cpus), GFP_KERNEL);
	struct backlog *backlog = kvzalloc(sizeof(*backlog), GFP_KERNEL);

	if (for_cpus && backlog) {
		passed = for_cpus;
		backlog->offset_ns = log_clock_offset();
		tchan_klog_listen(listener);
		tchan_log_text_open(&backlog->log);
		copy_most(backlog);
		stop_machine(copy_rest, backlog, NULL);
	} else {
		tchan_trouble("memory is short, so kmsg lacks the messages from before the load");
		tchan_klog_listen(listener);
	}
	kvfree(backlog);
	kvfree(for_cpus);
}
