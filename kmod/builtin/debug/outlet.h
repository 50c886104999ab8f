/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An outlet is where the debug messages of one module go. That is the channel debug.MODULE once
 * it has been opened, and until then the channel "debug", which all modules share. So hundreds of
 * modules can be chosen, and only those that say something need rings.
 *
 * All but tchan_outlet_channel() is called under tchan_choices_lock.
 */
#ifndef _TCHAN_OUTLET_H
#define _TCHAN_OUTLET_H

#include <linux/module.h>
#include <linux/tracechan.h>

/* The channels' groups. Those of drm are in the order of its categories. */
#define TCHAN_GROUP_DYNAMIC	0
#define TCHAN_GROUP_DRM		1
#define TCHAN_NR_DRM_GROUPS	10

/**
 * struct tchan_outlet - the way out for one module's messages
 * @own: its channel, or NULL
 * @wanted: it has had a message, and so is to get a channel
 * @refused: there was no room
 * @chosen: a site of its module is about to be switched on. Its user sets this.
 * @users: how many hold it
 * @link: in the list of all
 * @module: the module's name
 */
struct tchan_outlet {
	struct tchan_channel *own;
	bool wanted;
	bool refused;
	bool chosen;
	unsigned int users;
	struct list_head link;
	char module[MODULE_NAME_LEN];
};

/* Returns NULL if memory is short. */
struct tchan_outlet *tchan_outlet_get(const char *module);

/* Nothing may be writing to it for this user any more. */
void tchan_outlet_put(struct tchan_outlet *outlet);

const struct tchan_channel *tchan_outlet_ask(struct tchan_outlet *outlet);

/* The channel to write to now. Any context, with preemption off. */
static inline const struct tchan_channel *tchan_outlet_channel(struct tchan_outlet *outlet)
{
	/* Pairs with open_outlet(). */
	return smp_load_acquire(&outlet->own) ?: tchan_outlet_ask(outlet);
}

/* Gives the chosen outlets their channels now, unless they are many. */
void tchan_outlets_open_few(void);

/* Registers the shared channel unless it is there, before the first message. */
void tchan_outlets_start(void);

/* Unregisters all channels, after the last message. They keep their records. */
void tchan_outlets_stop(void);

/* Without the lock, and after the above. */
void tchan_outlets_exit(void);

#endif /* _TCHAN_OUTLET_H */
