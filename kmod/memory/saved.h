/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A saved run: one that has ended, or a copy of the live one as it was at an incident. It lies
 * in a bank, in ordinary memory, or partly in each. Its contents never change. May sleep.
 */
#ifndef _TCHAN_SAVED_H
#define _TCHAN_SAVED_H

#include <linux/kref.h>
#include <linux/list.h>
#include <linux/mutex.h>

#include "lib/recover/recover.h"
#include "bank.h"

/**
 * struct tchan_saved_run - a saved run
 * @kref: held by the archive and by readers
 * @serial: names it while the module is loaded
 * @link: in the archive's list of unsaved incidents, or empty
 * @lock: held to read @contents, and to move them
 * @bank: its number and header. The base is NULL if it has no bank.
 * @contents: where its parts are
 */
struct tchan_saved_run {
	struct kref kref;
	u32 serial;
	struct list_head link;
	struct mutex lock;	/* see above */
	struct tchan_bank bank;
	struct tchan_contents contents;
};

/* Returns one with room for @max_blocks, and none yet. It gets zeroed tables if it has no bank. */
struct tchan_saved_run *tchan_saved_new(const struct tchan_bank *bank, size_t max_blocks);

/* The run in @bank, whose layout has been checked. */
struct tchan_saved_run *tchan_saved_from_bank(const struct tchan_bank *bank);

/* A page for its blocks that is in no bank, or NULL. The run frees it. */
void *tchan_saved_new_page(void);

/* Moves it to ordinary memory, so that its bank can be used again. */
int tchan_saved_leave_bank(struct tchan_saved_run *saved);

/* Both pass over NULL. */
struct tchan_saved_run *tchan_saved_get(struct tchan_saved_run *saved);
void tchan_saved_put(struct tchan_saved_run *saved);

#endif /* _TCHAN_SAVED_H */
