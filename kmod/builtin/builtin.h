/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A built-in channel records what the kernel itself does. It writes with the same calls as a
 * driver. One descriptor says what it hooks into and when, and main.c lists the descriptors.
 */
#ifndef _TCHAN_BUILTIN_H
#define _TCHAN_BUILTIN_H

#include <linux/tracechan.h>

#include "base/probe.h"
#include "settings/recorder.h"

/**
 * struct tchan_hooks - hooks into the kernel that are attached and detached together
 * @groups: they are attached while any of these groups is on at TCHAN_INFO
 * @probes: tracepoints, attached in this order and detached in reverse; may be NULL
 * @nr_probes: how many there are
 * @prepare: called first, to allocate what the probes need. If it fails, nothing is attached.
 * @start: called once @probes are attached, to attach hooks of other kinds
 * @stop: called once @probes are detached. Some of them may still be running.
 * @clean_up: called once none of them is running any more, to undo @prepare
 * @attached: private
 *
 * Each function may be NULL, and may sleep.
 */
struct tchan_hooks {
	u64 groups;
	struct tchan_tracepoint *probes;
	unsigned int nr_probes;
	int (*prepare)(void);
	void (*start)(void);
	void (*stop)(void);
	void (*clean_up)(void);

	bool attached;
};

#define TCHAN_PROBES(array)	.probes = array, .nr_probes = ARRAY_SIZE(array)

/**
 * struct tchan_builtin - the descriptor of a built-in channel
 * @channel: the channel. Its callback is set from here.
 * @init: if set, called before the channel registers
 * @always: if set, hooks that are attached for as long as the channel is registered. Their
 *	groups are ignored.
 * @hooks: if set, a list of hooks that follow the channel's groups, ended by NULL. They are
 *	attached and detached under tchan_channels_lock. The channel then has no rings until a
 *	group is first on, so nothing else may write to it.
 * @settings: if set, a list of the settings that it adds to the recorder's, ended by NULL
 * @link: private
 */
struct tchan_builtin {
	struct tchan_channel *channel;
	void (*init)(void);
	struct tchan_hooks *always;
	struct tchan_hooks *const *hooks;
	struct tchan_recorder_setting *const *settings;

	struct list_head link;
};

/* Adds its settings. Every built-in channel is declared before sysfs or any channel starts. */
void tchan_builtin_declare(struct tchan_builtin *builtin);

/* Starting cannot fail: what does not work is reported, and the rest records. */
void tchan_builtin_start(struct tchan_builtin *builtin);
void tchan_builtin_stop(struct tchan_builtin *builtin);

#endif /* _TCHAN_BUILTIN_H */
