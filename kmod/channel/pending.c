// SPDX-License-Identifier: GPL-2.0
#include <linux/slab.h>

#include "base/trouble.h"
#include "pending.h"
#include "settings.h"
#include "sizing.h"

LIST_HEAD(tchan_pending_list);
static unsigned int count;

static void free_entry(struct tchan_pending *entry)
{
	unsigned int setting;

	for (setting = 0; setting < TCHAN_NR_SETTINGS; setting++)
		kfree(entry->settings.texts[setting]);
	kfree(entry->pattern);
	kfree(entry);
}

void tchan_pending_remove(struct tchan_pending *entry)
{
	list_del(&entry->link);
	count--;
	free_entry(entry);
}

static bool copy_string(const char **to, const char *from)
{
	*to = kstrdup(from, GFP_KERNEL);
	return *to || !from;
}

struct tchan_pending *tchan_pending_add(const char *pattern, const struct tchan_settings *wanted)
{
	struct tchan_pending *entry;
	static u32 last_number;
	unsigned int setting;
	bool copied;

	lockdep_assert_held(&tchan_channels_lock);
	if (count == TCHAN_MAX_PENDING)
		return ERR_PTR(-ENOSPC);
	entry = kzalloc(sizeof(*entry), GFP_KERNEL);
	if (!entry)
		return ERR_PTR(-ENOMEM);
	copied = copy_string(&entry->pattern, pattern);
	for (setting = 0; setting < TCHAN_NR_SETTINGS; setting++)
		copied &= copy_string(&entry->settings.texts[setting], wanted->texts[setting]);
	if (!copied) {
		free_entry(entry);
		return ERR_PTR(-ENOMEM);
	}
	entry->settings.size = wanted->size;
	entry->number = ++last_number;
	list_add_tail(&entry->link, &tchan_pending_list);
	count++;
	return entry;
}

/* Nobody is there to be told of a bad setting, so it is reported and skipped. */
static void apply_entry(const struct tchan_pending *entry, struct tchan_core *core)
{
	static char cause[TCHAN_WHY_SIZE];
	unsigned int setting;
	int err;

	for (setting = 0; setting < TCHAN_NR_SETTINGS; setting++) {
		const char *text = entry->settings.texts[setting];
		struct tchan_text why = TCHAN_TEXT(cause);
		struct tchan_mask_edit edit;

		if (!text)
			continue;
		if (tchan_settings_parse(core, setting, text, &edit, &why))
			tchan_trouble("%s: pending setting: %.*s", core->name, (int)why.length,
				      cause);
		else if (!tchan_settings_futility(core, setting, &edit))
			tchan_settings_set(core, setting, &edit);
	}
	if (!entry->settings.size)
		return;
	err = tchan_size_set(core, entry->settings.size);
	if (err)
		tchan_trouble("%s: pending size: %s", core->name, tchan_size_error(err));
	else
		core->size_chosen = true;
}

void tchan_pending_apply(struct tchan_core *core, const struct tchan_core *base)
{
	struct tchan_pending *entry, *next;

	list_for_each_entry_safe(entry, next, &tchan_pending_list, link) {
		if (!tchan_channel_matches(entry->pattern, core->name) ||
		    (base && tchan_channel_matches(entry->pattern, base->name)))
			continue;
		apply_entry(entry, core);
		if (!strcmp(entry->pattern, core->name))
			tchan_pending_remove(entry);
	}
}

void tchan_pending_clear(void)
{
	struct tchan_pending *entry, *next;

	list_for_each_entry_safe(entry, next, &tchan_pending_list, link)
		tchan_pending_remove(entry);
}
