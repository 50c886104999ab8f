/* SPDX-License-Identifier: GPL-2.0 */
/* A user's change to the settings of channels, through sysfs or netlink: all of it or none. */
#ifndef _TCHAN_CHANGE_H
#define _TCHAN_CHANGE_H

#include "lib/text/selection.h"
#include "lib/text/text.h"
#include "pending.h"

/* Besides enum tchan_setting, these can be to blame for a refusal. */
#define TCHAN_BLAME_SIZE	TCHAN_NR_SETTINGS
#define TCHAN_BLAME_CHANNELS	(TCHAN_NR_SETTINGS + 1)

/**
 * struct tchan_change - a request, and why it was refused
 * @selection: the channels; or NULL
 * @base: without a selection, this channel and its instances
 * @settings: what is to change
 * @pending: also for the channels that become known later
 * @why: gets the details of a setting that does not parse
 * @refusal: the cause, as a string that lasts
 * @blame: the part of the request that caused it
 */
struct tchan_change {
	const struct tchan_selection *selection;
	const struct tchan_core *base;
	struct tchan_settings settings;
	bool pending;
	struct tchan_text why;
	const char *refusal;
	unsigned int blame;
};

/* Under tchan_channels_lock. */
int tchan_change_make(struct tchan_change *change);

#endif /* _TCHAN_CHANGE_H */
