/* SPDX-License-Identifier: GPL-2.0 */
/* A channel's settings, and the gates in its driver that follow from them. May sleep. */
#ifndef _TCHAN_SETTINGS_H
#define _TCHAN_SETTINGS_H

#include "lib/text/setting.h"
#include "core.h"

/* Any context. */
static inline u64 tchan_settings_get(const struct tchan_core *core, enum tchan_setting setting)
{
	return READ_ONCE(core->settings[setting]);
}

/* A setting as a user typed it. For one that is no mask, @edit keeps nothing. */
int tchan_settings_parse(const struct tchan_core *core, enum tchan_setting setting,
			const char *text, struct tchan_mask_edit *edit, struct tchan_text *why);

/* NULL, or why such a setting is of no use to this channel. Under tchan_channels_lock. */
const char *tchan_settings_futility(const struct tchan_core *core, enum tchan_setting setting,
				   const struct tchan_mask_edit *edit);

/* A setting with what sockets have claimed on top of it. Any context. */
u64 tchan_settings_in_force(const struct tchan_core *core, enum tchan_setting setting);
void tchan_settings_claim(struct tchan_core *core, u64 mask, enum tchan_level level);

/* Sets the gates of a channel that is not registered, as TCHAN_DEFINE() does. */
void tchan_settings_let_echo(struct tchan_channel *chan);

/* A run-time setting. */
void tchan_settings_set(struct tchan_core *core, enum tchan_setting setting,
		       const struct tchan_mask_edit *edit);

/* Takes over the run-time settings of @from, groups by name. */
void tchan_settings_inherit(struct tchan_core *core, const struct tchan_core *from);

/*
 * Under tchan_channels_lock. An instance starts with the run-time settings of its
 * @base; for others that is NULL. Writers may go on for a grace period after a detach.
 */
void tchan_settings_attach(struct tchan_core *core, struct tchan_channel *chan,
			  const struct tchan_core *base);
void tchan_settings_detach(struct tchan_core *core);

#endif /* _TCHAN_SETTINGS_H */
