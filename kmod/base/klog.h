/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the kernel says of an oops, a WARN or a panic, it tells only its log. Those words are
 * noted as the task prints them, so that nobody else's line can be taken for them.
 */
#ifndef _TCHAN_KLOG_H
#define _TCHAN_KLOG_H

#include <linux/tracechan.h>

enum tchan_words {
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

int tchan_klog_init(void);
void tchan_klog_exit(void);

#endif /* _TCHAN_KLOG_H */
