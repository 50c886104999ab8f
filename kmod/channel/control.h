/* SPDX-License-Identifier: GPL-2.0 */
/* A channel's settings, and the gates in its driver that follow from them. May sleep. */
#ifndef _TCHAN_CONTROL_H
#define _TCHAN_CONTROL_H

#include "lib/text/setting.h"
#include "channel.h"

/* Any context. */
static inline u64 tchan_control_get(const struct tchan_state *state, enum tchan_setting setting)
{
	return READ_ONCE(state->settings[setting]);
}

/* A setting as a user typed it. For one that is no mask, @edit keeps nothing. */
int tchan_control_parse(const struct tchan_state *state, enum tchan_setting setting,
			const char *text, struct tchan_mask_edit *edit, struct tchan_text *why);

/* NULL, or why such a setting is of no use to this channel. Under tchan_channels_lock. */
const char *tchan_control_futility(const struct tchan_state *state, enum tchan_setting setting,
				   const struct tchan_mask_edit *edit);

/* A setting with what sockets have claimed on top of it. Any context. */
u64 tchan_control_in_force(const struct tchan_state *state, enum tchan_setting setting);
void tchan_control_claim(struct tchan_state *state, u64 mask, enum tchan_level level);

/* Sets the gates of a channel that is not registered, as TCHAN_DEFINE() does. */
void tchan_control_let_echo(struct tchan_channel *chan);

/* A run-time setting. */
void tchan_control_set(struct tchan_state *state, enum tchan_setting setting,
		       const struct tchan_mask_edit *edit);

/* Takes over the run-time settings of @from, groups by name. */
void tchan_control_inherit(struct tchan_state *state, const struct tchan_state *from);

/*
 * Under tchan_channels_lock. An instance starts with the run-time settings of its
 * @base; for others that is NULL. Writers may go on for a grace period after a detach.
 */
void tchan_control_attach(struct tchan_state *state, struct tchan_channel *chan,
			  const struct tchan_state *base);
void tchan_control_detach(struct tchan_state *state);

#endif /* _TCHAN_CONTROL_H */
