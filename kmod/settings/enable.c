// SPDX-License-Identifier: GPL-2.0
#include <linux/slab.h>
#include <linux/sysfs.h>

#include "base/param.h"
#include "base/trouble.h"
#include "enable.h"
#include "pending.h"
#include "rule.h"

/* The parameter's text, with a ';' after each entry. It fits in one read of its file. */
static char entries[SZ_4K - 1];

/* A copy to cut into pieces. It is used only while the module loads. */
static char scratch[sizeof(entries)];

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

/* Groups are unknown until their channel registers, so the mask and the level stay text. */
static int add_pending(char *entry)
{
	const char *pattern = strim(strsep(&entry, "="));
	char *level = strim(entry), *typed = kstrdup(level, GFP_KERNEL);
	const char *mask = strim(strsep(&level, ":"));
	const struct tchan_wishes wishes = { .of = {
		/* "nic=:debug" sets the level alone. */
		[TCHAN_SETTING_MASK] = { .given = *mask || !level, .text = mask },
		[TCHAN_SETTING_LEVEL] = { .given = level, .text = level },
	} };
	const int err = typed ? PTR_ERR_OR_ZERO(tchan_pending_add(pattern, &wishes, typed)) :
				-ENOMEM;

	kfree(typed);
	return err;
}

int tchan_enable_init(void)
{
	char *rest = scratch, *entry;

	strscpy(scratch, entries, sizeof(scratch));
	mutex_lock(&tchan_channels_lock);
	while ((entry = strsep(&rest, ";")) && *entry)
		if (add_pending(entry))
			tchan_trouble("enable=: there is no memory for the entry of %s", entry);
	mutex_unlock(&tchan_channels_lock);
	return 0;
}

void tchan_enable_exit(void)
{
	mutex_lock(&tchan_channels_lock);
	tchan_pending_clear(true);
	tchan_rules_clear(true);
	mutex_unlock(&tchan_channels_lock);
}
