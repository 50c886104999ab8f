// SPDX-License-Identifier: GPL-2.0
/* Adds and deletes a user's own triggers, with the checks and warnings that a person needs. */
#include "kernel/channels.h"
#include "kernel/rules.h"
#include "lib/text/setting.h"
#include "util/message.h"
#include "edit.h"

/* A trigger sees only the records that are written. */
static void warn_of_silence(const struct trigger *trigger, const struct channel *channel)
{
	char room[TCHAN_WHY_SIZE];
	struct tchan_text why = TCHAN_TEXT(room);
	struct tchan_mask_edit edit;

	if (channel->level < TCHAN_ERR)
		note("channel '%s' records nothing while its level is off; see 'tracectl set'",
		     channel->name);
	else if (!trigger->groups && !channel->mask && channel_has_groups(channel))
		note("every group of channel '%s' is off; see 'tracectl set'", channel->name);
	else if (trigger->groups &&
		 !tchan_parse_mask(trigger->groups, channel_groups(channel), &edit, &why) &&
		 !(channel->mask & (edit.keep | edit.set)))
		note("channel '%s' does not record '%s' now; see 'tracectl set'", channel->name,
		     trigger->groups);
}

u32 trigger_add(const struct trigger *trigger)
{
	struct rules *rules = rules_new();
	struct channels channels;
	u32 id;

	rules_add_trigger(rules, trigger);
	id = rules_send(rules, false);
	rules_free(rules);
	channels_if_readable(&channels);
	for (size_t i = 0; i < channels.count; i++)
		if (tchan_channel_matches(trigger->pattern, channels.items[i].name))
			warn_of_silence(trigger, &channels.items[i]);
	channels_free(&channels);
	return id;
}

static const struct trigger *find(const struct triggers *triggers, u32 id)
{
	for (size_t i = 0; i < triggers->count; i++)
		if (triggers->items[i].id == id)
			return &triggers->items[i];
	fail("no trigger %u; 'tracectl trigger list' shows them", id);
}

static bool is_repeated(const u32 *ids, size_t index)
{
	for (size_t i = 0; i < index; i++)
		if (ids[i] == ids[index])
			return true;
	return false;
}

void triggers_delete(const u32 *ids, size_t count)
{
	struct triggers triggers;
	/* Changing takes other rights than reading. Without the second, the module has to judge. */
	const bool listed = !triggers_try_kernel(&triggers);

	for (size_t i = 0; listed && i < count; i++)
		find(&triggers, ids[i]);
	for (size_t i = 0; i < count; i++) {
		if (is_repeated(ids, i))
			continue;
		kernel_remove_trigger(ids[i]);
		if (listed && find(&triggers, ids[i])->path)
			note("trigger %u comes back when %s is applied again", ids[i],
			     find(&triggers, ids[i])->path);
	}
	triggers_free(&triggers);
}
