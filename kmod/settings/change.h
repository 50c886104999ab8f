/* SPDX-License-Identifier: GPL-2.0 */
/* A user's change to settings, through sysfs or netlink. All of it is made, or none. */
#ifndef _TCHAN_CHANGE_H
#define _TCHAN_CHANGE_H

#include "channel/core.h"
#include "lib/text/selection.h"
#include "recorder.h"

/**
 * struct tchan_change - a request, and why it was refused
 * @selection: the channels; or NULL
 * @base: without a selection, this channel and its instances
 * @wishes: what is to change
 * @pending: also for the channels that become known later
 * @why: gets the details of a setting that does not parse
 * @refusal: the cause, as a string that lasts
 * @blame: the setting that caused it; NULL if it was the choice of channels
 */
struct tchan_change {
	const struct tchan_selection *selection;
	const struct tchan_core *base;
	struct tchan_wishes wishes;
	bool pending;
	struct tchan_text why;
	const char *refusal;
	const struct tchan_setting *blame;
};

int tchan_change_make(struct tchan_change *change);

/* Changes a setting of the recorder, which cannot fail. */
void tchan_change_recorder(struct tchan_recorder_setting *setting, u64 value);

#endif /* _TCHAN_CHANGE_H */
