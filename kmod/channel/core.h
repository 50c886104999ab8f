/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The channels that the recorder knows. A driver owns a struct tchan_channel, which may go
 * away at any time. The recorder's side of that channel is its core, which holds the rings and
 * the settings, and stays after the driver has gone.
 *
 * The locks, outermost first:
 *
 * tchan_channels_lock	adding, registering and evicting channels, and their settings
 * the CPU hotplug lock	a channel's callback may take it, to attach a probe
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

#include "lib/text/setting_table.h"
#include "memory/pool.h"
#include "refuge.h"

#define TCHAN_MAX_CHANNELS	1024

/* A flag, beside TCHAN_NO_ECHO, for a channel that has no errors or warnings, and so no refuge. */
#define TCHAN_NO_ERRORS		BIT(30)

/* The least that a channel is to have. All zero, it asks for nothing. */
struct tchan_claimed {
	u64 mask;
	enum tchan_level level;
	u32 blocks;
};

/**
 * struct tchan_plain - a setting without the rules of settings files: see settings/rule.h
 * @value: what the defaults and the users have made of it
 * @outranks: a user has replaced the value after the rules up to this number
 */
struct tchan_plain {
	u64 value;
	u64 outranks;
};

/**
 * struct tchan_core - the recorder's side of a channel
 * @percpu: its ring and counts on each CPU
 * @link: in tchan_channels, by rising @id
 * @kref: held by the list, by readers and by claims
 * @id: names it in the image, and is never used again
 * @definition: its TCHAN_CHUNK_CHANNEL
 * @definition_page: a copy of that chunk where a recovery finds it, or NULL
 * @page_flags: the TCHAN_CHANNEL_* in that copy
 * @name: points into @definition
 * @groups: each points into @definition, or is NULL for a bit that has no group
 * @driver: NULL while it is not registered
 * @origin: the channel that a module has defined: @driver, or an instance's base
 * @settings: its own switches, by enum tchan_setting_id
 * @chosen: a bit for each switch that a user has set, and that thus wins over defaults
 * @plain: each setting without any rule
 * @claimed: what sockets have asked for, on top of its own settings
 * @only_echoed: the TCHAN_LEVEL_BIT() of each level that passes the gate only to be echoed
 * @echoes: for each level, the allowance of lines in the kernel log
 * @triggers: the TCHAN_TRIGGER_TRAIT() of each trigger that is for it
 * @trigger_groups: for each of those, the groups that it is about; or 0 for any record
 * @has_errors: it is to have a refuge
 * @refuge: for its errors and warnings
 * @builtin: it is one of the recorder's own channels
 * @vital: it has a ring on each CPU, whatever max_mem says
 * @dormant: it has never been on, and has no rings until then. It does have @own_blocks.
 * @size_chosen: a user has set @own_blocks
 * @wanted_size: while it is @spared, the bytes per CPU that it is to get, or 0
 * @former_blocks: meanwhile, what @own_blocks was
 * @own_blocks: the blocks that each ring would have without any claim
 * @nr_blocks: the blocks that each ring has; 0 if there was no memory, or if it is @dormant
 * @unnamed: there was no room for @definition_page
 * @spared: it is being changed, and so must not be evicted
 * @reserved: its rings go in reserved RAM, while there is room
 * @retired: its driver came back with other groups, so it is only read and cleared
 * @evicted: it has left the list, and its rings are gone
 * @departure: numbers the drivers in the order in which they left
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
	struct tchan_chunk *definition_page;
	u32 page_flags;
	const char *name;
	const char *groups[TCHAN_MAX_GROUPS];

	struct tchan_channel *driver;
	const struct tchan_channel *origin;
	u64 settings[TCHAN_NR_SWITCHES];
	unsigned int chosen;
	struct tchan_plain plain[TCHAN_NR_SETTINGS];
	struct tchan_claimed claimed;
	u8 only_echoed;
	atomic64_t echoes[TCHAN_NR_LEVELS];
	unsigned long triggers;
	u64 trigger_groups[TCHAN_MAX_TRIGGERS];
	bool has_errors;
	struct tchan_refuge refuge;
	bool builtin;
	bool vital;

	bool dormant;
	bool size_chosen;
	u64 wanted_size;
	u32 former_blocks;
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

/* The notifier runs under tchan_channels_lock, but not tchan_rings_lock. */
enum tchan_channel_event {
	TCHAN_CHANNEL_SHOW,
	TCHAN_CHANNEL_HIDE,
};

extern struct blocking_notifier_head tchan_channel_notifier;

/* A switch without what sockets have claimed on top of it. Any context. */
static inline u64 tchan_own_setting(const struct tchan_core *core, enum tchan_setting_id id)
{
	return READ_ONCE(core->settings[id]);
}

/* Any setting, with what sockets have claimed. Any context. */
u64 tchan_setting_in_force(const struct tchan_core *core, enum tchan_setting_id id);

/* Returns NULL if no channel has that name. */
struct tchan_core *tchan_core_find(const char *name);

/* Gives a new core its files, and adds it to the list. */
int tchan_core_add(struct tchan_core *core);

/* Takes away its files and its name, which another core can then have. */
void tchan_core_retire(struct tchan_core *core);

void tchan_core_put(struct tchan_core *core);

#endif /* _TCHAN_CORE_H */
