// SPDX-License-Identifier: GPL-2.0
/* Finds out why the channels of a stream record nothing, and says so on stderr. */
#include "kernel/recorder.h"
#include "lib/text/setting.h"
#include "util/container.h"
#include "util/message.h"
#include "silence.h"

#define INTERVAL_NS	1000000000ULL

/* A channel has the first of these that applies to it. */
enum cause { NO_DRIVER, LEVEL_OFF, GROUPS_OFF, CHOSEN_GROUPS_OFF, AUDIBLE };

static const char *const phrases[AUDIBLE] = {
	[NO_DRIVER] = "has no driver, and is silent until that is loaded again",
	[LEVEL_OFF] = "has its level off (tracectl set CHANNEL --level info)",
	[GROUPS_OFF] = "has every group off (tracectl set CHANNEL GROUPS)",
	[CHOSEN_GROUPS_OFF] = "has the chosen groups off (tracectl set CHANNEL +GROUP)",
};

static enum cause cause_of(const struct channel *channel, const struct group_choice *choice)
{
	u64 groups = 0, chosen;

	if (!channel->registered)
		return NO_DRIVER;
	if (channel->level < TCHAN_ERR)
		return LEVEL_OFF;
	for (int bit = 0; bit < TCHAN_MAX_GROUPS; bit++)
		groups |= channel->groups[bit] ? BIT_ULL(bit) : 0;
	chosen = groups;
	if (choice->text)
		chosen &= group_choice_mask(choice, channel_groups(channel));
	if (!chosen || chosen & channel->mask)
		return AUDIBLE;
	return channel->mask ? CHOSEN_GROUPS_OFF : GROUPS_OFF;
}

/*
 * Prints one line with the causes of silence that are not in the bit mask @known. Returns the
 * mask of all the causes that hold now.
 */
static unsigned int explain_pattern(const struct channels *channels, const char *pattern,
				    const struct group_choice *choice, unsigned int known)
{
	const char *first[AUDIBLE + 1] = {};
	size_t counts[AUDIBLE + 1] = {};
	char room[1024];
	struct tchan_text line = TCHAN_TEXT(room);
	unsigned int causes = 0;

	for (size_t i = 0; i < channels->count; i++) {
		const struct channel *channel = &channels->items[i];
		enum cause cause;

		if (!tchan_channel_matches(pattern, channel->name))
			continue;
		cause = cause_of(channel, choice);
		if (!counts[cause]++)
			first[cause] = channel->name;
		causes |= 1U << cause;
	}
	/* A channel without a driver can be evicted before it is seen in that state. */
	if (known && !causes) {
		first[NO_DRIVER] = pattern;
		causes = 1U << NO_DRIVER;
	}

	for (enum cause cause = 0; cause < AUDIBLE; cause++) {
		if (!first[cause] || known & 1U << cause)
			continue;
		tchan_text_string(&line, line.length ? "; '" : "'");
		tchan_text_string(&line, first[cause]);
		tchan_text_string(&line, "' ");
		if (counts[cause] > 1) {
			tchan_text_string(&line, "(like ");
			tchan_text_number(&line, counts[cause] - 1, 0, ' ');
			tchan_text_string(&line, " more) ");
		}
		tchan_text_string(&line, phrases[cause]);
	}
	if (line.length)
		note("%.*s", (int)line.length, room);
	return causes;
}

/* A request that fails is left for the stream's next read to report. */
void silence_explain(struct silence *silence, const struct filter *filter, bool at_once)
{
	const struct words *patterns = &filter->channels;
	const u64 now_ns = container_host_now_ns();
	struct recorder recorder;
	struct channels channels;

	if (!at_once && now_ns - silence->checked_ns < INTERVAL_NS)
		return;
	silence->checked_ns = now_ns;
	if (kernel_try_recorder(&recorder))
		return;
	if (recorder.frozen != TCHAN_THAWED && !silence->frozen)
		note("the recorder is frozen (%s), and is silent until 'tracectl thaw'",
		     tchan_frozen_name(recorder.frozen));
	silence->frozen = recorder.frozen != TCHAN_THAWED;

	if (!patterns->count || channels_try_kernel(&channels))
		return;
	for (size_t i = 0; i < tchan_min(patterns->count, TCHAN_MAX_PATTERNS); i++)
		silence->causes[i] = explain_pattern(&channels, patterns->items[i], &filter->groups,
						     silence->causes[i]);
	channels_free(&channels);
}
