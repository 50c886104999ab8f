// SPDX-License-Identifier: GPL-2.0
/*
 * What can be refused is checked first, and what can still fail is undone. The selected
 * channels are spared from eviction meanwhile, so that flag is what marks them.
 */
#include <linux/slab.h>

#include "change.h"
#include "claim.h"
#include "control.h"
#include "sizing.h"

static int refuse(struct tchan_change *change, unsigned int blame, int err, const char *refusal)
{
	change->blame = blame;
	change->refusal = refusal;
	return err;
}

static bool is_instance(const struct tchan_state *state, const struct tchan_state *base)
{
	const size_t length = strlen(base->name);
	unsigned int bit;

	if (strncmp(state->name, base->name, length) || state->name[length] != '.')
		return false;
	for (bit = 0; bit < TCHAN_MAX_GROUPS; bit++)
		if (strcmp(state->groups[bit] ?: "", base->groups[bit] ?: ""))
			return false;
	return true;
}

static bool is_selected(const struct tchan_change *change, const struct tchan_state *state)
{
	if (state->retired)
		return false;
	if (change->selection)
		return tchan_selection_has(change->selection, state->name);
	return state == change->base || is_instance(state, change->base);
}

/* Whether the user has named it, and not merely caught it with a glob. */
static bool is_named(const struct tchan_change *change, const struct tchan_state *state)
{
	struct tchan_selection names;

	if (!change->selection)
		return state == change->base;
	names = *change->selection;
	names.exact = true;
	return tchan_selection_has(&names, state->name);
}

static int go_through_settings(struct tchan_change *change, struct tchan_state *state, bool apply)
{
	unsigned int setting;

	for (setting = 0; setting < TCHAN_NR_SETTINGS; setting++) {
		const char *text = change->settings.texts[setting], *futility;
		struct tchan_mask_edit edit;

		if (!text)
			continue;
		if (tchan_control_parse(state, setting, text, &edit, &change->why))
			return refuse(change, setting, -EINVAL,
				      "not a mask of this channel: use its group names, or numbers as 0x6");
		futility = tchan_control_futility(state, setting, &edit);
		if (futility && is_named(change, state))
			return refuse(change, setting, -EINVAL, futility);
		/* A glob is meant for drivers' checks, and not for every WARN in the kernel. */
		if (setting == TCHAN_SETTING_ON_CHECK && edit.set != TCHAN_CHECK_RECORD &&
		    state->vital && !is_named(change, state))
			continue;
		if (apply && !futility)
			tchan_control_set(state, setting, &edit);
	}
	return 0;
}

static int resize_some(u64 bytes, bool shrinking)
{
	struct tchan_state *state;
	int err = 0;

	tchan_for_each_channel(state)
		if (state->spared && !err &&
		    (tchan_size_blocks(bytes) < state->own_blocks) == shrinking)
			err = tchan_size_set(state, bytes);
	return err;
}

/* Shrinking loses records, so it comes last, unless the others need the room that it makes. */
static int resize_all(u64 bytes, unsigned int count)
{
	const bool shrink_first = tchan_size_check_spared(bytes, false);
	int err = tchan_size_check_spared(bytes, true);
	struct tchan_state *state;
	unsigned int i = 0;
	u64 *old_sizes;

	if (err)
		return err;
	old_sizes = kmalloc_array(count, sizeof(*old_sizes), GFP_KERNEL);
	if (!old_sizes)
		return -ENOMEM;
	tchan_for_each_channel(state)
		if (state->spared)
			old_sizes[i++] = tchan_own_size(state);

	err = resize_some(bytes, shrink_first) ?: resize_some(bytes, !shrink_first);
	i = 0;
	tchan_for_each_channel(state) {
		if (!state->spared)
			continue;
		if (!err)
			state->size_chosen = true;
		else if (old_sizes[i])
			tchan_size_set(state, old_sizes[i]);
		i++;
	}
	kfree(old_sizes);
	return err;
}

/* Returns the new entry; NULL if none is needed. */
static struct tchan_pending *add_pending(struct tchan_change *change)
{
	const char *pattern = change->selection->patterns[0];
	struct tchan_pending *entry;
	int err;

	if (change->selection->count != 1)
		return ERR_PTR(refuse(change, TCHAN_BLAME_CHANNELS, -EINVAL,
				      "pending settings take one pattern"));
	/* A channel that is known keeps its settings for its driver and its instances. */
	if (tchan_channel_find(pattern))
		return NULL;
	err = change->settings.size ? tchan_size_check(change->settings.size) : 0;
	if (err)
		return ERR_PTR(refuse(change, TCHAN_BLAME_SIZE, err, tchan_size_error(err)));
	entry = tchan_pending_add(pattern, &change->settings);
	if (entry == ERR_PTR(-ENOSPC))
		refuse(change, TCHAN_BLAME_CHANNELS, -ENOSPC,
		       "256 settings are pending: run tracectl clear --pending");
	return entry;
}

static int change_selected(struct tchan_change *change, unsigned int count)
{
	struct tchan_pending *pending;
	struct tchan_state *state;
	int err = 0;

	if (!count && !change->pending)
		return refuse(change, TCHAN_BLAME_CHANNELS, -ENOENT, "no such channel");
	tchan_for_each_channel(state)
		if (state->spared && !err)
			err = go_through_settings(change, state, false);
	if (err)
		return err;
	pending = change->pending ? add_pending(change) : NULL;
	if (IS_ERR(pending))
		return PTR_ERR(pending);

	err = change->settings.size ? resize_all(change->settings.size, count) : 0;
	if (err) {
		if (pending)
			tchan_pending_remove(pending);
		return refuse(change, TCHAN_BLAME_SIZE, err, tchan_size_error(err));
	}
	tchan_for_each_channel(state)
		if (state->spared)
			go_through_settings(change, state, true);
	tchan_claims_update_min_wait();
	return 0;
}

int tchan_change_make(struct tchan_change *change)
{
	struct tchan_state *state;
	unsigned int count = 0;
	int err;

	lockdep_assert_held(&tchan_channels_lock);
	tchan_for_each_channel(state) {
		state->spared = is_selected(change, state);
		count += state->spared;
	}
	err = change_selected(change, count);
	tchan_for_each_channel(state)
		state->spared = false;
	return err;
}
