// SPDX-License-Identifier: GPL-2.0
/*
 * enable="nic=rx,tx:debug;usb=0x6". Groups are unknown until their channel
 * registers, so entries are kept as text. A bad one is reported and skipped.
 */
#include <linux/bitmap.h>
#include <linux/sysfs.h>

#include "base/param.h"
#include "base/trouble.h"
#include "lib/text/setting.h"
#include "enable.h"

/* Each ends with ';'. They fit in one read of the parameter's file. */
static char entries[SZ_4K - 1];

/* A bit at the offset of each entry that a channel has matched. */
static DECLARE_BITMAP(matched, sizeof(entries));

/* For parsing: at load, and afterwards under tchan_channels_lock. */
static char scratch[sizeof(entries)];
static char cause[TCHAN_WHY_SIZE];

static int add_entries(const char *value, void *unused, struct tchan_text *why)
{
	char *rest = scratch, *entry;

	strscpy(scratch, value, sizeof(scratch));
	while ((entry = strsep(&rest, ";"))) {
		const size_t used = strlen(entries);
		size_t length;

		entry = strim(entry);
		length = strlen(entry);
		if (!length)
			continue;
		if (*entry == '=' || !strchr(entry, '='))
			tchan_trouble("enable=: \"%*pE\" is not CHANNEL=MASK[:LEVEL]", (int)length,
				      entry);
		else if (used + length + sizeof(";") > sizeof(entries))
			tchan_trouble("enable=: no room for \"%*pE\"", (int)length, entry);
		else
			sprintf(entries + used, "%s;", entry);
	}
	return 0;
}

static int show_entries(char *buffer, const struct kernel_param *param)
{
	return sysfs_emit(buffer, "%.*s\n", (int)strlen(entries) - 1, entries);
}

TCHAN_PARAM_OPS(enable_ops, add_entries, show_entries);
module_param_cb(enable, &enable_ops, NULL, 0444);
MODULE_PARM_DESC(enable,
		 "CHANNEL=MASK[:LEVEL] for when it registers; repeat it, or separate with ;");

static void apply_entry(const char *name, const char *const *groups, char *value, u64 *mask,
			enum tchan_level *level)
{
	struct tchan_mask_edit edit = { .keep = U64_MAX };
	const char *mask_text = strim(strsep(&value, ":"));
	struct tchan_text why = TCHAN_TEXT(cause);
	enum tchan_level new_level = *level;

	/* "nic=:debug" sets the level alone. */
	if (((*mask_text || !value) && tchan_parse_mask(mask_text, groups, &edit, &why)) ||
	    (value && tchan_parse_level(value, &new_level, &why))) {
		tchan_trouble("enable=: %s: %.*s", name, (int)why.length, why.data);
		return;
	}
	*mask = (*mask & edit.keep) | edit.set;
	*level = new_level;
}

void tchan_enable_apply(const char *name, const char *const *groups, u64 *mask,
			enum tchan_level *level)
{
	char *rest = scratch, *entry;

	strscpy(scratch, entries, sizeof(scratch));
	while ((entry = strsep(&rest, ";")) && *entry) {
		const size_t offset = entry - scratch;

		if (!tchan_channel_matches(strim(strsep(&entry, "=")), name))
			continue;
		__set_bit(offset, matched);
		apply_entry(name, groups, entry, mask, level);
	}
}

size_t tchan_enable_next_waiting(size_t offset, const char **pattern, const char **value)
{
	while (entries[offset]) {
		const size_t length = strcspn(entries + offset, ";") + 1;
		char *rest = scratch;

		if (!test_bit(offset, matched)) {
			strscpy(scratch, entries + offset, length);
			*pattern = strim(strsep(&rest, "="));
			*value = strim(rest);
			return offset + length;
		}
		offset += length;
	}
	return 0;
}
