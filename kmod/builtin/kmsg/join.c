// SPDX-License-Identifier: GPL-2.0
/*
 * A record cannot grow, so each CPU holds its unfinished lines here: one of a task, and one of an
 * interrupt. They are also the draft of its ring, and so survive a reset.
 *
 * A held line is written when it is finished, when its CPU prints something else, or after
 * HOLD_TIME. An interrupt's message leaves the line of the task that it has stopped alone, and so
 * do the messages of other CPUs. A task that has moved takes its line along when it goes on.
 *
 * Nobody waits for a holder that is busy. An NMI's message, say, is then written as it is.
 */
#include <linux/irq_work.h>
#include <linux/percpu.h>
#include <linux/workqueue.h>

#include "join.h"

/* Live readers wait for a held line, so this must be well below their DRAFT_TIMEOUT_NS. */
#define HOLD_TIME	HZ

enum state {
	EMPTY,
	OPEN,		/* its caller may add to it */
	LEFT,		/* its caller has begun another line on another CPU */
	OVERDUE,	/* it has been written, and any rest becomes a line of the same level */
};

struct held {
	enum state state;
	unsigned long since;
	struct tchan_kmsg_line line;
};

/* Whoever has set @busy owns @held and the ring's draft. */
struct holder {
	unsigned long busy;
	struct held held[2];
	bool drafted;
	unsigned int cpu;
	struct irq_work interrupt;
	struct delayed_work timeout;
};

#define OF_TASK		0
#define OF_INTERRUPT	1

static struct holder __percpu *holders;
static bool stopping;

/* The CPUs that may hold an open line of a task. */
static struct cpumask holding;

static bool claim(struct holder *holder)
{
	return !test_and_set_bit_lock(0, &holder->busy);
}

static void release(struct holder *holder)
{
	clear_bit_unlock(0, &holder->busy);
}

static bool is_unwritten(const struct held *held)
{
	return held->state == OPEN || held->state == LEFT;
}

static bool is_of_task(const struct held *held, const struct tchan_kmsg_message *message)
{
	return held->line.record.origin.ids == message->origin.ids;
}

static void finish(struct held *held)
{
	if (is_unwritten(held))
		tchan_kmsg_line_write(&held->line);
	held->state = EMPTY;
}

static void update_holding(const struct holder *holder)
{
	const bool holds = holder->held[OF_TASK].state == OPEN;

	if (holds && !cpumask_test_cpu(holder->cpu, &holding))
		cpumask_set_cpu(holder->cpu, &holding);
	else if (!holds && cpumask_test_cpu(holder->cpu, &holding))
		cpumask_clear_cpu(holder->cpu, &holding);
}

/* Makes the draft and the timeout follow what is held. On the holder's CPU, if it holds a line. */
static void settle(struct holder *holder)
{
	const struct tchan_late_record *records[ARRAY_SIZE(holder->held)];
	struct tchan_percpu *pcpu = tchan_kmsg_percpu(holder->cpu);
	unsigned int i, count = 0;

	for (i = 0; i < ARRAY_SIZE(holder->held); i++) {
		struct held *held = &holder->held[i];

		if (!is_unwritten(held))
			continue;
		if (held->line.fate == TCHAN_KMSG_RECORDED)
			records[count++] = tchan_kmsg_line_seal(&held->line);
		if (!delayed_work_pending(&holder->timeout))
			irq_work_queue(&holder->interrupt);
	}
	if (count)
		tchan_ring_draft(pcpu, records, count);
	else if (holder->drafted)
		tchan_ring_withdraw_draft(pcpu);
	holder->drafted = count;
	update_holding(holder);
}

/* Takes the line that the task has left open on the CPU of @other, or else ends it there. */
static void follow_task(struct holder *other, const struct tchan_kmsg_message *message,
			struct held *own)
{
	struct held *held = &other->held[OF_TASK];

	/* A first look, so that the holder of an unrelated line is not kept busy. */
	if (!data_race(is_of_task(held, message)) || !claim(other))
		return;
	if (held->state == OPEN && is_of_task(held, message)) {
		if (message->continues) {
			finish(own);
			*own = *held;
			/* Only that CPU can draft anew. A line twice is better than none. */
			if (!is_unwritten(&other->held[OF_INTERRUPT]))
				tchan_ring_withdraw_draft(tchan_kmsg_percpu(other->cpu));
		}
		held->state = message->continues ? EMPTY : LEFT;
		update_holding(other);
	}
	release(other);
}

static bool is_continued(const struct held *held, const struct tchan_kmsg_message *message)
{
	return message->continues && (held->state == OPEN || held->state == OVERDUE) &&
	       is_of_task(held, message) &&
	       held->line.record.origin.irq_bits == message->origin.irq_bits;
}

/* Writes the lines that @message ends, oldest first, and returns the place for its own. */
static struct held *make_way(struct holder *holder, const struct tchan_kmsg_message *message)
{
	struct held *of_task = &holder->held[OF_TASK], *of_interrupt = &holder->held[OF_INTERRUPT];
	unsigned int cpu;

	if (message->origin.irq_bits) {
		if (!is_of_task(of_task, message))
			finish(of_task);
		if (!is_continued(of_interrupt, message))
			finish(of_interrupt);
		return of_interrupt;
	}

	/* The idle tasks all have the id 0, and none of them moves. */
	if (message->origin.ids)
		for_each_cpu(cpu, &holding)
			if (cpu != holder->cpu)
				follow_task(per_cpu_ptr(holders, cpu), message, of_task);
	if (!is_continued(of_task, message))
		finish(of_task);
	finish(of_interrupt);
	return of_task;
}

/* Readies @held for @length more bytes of @message. False if they would make a needless record. */
static bool open_line(struct held *held, const struct tchan_kmsg_message *message, size_t length)
{
	struct tchan_kmsg_line *line = &held->line;

	if (held->state == OPEN && line->length + length <= TCHAN_KMSG_TEXT_SIZE)
		return true;
	if (held->state == OVERDUE && !length)
		return false;
	if (held->state == OPEN)
		tchan_kmsg_line_write(line);
	if (held->state == EMPTY)
		tchan_kmsg_line_begin(line, message);
	else
		tchan_kmsg_line_go_on(line, message);
	held->state = OPEN;
	held->since = jiffies;
	return true;
}

static void add_lines(struct held *held, const struct tchan_kmsg_message *message)
{
	const char *text = message->text, *const end = text + message->length;

	do {
		const char *newline = memchr(text, '\n', end - text);
		const size_t length = (newline ?: end) - text;

		if (open_line(held, message, length))
			tchan_kmsg_line_add(&held->line, text, length);
		text += length + !!newline;
		held->line.cut = text == end && message->cut;
		if (text == end && !newline && !message->is_whole)
			return;
		if (held->state == OPEN)
			tchan_kmsg_line_write(&held->line);
		/* The further lines of a message have the level of its first. */
		if (text < end) {
			tchan_kmsg_line_go_on(&held->line, message);
			held->state = OPEN;
			held->since = jiffies;
		}
	} while (text < end);
	held->state = EMPTY;
}

void tchan_kmsg_join(const struct tchan_kmsg_message *message, struct tchan_kmsg_line *spare)
{
	struct holder *holder = this_cpu_ptr(holders);

	if (!claim(holder)) {
		tchan_kmsg_write_whole(message, spare);
		return;
	}
	add_lines(make_way(holder, message), message);
	/* A CPU on its way up or down might never run the timeout. */
	if (!cpu_active(holder->cpu)) {
		finish(&holder->held[OF_TASK]);
		finish(&holder->held[OF_INTERRUPT]);
	}
	settle(holder);
	release(holder);
}

/* printk() may hold any lock, so the timeout is started from an interrupt. */
static void start_timeout(struct irq_work *interrupt)
{
	struct holder *holder = container_of(interrupt, typeof(*holder), interrupt);

	if (!READ_ONCE(stopping))
		queue_delayed_work_on(holder->cpu, system_highpri_wq, &holder->timeout,
				      HOLD_TIME / 4);
}

/* Writes the lines that have been held for at least @age. */
static void write_older(struct holder *holder, unsigned long age)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(holder->held); i++) {
		struct held *held = &holder->held[i];

		if (is_unwritten(held) && jiffies - held->since >= age) {
			tchan_kmsg_line_write(&held->line);
			held->state = held->state == OPEN ? OVERDUE : EMPTY;
		}
	}
	settle(holder);
}

static void look_for_overdue(struct work_struct *work)
{
	struct holder *holder = container_of(work, typeof(*holder), timeout.work);

	local_irq_disable();
	if (claim(holder)) {
		/* If the CPU has gone down, its lines go to this one's ring at once. */
		write_older(holder, holder->cpu == smp_processor_id() ? HOLD_TIME : 0);
		release(holder);
	} else {
		irq_work_queue(&holder->interrupt);
	}
	local_irq_enable();
}

int tchan_kmsg_join_init(void)
{
	unsigned int cpu;

	holders = alloc_percpu(struct holder);
	if (!holders)
		return -ENOMEM;
	for_each_possible_cpu(cpu) {
		struct holder *holder = per_cpu_ptr(holders, cpu);

		holder->cpu = cpu;
		holder->interrupt = IRQ_WORK_INIT_HARD(start_timeout);
		INIT_DELAYED_WORK(&holder->timeout, look_for_overdue);
	}
	return 0;
}

void tchan_kmsg_join_exit(void)
{
	unsigned int cpu;

	WRITE_ONCE(stopping, true);
	for_each_possible_cpu(cpu) {
		struct holder *holder = per_cpu_ptr(holders, cpu);

		irq_work_sync(&holder->interrupt);
		cancel_delayed_work_sync(&holder->timeout);
		/* The timeout may have raised the interrupt once more. */
		irq_work_sync(&holder->interrupt);
		local_irq_disable();
		write_older(holder, 0);
		local_irq_enable();
	}
	free_percpu(holders);
}
