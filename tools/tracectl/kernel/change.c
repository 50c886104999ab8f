// SPDX-License-Identifier: GPL-2.0
/* Changes the settings of channels, with the checks and warnings that a person needs. */
#include "lib/text/setting.h"
#include "util/message.h"
#include "change.h"
#include "channels.h"

/* The kernel checks the mask again when it applies it, but it can give only a short reason. */
static struct tchan_mask_edit check_mask(const struct channel *channel, const char *prefix,
					 const char *mask)
{
	struct tchan_mask_edit edit = { .keep = ~0ULL };
	char room[TCHAN_WHY_SIZE];
	struct tchan_text why = TCHAN_TEXT(room);

	if (mask && tchan_parse_mask(mask, channel_groups(channel), &edit, &why))
		fail_usage("%schannel '%s': %.*s", prefix, channel->name, (int)why.length, room);
	return edit;
}

/*
 * Returns the level that the sites of some @groups need, or 0 if they have none. Verbose sites are
 * meant to be left out, and count only if there are no others.
 */
static enum tchan_level level_needed(const struct channel *channel, u64 groups)
{
	unsigned int levels = 0;

	for (; groups; groups &= groups - 1)
		levels |= channel->levels[tchan_lowest_bit(groups)];
	for (enum tchan_level level = TCHAN_DEBUG; level >= TCHAN_ERR; level--)
		if (levels & 1U << level)
			return level;
	return levels ? TCHAN_VERBOSE : 0;
}

/* @channel is as it was before the change. */
static void warn_of_silence(const struct settings *settings, const struct channel *channel)
{
	const struct tchan_wish *of = settings->wishes.of, *new_level = &of[TCHAN_SETTING_LEVEL];
	const struct tchan_mask_edit edit = check_mask(channel, "", of[TCHAN_SETTING_MASK].text);
	const unsigned int level = new_level->given ? new_level->value : channel->level;
	const enum tchan_level needed = level_needed(channel, edit.set & ~channel->mask);
	const char *name = tchan_level_name(needed ?: TCHAN_INFO);

	if (edit.dropped)
		note("channel '%s' has no group for the bits %#llx; see 'tracectl list'",
		     channel->name, edit.dropped);
	if (!(edit.set & ~channel->mask))
		return;
	if (level < TCHAN_ERR)
		note("channel '%s' records nothing while its level is off; add --level %s",
		     channel->name, name);
	else if (level < needed && !new_level->given)
		note("channel '%s' is at level %s, which hides its %s records; add --level %s",
		     channel->name, tchan_level_name(level), name, name);
}

void channels_change(const struct settings *settings)
{
	const struct words patterns = { .items = (char **)&settings->pattern, .count = 1 };
	const struct tchan_wish *of = settings->wishes.of;
	struct channels channels;
	const bool listed = channels_if_readable(&channels);

	if (listed && settings->pending)
		channels_await(&channels, &patterns);
	else if (listed)
		channels_require(&channels, &patterns);
	for (size_t i = 0; i < channels.count; i++) {
		if (!patterns_select(&patterns, channels.items[i].name))
			continue;
		check_mask(&channels.items[i], "", of[TCHAN_SETTING_MASK].text);
		check_mask(&channels.items[i], "--stack: ", of[TCHAN_SETTING_STACK_MASK].text);
	}
	kernel_set_channels(settings);
	for (size_t i = 0; i < channels.count; i++)
		if (patterns_select(&patterns, channels.items[i].name))
			warn_of_silence(settings, &channels.items[i]);
	channels_free(&channels);
}
