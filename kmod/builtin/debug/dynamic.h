/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The sites of dynamic debug. Each has a descriptor, with a static key that makes the site call
 * the kernel's printing function, and with flags that are the administrator's. We open the key of a
 * chosen site and never touch its flags. intercept.c then takes the message on its way to the log.
 */
#ifndef _TCHAN_DYNAMIC_H
#define _TCHAN_DYNAMIC_H

#include <linux/dynamic_debug.h>
#include <linux/hash.h>
#include <linux/rculist.h>

#include "settings/choice.h"
#include "form.h"
#include "owner.h"

#define TCHAN_DYNAMIC_HASH_BITS	12

/**
 * struct tchan_dynamic_site - a site that has been chosen
 * @node: in the hash table
 * @descriptor: the kernel's
 * @on: it is chosen still. It stays in the table when it is not, for calls that were under way.
 * @outlet: where its messages go
 * @form: for those that have the lead and the constant format of the first
 * @owner: who has the descriptor
 * @link: in the owner's list
 * @room: the form's
 */
struct tchan_dynamic_site {
	struct hlist_node node;
	struct _ddebug *descriptor;
	bool on;
	struct tchan_outlet *outlet;
	struct tchan_form form;
	struct tchan_owner *owner;
	struct list_head link;
	u64 room[];
};

extern struct hlist_head *tchan_dynamic_sites;

static inline struct hlist_head *tchan_dynamic_bucket(const struct _ddebug *descriptor)
{
	return &tchan_dynamic_sites[hash_ptr(descriptor, TCHAN_DYNAMIC_HASH_BITS)];
}

/* Between the start and the stop, under the lock or with preemption off. Any context. */
static inline struct tchan_dynamic_site *tchan_dynamic_find(const struct _ddebug *descriptor)
{
	struct tchan_dynamic_site *site;

	hlist_for_each_entry_rcu_notrace(site, tchan_dynamic_bucket(descriptor), node)
		if (site->descriptor == descriptor)
			return site;
	return NULL;
}

/* Whether the administrator has it on. Any context. */
static inline bool tchan_dynamic_is_printed(const struct _ddebug *descriptor)
{
	/* A bit field, which changes under a lock of the kernel's. */
	return data_race((unsigned int)descriptor->flags) & _DPRINTK_FLAGS_PRINT;
}

/* Whether it has the flag "d", with which an open key also dumps the stack. Any context. */
static inline bool tchan_dynamic_dumps_stack(const struct _ddebug *descriptor)
{
#ifdef _DPRINTK_FLAGS_INCL_STACK
	/* As above. */
	return data_race((unsigned int)descriptor->flags) & _DPRINTK_FLAGS_INCL_STACK;
#else
	return false;
#endif
}

/* Returns NULL on a kernel without static keys, where no site can be opened. */
static inline struct static_key *tchan_dynamic_key(struct _ddebug *descriptor)
{
#ifdef CONFIG_JUMP_LABEL
	return &descriptor->key.dd_key_false.key;
#else
	return NULL;
#endif
}

struct tchan_debug_origin tchan_dynamic_origin(const struct tchan_dynamic_site *site);

/* The rest need tchan_choices_lock. */

/* @obstacle is why no site can be recorded, or NULL. */
int tchan_dynamic_walk(tchan_candidate_fn visit, void *data, const char *obstacle);

/* Visits the forms that have been made. */
void tchan_dynamic_visit_sites(tchan_site_fn visit, void *data);

/* Needed for all that follows. */
int tchan_dynamic_start(void);

/*
 * Readies the sites that the choices want, of @owner or, if that is NULL, of all. It marks their
 * outlets as chosen. Returns whether there are any such sites.
 */
bool tchan_dynamic_prepare(struct tchan_owner *owner);

/* Switches those sites on, and the others off. The messages must be being intercepted. */
void tchan_dynamic_switch(struct tchan_owner *owner);

/* For an owner whose code can no longer run. Its sites can be freed after a grace period. */
void tchan_dynamic_unlink(struct tchan_owner *owner);
void tchan_dynamic_free(struct tchan_owner *owner);

/* Switches all sites off. */
void tchan_dynamic_close(void);

/* After that, once no message is being intercepted any more. */
void tchan_dynamic_stop(void);

#endif /* _TCHAN_DYNAMIC_H */
