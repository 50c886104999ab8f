/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An oops or a panic freezes the recorder before the kernel has finished describing it. So those
 * lines are recorded all the same, but only into a part of each ring. The rest keeps the lead-up.
 */
#ifndef _TCHAN_KMSG_LAST_WORDS_H
#define _TCHAN_KMSG_LAST_WORDS_H

#include "base/klog.h"
#include "ring/ring.h"

/* Whether a line that begins now may go to @pcpu, which is this CPU's. Interrupts are off. */
bool tchan_kmsg_may_write(const struct tchan_percpu *pcpu, enum tchan_words words);

/* Whether the first line of a panic has come. Any context. */
bool tchan_kmsg_is_panicking(void);

void tchan_kmsg_last_words_start(void);
void tchan_kmsg_last_words_stop(void);

#endif /* _TCHAN_KMSG_LAST_WORDS_H */
