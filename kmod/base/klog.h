/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The one hook into the kernel log. It passes each printk() on to a listener.
 *
 * What the kernel says of an oops, a WARN or a panic, it tells only its log. Those words are
 * noted as the task prints them, so that nobody else's line can be taken for them.
 */
#ifndef _TCHAN_KLOG_H
#define _TCHAN_KLOG_H

#include <linux/tracechan.h>

/* A flag, beside TCHAN_NO_ECHO, for a channel whose records the kernel log has already. */
#define TCHAN_FROM_KLOG	BIT(31)

enum tchan_words {
	TCHAN_WORDS_OTHER,
	TCHAN_WORDS_WARNING,	/* the message of a WARN() */
	TCHAN_WORDS_FAULT,	/* the first line of a bad memory access */
	TCHAN_WORDS_BUG,	/* "kernel BUG at ..." */
	TCHAN_WORDS_PANIC,	/* the message alone */
};

/*
 * Copies what the current task has just said, and forgets it. @to has TCHAN_LINE_SIZE bytes.
 * False, with @to empty, if those were no words of this @kind. Any context.
 */
bool tchan_klog_take(enum tchan_words kind, char *to);

/**
 * struct tchan_printk - a message on its way into the kernel log
 * @facility: 0, unless it comes from /dev/kmsg
 * @level: LOGLEVEL_DEFAULT, unless the caller has given one apart from the text
 * @of_device: it comes from dev_printk(), and so is a whole line
 * @words: what its format is known as
 * @text: its format and arguments. They may be printed more than once.
 */
struct tchan_printk {
	int facility;
	int level;
	bool of_device;
	enum tchan_words words;
	struct va_format text;
};

/*
 * Sets the one listener, which is called in any context with interrupts off. With NULL, this
 * waits until the old one has returned. May sleep.
 */
void tchan_klog_listen(void (*listener)(const struct tchan_printk *printk));

/* Prints a line that the listener does not get, such as a copy of a record. As printk() does. */
__printf(2, 3) void tchan_klog_print_unheard(int level, const char *format, ...);

/* As tchan_klog_listen(), for the one watcher. That gets each line after the listener. */
void tchan_klog_watch(void (*watcher)(const struct va_format *line));

/* The same, for one function that is called at the first line of a bad access or a BUG(). */
void tchan_klog_on_fault(void (*handler)(void));

int tchan_klog_init(void);
void tchan_klog_exit(void);

#endif /* _TCHAN_KLOG_H */
