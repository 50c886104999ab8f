/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The channels that the recorder knows. Locks, outermost first:
 *
 * tchan_channels_lock	adding, registering and evicting channels
 * the lock in control.c	settings; a channel's callback runs under it
 * the CPU hotplug lock	which such a callback may take, to attach a probe
 * tchan_rings_lock	replacing and freeing rings; readers share it
 *
 * The list changes under both the first and the last, so either is enough to walk it.
 */
#ifndef _TCHAN_CORE_H
#define _TCHAN_CORE_H

#include <linux/kref.h>
#include <linux/list.h>
#include <linux/mutex.h>
#include <linux/notifier.h>
#include <linux/rwsem.h>
#include <linux/tracechan.h>

#include "memory/pool.h"

#define TCHAN_MAX_CHANNELS	1024

/* As in struct tchan_channel. */
enum tchan_setting {
	TCHAN_SETTING_MASK,
	TCHAN_SETTING_LEVEL,
	TCHAN_SETTING_STACK_MASK,
	TCHAN_SETTING_ECHO_LEVEL,
	TCHAN_SETTING_ON_CHECK,
	TCHAN_NR_SETTINGS,
};

/* The least that a channel is to have. All zero, it asks for nothing. */
struct tchan_claimed {
	u64 mask;
	enum tchan_level level;
	u32 blocks;
};

/**
 * struct tchan_core - the recorder's side of a channel, which outlives the driver's
 * @percpu: its rings
 * @link: in tchan_channels, by rising @id
 * @kref: held by the list and by readers
 * @id: never reused
 * @definition: its TCHAN_CHUNK_CHANNEL
 * @bank_definition: a copy of that in reserved RAM, or NULL
 * @name: in @definition
 * @groups: likewise, or NULL
 * @driver: NULL while it is not registered
 * @origin: the definition in its module: @driver, or an instance's base
 * @settings: by enum tchan_setting
 * @chosen: a bit for each of those that was made at run time, and so wins over defaults
 * @claimed: what sockets have asked for, on top of the settings
 * @only_echoed: the levels that pass the gate only to be echoed, as in a site's ready
 * @builtin: it is one of the recorder's own
 * @vital: it has a ring on each CPU, whatever max_mem says
 * @size_chosen: @own_blocks was set at run time
 * @own_blocks: its size without any claim
 * @nr_blocks: in each ring; 0 if there was no memory
 * @unnamed: reserved RAM had no room for its @bank_definition
 * @spared: it is being changed, and so must not be evicted
 * @reserved: its rings go in reserved RAM, while there is room
 * @retired: its driver came back with other groups; it is only read and cleared
 * @evicted: it has left the list, and its rings are gone
 * @departure: the order in which drivers left
 * @grace_period: ends when no writer is left over from its last driver
 * @sysfs: its directory
 * @debugfs: its file
 */
struct tchan_core {
	struct tchan_percpu __percpu *percpu;
	struct list_head link;
	struct kref kref;
	u32 id;
	struct tchan_chunk *definition;
	struct tchan_chunk *bank_definition;
	const char *name;
	const char *groups[TCHAN_MAX_GROUPS];

	struct tchan_channel *driver;
	const struct tchan_channel *origin;
	u64 settings[TCHAN_NR_SETTINGS];
	unsigned int chosen;
	struct tchan_claimed claimed;
	u8 only_echoed;
	bool builtin;
	bool vital;

	bool size_chosen;
	u32 own_blocks;
	u32 nr_blocks;
	bool unnamed;
	bool spared;
	bool reserved;
	bool retired;
	bool evicted;
	u64 departure;
	unsigned long grace_period;

	struct kobject *sysfs;
	struct dentry *debugfs;
};

extern struct list_head tchan_channels;
extern struct mutex tchan_channels_lock;

#define tchan_for_each_channel(core)	list_for_each_entry(core, &tchan_channels, link)

/* Told of a channel under tchan_channels_lock, but not tchan_rings_lock. */
enum tchan_channel_event {
	TCHAN_CHANNEL_SHOW,
	TCHAN_CHANNEL_HIDE,
};

extern struct blocking_notifier_head tchan_channel_notifier;

/*
 * Registers an instance of @base or, if that is NULL, any other channel. Unlike
 * tchan_register(), it also returns the errors that are the recorder's own.
 */
int tchan_channel_register(struct tchan_channel *chan, const struct tchan_channel *base);

/* Counts a channel that stays untraced because of @err, and says so. */
void tchan_channel_untraced(const char *name, int err);

void tchan_core_put(struct tchan_core *core);

/* The rest is under tchan_channels_lock. */

/* NULL if there is none of that name. */
struct tchan_core *tchan_core_find(const char *name);

/* Removes a channel that has no driver, with its history. */
void tchan_channel_evict(struct tchan_core *core);

int tchan_channel_init(void);
void tchan_channel_exit(void);

#endif /* _TCHAN_CORE_H */
