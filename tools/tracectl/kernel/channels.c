// SPDX-License-Identifier: GPL-2.0
/* Lists the channels of the recorder or of an image, and checks the patterns that select them. */
#include <stdio.h>

#include "lib/text/setting.h"
#include "util/suggest.h"
#include "channels.h"
#include "connection.h"
#include "netlink.h"

#define HINT_SIZE	1024
#define HINT_NAMES	12
#define PATTERN_MAX	255

static struct channel *add_channel(struct channels *channels, const char *name)
{
	size_t count = channels->count++;

	/* The array doubles whenever the count reaches a power of two. */
	if (!(count & (count - 1)))
		channels->items = need(reallocarray(channels->items, count ? 2 * count : 1,
						    sizeof(*channels->items)));
	channels->items[count] = (struct channel){ .name = need(strdup(name)) };
	return &channels->items[count];
}

static int compare_names(const void *a, const void *b)
{
	return strverscmp(((const struct channel *)a)->name, ((const struct channel *)b)->name);
}

static struct channels sorted(struct channels channels)
{
	if (channels.count)
		qsort(channels.items, channels.count, sizeof(*channels.items), compare_names);
	return channels;
}

static void take_group(struct nlattr *nest, void *context)
{
	static const struct nla_policy policy[TCHAN_A_GROUP_MAX + 1] = {
		[TCHAN_A_GROUP_BIT]	= { .type = NLA_U32 },
		[TCHAN_A_GROUP_NAME]	= { .type = NLA_STRING },
		[TCHAN_A_GROUP_LEVELS]	= { .type = NLA_U32 },
	};
	struct nlattr *attrs[TCHAN_A_GROUP_MAX + 1];
	struct channel *channel = context;
	u32 bit;

	if (nla_parse_nested(attrs, TCHAN_A_GROUP_MAX, nest, policy) ||
	    !attrs[TCHAN_A_GROUP_BIT] || !attrs[TCHAN_A_GROUP_NAME])
		fail("the kernel sent a malformed group of channel '%s'", channel->name);
	bit = nla_get_u32(attrs[TCHAN_A_GROUP_BIT]);
	if (bit >= TCHAN_MAX_GROUPS || channel->groups[bit])
		return;
	channel->groups[bit] = need(nla_strdup(attrs[TCHAN_A_GROUP_NAME]));
	if (attrs[TCHAN_A_GROUP_LEVELS])
		channel->levels[bit] = nla_get_u32(attrs[TCHAN_A_GROUP_LEVELS]);
}

static void take_channel(const struct reply *reply, void *channels)
{
	struct channel *channel;

	if (!reply->attrs[TCHAN_A_NAME])
		fail("the kernel sent a channel without a name");
	channel = add_channel(channels, reply_string(reply, TCHAN_A_NAME));
	channel->mask = reply_number(reply, TCHAN_A_MASK);
	channel->level = reply_number(reply, TCHAN_A_LEVEL);
	channel->stack_mask = reply_number(reply, TCHAN_A_STACK_MASK);
	channel->echo_level = reply_number(reply, TCHAN_A_ECHO_LEVEL);
	channel->on_check = reply_number(reply, TCHAN_A_ON_CHECK);
	channel->size = reply_number(reply, TCHAN_A_SIZE);
	channel->registered = reply->attrs[TCHAN_A_REGISTERED];
	channel->persistent = reply->attrs[TCHAN_A_PERSISTENT];
	channel->written = reply_number(reply, TCHAN_A_WRITTEN);
	channel->overwritten = reply_number(reply, TCHAN_A_OVERWRITTEN);
	channel->refused = reply_number(reply, TCHAN_A_REFUSED);
	reply_for_each(reply, TCHAN_A_GROUP, take_group, channel);
}

int channels_try_kernel(struct channels *channels)
{
	int err;

	*channels = (struct channels){};
	err = netlink_try(netlink_request(TCHAN_CMD_CHANNEL_GET, true), take_channel, channels);
	if (err)
		channels_free(channels);
	else
		*channels = sorted(*channels);
	return err;
}

bool channels_if_readable(struct channels *channels)
{
	const int err = channels_try_kernel(channels);

	if (err && err != -EPERM && err != -EACCES)
		kernel_fail(err, "list the channels");
	if (err)
		*channels = (struct channels){};
	return !err;
}

struct channels channels_of_kernel(void)
{
	struct channels channels;
	const int err = channels_try_kernel(&channels);

	if (err)
		kernel_fail(err, "list the channels");
	return channels;
}

struct channels channels_of_image(const struct tchan_decoder *decoder)
{
	const struct tchan_channel_info *info;
	struct channels channels = {};

	while ((info = tchan_decoder_channel(decoder, channels.count))) {
		struct channel *channel = add_channel(&channels, info->name);

		for (int bit = 0; bit < TCHAN_MAX_GROUPS; bit++)
			if (info->groups[bit])
				channel->groups[bit] = need(strdup(info->groups[bit]));
	}
	return sorted(channels);
}

void channels_free(struct channels *channels)
{
	for (size_t i = 0; i < channels->count; i++) {
		free(channels->items[i].name);
		for (int bit = 0; bit < TCHAN_MAX_GROUPS; bit++)
			free(channels->items[i].groups[bit]);
	}
	free(channels->items);
}

bool channel_has_groups(const struct channel *channel)
{
	for (int bit = 0; bit < TCHAN_MAX_GROUPS; bit++)
		if (channel->groups[bit])
			return true;
	return false;
}

bool patterns_select(const struct words *patterns, const char *name)
{
	for (size_t i = 0; i < patterns->count; i++)
		if (tchan_channel_matches(patterns->items[i], name))
			return true;
	return !patterns->count;
}

static void add_names(const struct channels *channels, struct tchan_text *hint)
{
	tchan_text_string(hint, channels->count ? "there are: " : "there are none");
	for (size_t i = 0; i < channels->count; i++) {
		if (i && !compare_names(&channels->items[i - 1], &channels->items[i]))
			continue;
		tchan_text_string(hint, i ? ", " : "");
		tchan_text_string(hint, i < HINT_NAMES ? channels->items[i].name : "...");
		if (i >= HINT_NAMES)
			break;
	}
}

void channels_check_pattern(const char *pattern)
{
	if (!*pattern || strpbrk(pattern, "/=;, "))
		fail_usage("'%s' cannot name a channel; give each channel as a word of its own",
			   pattern);
	if (strlen(pattern) > PATTERN_MAX)
		fail_usage("a channel's name or glob has at most %d bytes", PATTERN_MAX);
	for (const char *at = pattern; *at; at++)
		if ((u8)*at < ' ' || (u8)*at > '~')
			fail_usage("'%s' cannot name a channel; a name is plain ASCII", pattern);
}

/* Whether @pattern matches a channel. If it does not, @hint gets names that would. */
static bool find(const struct channels *channels, const char *pattern, struct tchan_text *hint)
{
	struct suggestion suggestion = { .typed = pattern };

	for (size_t i = 0; i < channels->count; i++)
		if (tchan_channel_matches(pattern, channels->items[i].name))
			return true;
	channels_check_pattern(pattern);

	for (size_t i = 0; i < channels->count; i++)
		suggestion_offer(&suggestion, channels->items[i].name);
	if (suggestion.best) {
		tchan_text_string(hint, "did you mean '");
		tchan_text_string(hint, suggestion.best);
		tchan_text_string(hint, "'?");
	} else {
		add_names(channels, hint);
	}
	return false;
}

void channels_require_one(const struct channels *channels, const char *pattern, const char *what)
{
	char room[HINT_SIZE];
	struct tchan_text hint = TCHAN_TEXT(room);

	if (!find(channels, pattern, &hint))
		fail("no %s '%s'; %.*s", what, pattern, (int)hint.length, room);
}

void channels_require(const struct channels *channels, const struct words *patterns)
{
	for (size_t i = 0; i < patterns->count; i++)
		channels_require_one(channels, patterns->items[i], "channel");
}

bool channels_await(const struct channels *channels, const struct words *patterns)
{
	bool waiting = false;

	for (size_t i = 0; i < patterns->count; i++) {
		char room[HINT_SIZE];
		struct tchan_text hint = TCHAN_TEXT(room);

		if (find(channels, patterns->items[i], &hint))
			continue;
		note("no channel '%s' yet, waiting for one; %.*s", patterns->items[i],
		     (int)hint.length, room);
		waiting = true;
	}
	return waiting;
}
