// SPDX-License-Identifier: GPL-2.0
#include <linux/slab.h>

#include "base/trouble.h"
#include "channel/sizing.h"
#include "pending.h"
#include "settings.h"

LIST_HEAD(tchan_pending_list);
static unsigned int nr_from_users;

/* Nobody is there to be told of a bad setting, so its cause is put here and then reported. */
static char cause[TCHAN_WHY_SIZE];

static void free_entry(struct tchan_pending *entry)
{
	unsigned int id;

	for (id = 0; id < TCHAN_NR_SETTINGS; id++)
		kfree(entry->wishes.of[id].text);
	kfree(entry->enable);
	kfree(entry->pattern);
	kfree(entry);
}

void tchan_pending_remove(struct tchan_pending *entry)
{
	lockdep_assert_held(&tchan_channels_lock);
	list_del(&entry->link);
	nr_from_users -= !entry->enable;
	free_entry(entry);
}

static bool copy_string(const char **to, const char *from)
{
	*to = kstrdup(from, GFP_KERNEL);
	return *to || !from;
}

struct tchan_pending *tchan_pending_add(const char *pattern, const struct tchan_wishes *wishes,
					const char *enable)
{
	struct tchan_pending *entry;
	static u32 last_number;
	unsigned int id;
	bool copied;

	lockdep_assert_held(&tchan_channels_lock);
	if (nr_from_users == TCHAN_MAX_PENDING)
		return ERR_PTR(-ENOSPC);
	entry = kzalloc(sizeof(*entry), GFP_KERNEL);
	if (!entry)
		return ERR_PTR(-ENOMEM);
	entry->wishes = *wishes;
	copied = copy_string(&entry->pattern, pattern);
	copied &= copy_string(&entry->enable, enable);
	for (id = 0; id < TCHAN_NR_SETTINGS; id++)
		copied &= copy_string(&entry->wishes.of[id].text, wishes->of[id].text);
	if (!copied) {
		free_entry(entry);
		return ERR_PTR(-ENOMEM);
	}
	entry->number = ++last_number;
	list_add_tail(&entry->link, &tchan_pending_list);
	nr_from_users += !enable;
	return entry;
}

static int resolve(const struct tchan_pending *entry, enum tchan_setting_id id,
		   const struct tchan_core *core, struct tchan_mask_edit *edit)
{
	struct tchan_text why = TCHAN_TEXT(cause);
	const int err = tchan_wish_resolve(&tchan_settings[id], &entry->wishes.of[id], core->groups,
					   edit, &why);

	if (err && entry->enable)
		tchan_trouble("enable=: %s: %.*s", core->name, (int)why.length, cause);
	else if (err)
		tchan_trouble("%s: pending setting: %.*s", core->name, (int)why.length, cause);
	return err;
}

/* An entry with a mistake changes nothing. */
static void edit_defaults(const struct tchan_pending *entry, const struct tchan_core *core,
			  u64 *defaults)
{
	u64 edited[TCHAN_NR_SWITCHES];
	unsigned int id;

	for (id = 0; id < TCHAN_NR_SWITCHES; id++) {
		struct tchan_mask_edit edit = { .keep = U64_MAX };

		if (entry->wishes.of[id].given && resolve(entry, id, core, &edit))
			return;
		edited[id] = (defaults[id] & edit.keep) | edit.set;
	}
	memcpy(defaults, edited, sizeof(edited));
}

void tchan_pending_edit_defaults(const struct tchan_core *core, u64 *defaults)
{
	struct tchan_pending *entry;

	lockdep_assert_held(&tchan_channels_lock);
	list_for_each_entry(entry, &tchan_pending_list, link) {
		if (entry->enable && tchan_channel_matches(entry->pattern, core->name)) {
			entry->matched = true;
			edit_defaults(entry, core, defaults);
		}
	}
}

/* A setting with a mistake is skipped, and the others still hold. */
static void choose(const struct tchan_pending *entry, struct tchan_core *core)
{
	const struct tchan_wish *size = &entry->wishes.of[TCHAN_SETTING_SIZE];
	struct tchan_mask_edit edit;
	unsigned int id;
	int err;

	for (id = 0; id < TCHAN_NR_SWITCHES; id++)
		if (entry->wishes.of[id].given && !resolve(entry, id, core, &edit) &&
		    !tchan_settings_futility(core, core->driver, id, &edit))
			tchan_settings_choose(core, id, &edit);
	if (!size->given)
		return;
	err = tchan_size_set(core, size->value);
	if (err)
		tchan_trouble("%s: pending size: %s", core->name, tchan_size_error(err));
	else
		tchan_settings_choose_size(core);
}

void tchan_pending_choose(struct tchan_core *core, const struct tchan_core *base)
{
	struct tchan_pending *entry, *next;

	lockdep_assert_held(&tchan_channels_lock);
	list_for_each_entry_safe(entry, next, &tchan_pending_list, link) {
		if (entry->enable || !tchan_channel_matches(entry->pattern, core->name) ||
		    (base && tchan_channel_matches(entry->pattern, base->name)))
			continue;
		choose(entry, core);
		if (!strcmp(entry->pattern, core->name))
			tchan_pending_remove(entry);
	}
}

void tchan_pending_clear(bool all)
{
	struct tchan_pending *entry, *next;

	lockdep_assert_held(&tchan_channels_lock);
	list_for_each_entry_safe(entry, next, &tchan_pending_list, link)
		if (all || !entry->enable)
			tchan_pending_remove(entry);
}
