/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The settings that the recorder has once, and not for each channel. The owner of such a
 * setting, such as a built-in channel, defines it and adds it here. It then has a file in
 * /sys/kernel/tracechan and, if its row names an attribute, a place in the netlink family.
 */
#ifndef _TCHAN_RECORDER_H
#define _TCHAN_RECORDER_H

#include <linux/compiler.h>

#include "channel/core.h"

#define TCHAN_MAX_RECORDER_SETTINGS	8

/**
 * struct tchan_recorder_setting - a setting of the recorder, and its value
 * @row: its names and kind
 * @unclaimed_attr: if not 0, sockets can claim a lower value (see claim.h), and this netlink
 *	attribute reports the value without their claims
 * @get: for a value that is kept elsewhere, reads it; else NULL
 * @set: for such a value, changes it
 * @value: the value in force
 * @unclaimed: the value without any claim
 * @plain: the value without any claim or rule
 */
struct tchan_recorder_setting {
	struct tchan_setting row;
	u16 unclaimed_attr;
	u64 (*get)(void);
	void (*set)(u64 value);

	u64 value;
	u64 unclaimed;
	struct tchan_plain plain;
};

/* Ended by NULL. It does not change once sysfs has started. */
extern struct tchan_recorder_setting *tchan_recorder_settings[TCHAN_MAX_RECORDER_SETTINGS + 1];

#define tchan_for_each_recorder_setting(i, setting) \
	for ((i) = 0; ((setting) = tchan_recorder_settings[i]); (i)++)

/* To be called while the module loads, before sysfs starts. */
void tchan_recorder_setting_add(struct tchan_recorder_setting *setting);

/* May sleep if the setting has a @get. Its owner reads @value itself, in any context. */
static inline u64 tchan_recorder_setting_get(const struct tchan_recorder_setting *setting)
{
	return setting->get ? setting->get() : READ_ONCE(setting->value);
}

/* For a setting without a @set. The caller then calls tchan_claims_update_thresholds(). */
static inline void tchan_recorder_setting_store(struct tchan_recorder_setting *setting, u64 value)
{
	lockdep_assert_held(&tchan_channels_lock);
	WRITE_ONCE(setting->unclaimed, value);
	if (!setting->unclaimed_attr)
		WRITE_ONCE(setting->value, value);
}

#endif /* _TCHAN_RECORDER_H */
