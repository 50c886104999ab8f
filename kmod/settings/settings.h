/* SPDX-License-Identifier: GPL-2.0 */
/* Changing one channel's switches. change.h has what a user's request does as a whole. */
#ifndef _TCHAN_SETTINGS_H
#define _TCHAN_SETTINGS_H

#include "channel/core.h"

/* The number of the latest rule (see rule.h). Under tchan_channels_lock. */
extern u64 tchan_last_rule;

/* Returns NULL, or why such a value is of no use to this channel. @driver may be NULL. */
const char *tchan_settings_futility(const struct tchan_core *core,
				    const struct tchan_channel *driver, enum tchan_setting_id id,
				    const struct tchan_mask_edit *edit);

/* Whether this channel takes such a value only if it is named, and not from a glob. */
bool tchan_settings_need_name(const struct tchan_core *core, enum tchan_setting_id id,
			      const struct tchan_mask_edit *edit);

/* Sets a switch for a user. From now on, it wins over the defaults. */
void tchan_settings_choose(struct tchan_core *core, enum tchan_setting_id id,
			   const struct tchan_mask_edit *edit);

/* Notes that the size which the channel now has is a user's choice. */
void tchan_settings_choose_size(struct tchan_core *core);

/* Takes over the switches of @from, whose groups may differ. They are matched by name. */
void tchan_settings_inherit(struct tchan_core *core, const struct tchan_core *from);

/* Fills in TCHAN_NR_SWITCHES @defaults with what the driver's channel asks for. */
void tchan_settings_of_driver(const struct tchan_core *core, const struct tchan_channel *chan,
			      u64 *defaults);

/*
 * Sets the switches that no user has chosen to @defaults. For an instance, what was chosen for
 * its @base comes before those. For any other channel, @base is NULL.
 */
void tchan_settings_reset(struct tchan_core *core, const u64 *defaults,
			  const struct tchan_core *base);

#endif /* _TCHAN_SETTINGS_H */
