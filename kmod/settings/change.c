// SPDX-License-Identifier: GPL-2.0
/*
 * What can be refused is checked first, and what can still fail is undone. The selected
 * channels are spared from eviction meanwhile, so that flag is what marks them.
 */
#include "channel/definition.h"
#include "channel/sizing.h"
#include "change.h"
#include "claim.h"
#include "pending.h"
#include "resize.h"
#include "settings.h"

static int refuse(struct tchan_change *change, const struct tchan_setting *blame, int err,
		  const char *refusal)
{
	change->blame = blame;
	change->refusal = refusal;
	return err;
}

static int refuse_size(struct tchan_change *change, int err)
{
	return refuse(change, &tchan_settings[TCHAN_SETTING_SIZE], err, tchan_size_error(err));
}

static bool is_instance(const struct tchan_core *core, const struct tchan_core *base)
{
	const size_t length = strlen(base->name);

	return !strncmp(core->name, base->name, length) && core->name[length] == '.' &&
	       tchan_definition_same_groups(core, base->groups);
}

static bool is_selected(const struct tchan_change *change, const struct tchan_core *core)
{
	if (core->retired)
		return false;
	if (change->selection)
		return tchan_selection_has(change->selection, core->name);
	return core == change->base || is_instance(core, change->base);
}

/* Whether the user has named it, and not merely caught it with a glob. */
static bool is_named(const struct tchan_change *change, const struct tchan_core *core)
{
	struct tchan_selection names;

	if (!change->selection)
		return core == change->base;
	names = *change->selection;
	names.exact = true;
	return tchan_selection_has(&names, core->name);
}

/* Checks the wishes for @core's switches, and with @apply also makes them come true. */
static int go_through_switches(struct tchan_change *change, struct tchan_core *core, bool apply)
{
	unsigned int id;

	for (id = 0; id < TCHAN_NR_SWITCHES; id++) {
		const struct tchan_setting *setting = &tchan_settings[id];
		const struct tchan_wish *wish = &change->wishes.of[id];
		struct tchan_mask_edit edit;
		const char *futility;

		if (!wish->given)
			continue;
		if (tchan_wish_resolve(setting, wish, core->groups, &edit, &change->why))
			return refuse(change, setting, -EINVAL,
				      "not a mask of this channel: use its group names, or numbers as 0x6");
		futility = tchan_settings_futility(core, core->driver, id, &edit);
		if (futility && is_named(change, core))
			return refuse(change, setting, -EINVAL, futility);
		if (tchan_settings_need_name(core, id, &edit) && !is_named(change, core))
			continue;
		if (apply && !futility)
			tchan_settings_choose(core, id, &edit);
	}
	return 0;
}

static int resize_all(u64 bytes)
{
	struct tchan_core *core;
	int err;

	/* A size of 0 asks for the smallest ring. */
	tchan_for_each_channel(core)
		core->wanted_size = bytes ?: 1;
	err = tchan_resize_spared();
	tchan_for_each_channel(core)
		if (core->spared && !err)
			tchan_settings_choose_size(core);
	return err;
}

/* Returns the new entry; NULL if none is needed. */
static struct tchan_pending *add_pending(struct tchan_change *change)
{
	const struct tchan_wish *size = &change->wishes.of[TCHAN_SETTING_SIZE];
	const char *pattern = change->selection->patterns[0];
	struct tchan_pending *entry;
	int err;

	if (change->selection->count != 1)
		return ERR_PTR(refuse(change, NULL, -EINVAL, "pending settings take one pattern"));
	/* A channel that is known keeps its settings for its driver and its instances. */
	if (tchan_core_find(pattern))
		return NULL;
	err = size->given ? tchan_size_check(size->value) : 0;
	if (err)
		return ERR_PTR(refuse_size(change, err));
	entry = tchan_pending_add(pattern, &change->wishes, NULL);
	if (entry == ERR_PTR(-ENOSPC))
		refuse(change, NULL, -ENOSPC,
		       "256 settings are pending: run tracectl clear --pending");
	return entry;
}

static int change_selected(struct tchan_change *change, unsigned int count)
{
	const struct tchan_wish *size = &change->wishes.of[TCHAN_SETTING_SIZE];
	struct tchan_pending *pending;
	struct tchan_core *core;
	int err = 0;

	if (!count && !change->pending)
		return refuse(change, NULL, -ENOENT, "no such channel");
	tchan_for_each_channel(core)
		if (core->spared && !err)
			err = go_through_switches(change, core, false);
	if (err)
		return err;
	pending = change->pending ? add_pending(change) : NULL;
	if (IS_ERR(pending))
		return PTR_ERR(pending);

	err = size->given ? resize_all(size->value) : 0;
	if (err) {
		if (pending)
			tchan_pending_remove(pending);
		return refuse_size(change, err);
	}
	tchan_for_each_channel(core)
		if (core->spared)
			go_through_switches(change, core, true);
	tchan_claims_update_thresholds();
	return 0;
}

int tchan_change_make(struct tchan_change *change)
{
	struct tchan_core *core;
	unsigned int count = 0;
	int err;

	lockdep_assert_held(&tchan_channels_lock);
	tchan_for_each_channel(core) {
		core->spared = is_selected(change, core);
		count += core->spared;
	}
	err = change_selected(change, count);
	tchan_for_each_channel(core)
		core->spared = false;
	return err;
}

void tchan_change_recorder(struct tchan_recorder_setting *setting, u64 value)
{
	might_sleep();
	if (setting->set) {
		setting->set(value);
		return;
	}
	mutex_lock(&tchan_channels_lock);
	setting->plain = (struct tchan_plain){ .value = value, .outranks = tchan_last_rule };
	tchan_recorder_setting_store(setting, value);
	tchan_claims_update_thresholds();
	mutex_unlock(&tchan_channels_lock);
}
