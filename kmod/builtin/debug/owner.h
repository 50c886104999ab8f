/* SPDX-License-Identifier: GPL-2.0 */
/* An owner is the kernel or a loaded module, as the one that has debug sites. */
#ifndef _TCHAN_OWNER_H
#define _TCHAN_OWNER_H

#include <linux/module.h>

#include "outlet.h"

/**
 * struct tchan_owner - the kernel or a module
 * @link: in tchan_owners
 * @module: NULL for the kernel. It is not pinned, and its owner is removed before it goes.
 * @outlet: named after the module. The kernel's is for a built-in drm.
 * @holder: keeps its sites in the dictionary
 * @uses_drm: it is known to call drm_dbg()
 * @descriptors: its dynamic debug sites, once one of them has been chosen
 * @nr_descriptors: how many those are
 * @sites: those of them that have been chosen
 */
struct tchan_owner {
	struct list_head link;
	struct module *module;
	struct tchan_outlet *outlet;
	u32 holder;
	bool uses_drm;
	struct _ddebug *descriptors;
	unsigned int nr_descriptors;
	struct list_head sites;
};

/* The kernel comes first. The list changes under tchan_choices_lock. */
extern struct list_head tchan_owners;

/* The module that has @address, or else the kernel. Under the lock, or with preemption off. */
struct tchan_owner *tchan_owner_of(const void *address);

/* Whether @text is among the constants of @owner or of the kernel. Any context. */
bool tchan_owner_has_constant(const struct tchan_owner *owner, const char *text);

/* The rest need the lock. */

/* Returns NULL if @module has no owner. */
struct tchan_owner *tchan_owner_find(const struct module *module);

/* For a module that is coming or live. Returns NULL if memory is short. */
struct tchan_owner *tchan_owner_add(struct module *module);

/* Unlinks it. If anything is being recorded, a grace period has to pass before it is freed. */
void tchan_owner_remove(struct tchan_owner *owner);
void tchan_owner_free(struct tchan_owner *owner);

/* Adds the kernel and the loaded modules. A notifier must be ready to remove them. */
int tchan_owners_init(void);
void tchan_owners_exit(void);

#endif /* _TCHAN_OWNER_H */
