/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Tracepoints store raw addresses, which an image must not show and its reader could not follow.
 * So each becomes a hash, and the symbol or string that ftrace would print goes into the record.
 */
#ifndef _TCHAN_EVENT_POINTERS_H
#define _TCHAN_EVENT_POINTERS_H

#include "layout.h"

/*
 * Takes the steps of @layout on a payload in a scratch buffer. @size is a multiple of 4, as is
 * the new size that it returns. Any context, with preemption off.
 */
size_t tchan_pointers_replace(const struct tchan_event_layout *layout, void *payload, size_t size);

/* The rest need tchan_choices_lock. */

/* To be called before a module's code runs, since that may lie where other code was. */
void tchan_pointers_forget_symbols(void);

/* Both do nothing if it has been done. */
int tchan_pointers_start(void);
void tchan_pointers_stop(void);

#endif /* _TCHAN_EVENT_POINTERS_H */
