/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The saved runs: the previous one, and the incidents that nobody has saved yet. Of those,
 * the oldest of the gravest is the kept one. May sleep.
 *
 * One bank holds the live run, and the other two hold saved runs where they are. A saved
 * run that must give up its bank moves to ordinary memory.
 */
#ifndef _TCHAN_ARCHIVE_H
#define _TCHAN_ARCHIVE_H

#include <linux/notifier.h>
#include <uapi/linux/tracechan_netlink.h>

#include "saved.h"

/* The data of tchan_release_notifier. @saved_as is NULL if the incident was only cleared. */
struct tchan_release {
	const struct tchan_saved_run *saved;
	const char *saved_as;
};

/* Told of each incident that is released, under the archive's lock. */
extern struct blocking_notifier_head tchan_release_notifier;

/* Told, without that lock, after one or more incidents came or went. */
extern struct blocking_notifier_head tchan_archive_notifier;

/* The previous or the kept run, for tchan_saved_put(); or NULL. */
struct tchan_saved_run *tchan_archive_get(enum tchan_source source);

unsigned int tchan_archive_nr_unsaved(void);

/* Lets one incident be overwritten. -ENOENT if it is not among the unsaved ones. */
int tchan_archive_release(u32 serial, const char *saved_as);
void tchan_archive_release_all(void);

/*
 * The steps of adding an incident, which tchan_lead_up_lock keeps from overlapping. The first
 * finds room, in a bank or in ordinary memory. Taking a bank fails with -ENOSPC if both hold
 * incidents that are at least as grave, or with -ENOMEM. Then the copy is added, and announced.
 */
void *tchan_archive_take_bank(enum tchan_gravity gravity);
bool tchan_archive_take_memory(enum tchan_gravity gravity);
void tchan_archive_add(struct tchan_saved_run *saved);
void tchan_archive_announce(void);

/* Whether the lead-up to an oops of this run is unsaved, and in a bank. */
bool tchan_archive_holds_own_oops(void);

/* Whether the previous run or an unsaved incident lies in this part of the reserved RAM. */
bool tchan_archive_needs(const void *start, size_t size);

/* Sets tchan_live_bank, or the region's fault. Never fails. */
int tchan_archive_init(void);
void tchan_archive_exit(void);

#endif /* _TCHAN_ARCHIVE_H */
