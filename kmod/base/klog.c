// SPDX-License-Identifier: GPL-2.0
/*
 * Every line of the log passes through vprintk_store(), in the task that prints it. The
 * kernel's own lines are recognised there by their formats, and not by their text.
 *
 * A WARN's message can be anything. It is what the task prints next after "cut here", from
 * about the same depth of its stack. An interrupt's line, or a console driver's, is not.
 */
#include <linux/bug.h>
#include <linux/jiffies.h>
#include <linux/printk.h>
#include <linux/rcupdate.h>
#include <linux/sched.h>

#include "klog.h"
#include "probe.h"
#include "trouble.h"

#define PANIC_PREFIX	"Kernel panic - not syncing: "

/* A storm of WARNs on many CPUs leaves the last few notes to what is fatal. */
#define NR_NOTES	64
#define NR_FATAL_NOTES	8

/* Slow consoles can take this long over an oops. An older note is one that nobody took. */
#define NOTE_LIFETIME	(60 * HZ)

/* How far below and above the stack pointer of "cut here" that of its message may lie. */
#define MAX_DEEPER	128
#define MAX_SHALLOWER	1024

/* Only @task touches the rest, with interrupts off. */
struct note {
	const struct task_struct *task;
	unsigned long time;
	enum tchan_words kind;
	unsigned long cut_here_sp;	/* while a WARN's message may still come; else 0 */
	char text[TCHAN_LINE_SIZE];
};

static const struct {
	const char *prefix;
	enum tchan_words kind;
} formats[] = {
	{ "BUG: kernel NULL pointer dereference", TCHAN_WORDS_FAULT },
	{ "BUG: unable to handle page fault", TCHAN_WORDS_FAULT },
	{ "Unable to handle kernel %s", TCHAN_WORDS_FAULT },
	{ "kernel BUG at %s", TCHAN_WORDS_BUG },
	{ "Kernel BUG at %p", TCHAN_WORDS_BUG },
	{ PANIC_PREFIX "%s", TCHAN_WORDS_PANIC },
};

typedef void (*fault_fn)(void);

static struct note notes[NR_NOTES];
static atomic_t nr_taken;
static void (*listener)(const struct tchan_printk *printk);
static void (*watcher)(const struct va_format *line);
static fault_fn fault_handler;

/* The hook knows this format by its address. */
static const char unheard_format[] = KERN_SOH "%d%pV\n";

static bool is_stale(const struct note *note)
{
	return jiffies - READ_ONCE(note->time) > NOTE_LIFETIME;
}

static struct note *own_note(void)
{
	struct note *note;

	/* Every line of the log comes here, and nearly always no note is taken. */
	if (!atomic_read(&nr_taken))
		return NULL;
	for (note = notes; note < notes + NR_NOTES; note++)
		if (READ_ONCE(note->task) == current)
			return note;
	return NULL;
}

/* NULL if all are taken. */
static struct note *start_note(enum tchan_words kind)
{
	const unsigned int usable = NR_NOTES - (kind == TCHAN_WORDS_WARNING ? NR_FATAL_NOTES : 0);
	struct note *note = own_note();
	unsigned int i;

	for (i = 0; !note && i < usable; i++) {
		if (!READ_ONCE(notes[i].task) && !cmpxchg(&notes[i].task, NULL, current)) {
			note = &notes[i];
			atomic_inc(&nr_taken);
		}
	}
	for (i = 0; !note && i < usable; i++) {
		const struct task_struct *owner = READ_ONCE(notes[i].task);

		if (is_stale(&notes[i]) && cmpxchg(&notes[i].task, owner, current) == owner)
			note = &notes[i];
	}
	if (!note)
		return NULL;
	WRITE_ONCE(note->time, jiffies);
	note->kind = kind;
	note->cut_here_sp = 0;
	*note->text = '\0';
	return note;
}

static void write_note(struct note *note, const char *format, va_list *args)
{
	const struct va_format line = { format, args };
	unsigned int length = __tchan_line_add(note->text, 0, "%pV", &line);

	length = min(length, TCHAN_LINE_SIZE - 1U);
	length -= length && note->text[length - 1] == '\n';
	note->text[length] = '\0';
}

static enum tchan_words note_words(const char *format, va_list *args, unsigned long sp)
{
	struct note *note;
	unsigned int i;

	format = printk_skip_headers(format);
	if (*format == *CUT_HERE && !strcmp(format, CUT_HERE)) {
		note = start_note(TCHAN_WORDS_WARNING);
		if (note)
			note->cut_here_sp = sp;
		return TCHAN_WORDS_OTHER;
	}

	for (i = 0; i < ARRAY_SIZE(formats); i++) {
		/* Every line of the log pays for this, and the first byte settles nearly all. */
		if (*format != *formats[i].prefix || !str_has_prefix(format, formats[i].prefix))
			continue;
		note = start_note(formats[i].kind);
		if (note)
			write_note(note, format + str_has_prefix(format, PANIC_PREFIX), args);
		return formats[i].kind;
	}

	note = own_note();
	if (!note || !note->cut_here_sp ||
	    sp + MAX_DEEPER - note->cut_here_sp > MAX_DEEPER + MAX_SHALLOWER)
		return TCHAN_WORDS_OTHER;
	note->cut_here_sp = 0;
	write_note(note, format, args);
	return TCHAN_WORDS_WARNING;
}

/* vprintk_store(facility, level, dev_info, format, args). A va_list is passed by its address. */
static void storing_line(struct tchan_hooked_call *call)
{
	struct tchan_printk printk = {
		.facility = call->args[0],
		.level = call->args[1],
		.of_device = call->args[2],
		.text = { (const char *)call->args[3], (va_list *)call->args[4] },
	};
	typeof(listener) tell = READ_ONCE(listener);
	typeof(watcher) show = READ_ONCE(watcher);
	unsigned long flags;

	if (printk.text.fmt == unheard_format)
		return;
	local_irq_save(flags);
	printk.words = note_words(printk.text.fmt, printk.text.va, call->sp);
	if (tell)
		tell(&printk);
	if (show)
		show(&printk.text);
	if (printk.words == TCHAN_WORDS_FAULT || printk.words == TCHAN_WORDS_BUG) {
		const fault_fn handle = READ_ONCE(fault_handler);

		if (handle)
			handle();
	}
	local_irq_restore(flags);
}

static struct tchan_function_hook line_hook = { .name = "vprintk_store", .handler = storing_line };

bool tchan_klog_take(enum tchan_words kind, char *to)
{
	struct note *note = own_note();

	*to = '\0';
	if (!note)
		return false;
	if (note->kind == kind && !is_stale(note))
		strscpy(to, note->text, TCHAN_LINE_SIZE);
	/* The text before the next owner's. Pairs with the cmpxchg in start_note(). */
	smp_store_release(&note->task, NULL);
	atomic_dec(&nr_taken);
	return *to;
}

void tchan_klog_listen(void (*new)(const struct tchan_printk *printk))
{
	/* What the listener needs, before its first call. The call depends on this load. */
	smp_store_release(&listener, new);
	if (!new)
		synchronize_rcu();
	else if (line_hook.attached && !line_hook.by_ftrace)
		tchan_trouble("without ftrace, kmsg misses lines while kprobes are disarmed");
}

void tchan_klog_print_unheard(int level, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	_printk(unheard_format, level, &(struct va_format){ format, &args });
	va_end(args);
}

void tchan_klog_watch(void (*new)(const struct va_format *line))
{
	/* As for the listener. */
	smp_store_release(&watcher, new);
	if (!new)
		synchronize_rcu();
}

void tchan_klog_on_fault(void (*new)(void))
{
	WRITE_ONCE(fault_handler, new);
	if (!new)
		synchronize_rcu();
}

int tchan_klog_init(void)
{
	tchan_function_attach(&line_hook);
	return 0;
}

void tchan_klog_exit(void)
{
	tchan_function_detach(&line_hook);
}
