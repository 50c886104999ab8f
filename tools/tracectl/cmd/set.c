// SPDX-License-Identifier: GPL-2.0
/* tracectl set */
#include "filter/filter.h"
#include "kernel/kernel.h"
#include "lib/text/setting.h"

enum {
	OPTION_LEVEL = 0x100, OPTION_SIZE, OPTION_STACK, OPTION_ECHO, OPTION_ON_CHECK,
	OPTION_PENDING,
};

struct settings {
	char *pattern;
	struct words mask;
	enum tchan_level level;
	bool has_size;
	u64 size;
	const char *stack_mask;
	enum tchan_level echo_level;
	bool has_on_check;
	enum tchan_on_check on_check;
	bool pending;
};

static void parse_size(struct settings *settings, const char *arg)
{
	settings->size = command_size("--size", arg);
	settings->has_size = true;
}

static void parse_on_check(struct settings *settings, const char *arg)
{
	char room[TCHAN_WHY_SIZE];
	struct tchan_text why = TCHAN_TEXT(room);

	if (tchan_parse_on_check(arg, &settings->on_check, &why))
		fail_usage("--on-check: %.*s", (int)why.length, room);
	settings->has_on_check = true;
}

static const char *limit_mask(const char *mask)
{
	if (strlen(mask) > TCHAN_SETTING_MAX)
		fail_usage("the mask is too long: at most %d bytes", TCHAN_SETTING_MAX);
	return mask;
}

static void add_word(struct settings *settings, char *word)
{
	if (settings->pattern)
		settings->mask.items[settings->mask.count++] = word;
	else
		settings->pattern = word;
}

static bool is_removal(const char *word)
{
	return word[0] == '-' && word[1] != '-' && strcmp(word, "-h");
}

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct settings *settings = state->input;

	if (key == OPTION_LEVEL)
		settings->level = level_from_option("--level", arg);
	else if (key == OPTION_SIZE)
		parse_size(settings, arg);
	else if (key == OPTION_STACK)
		settings->stack_mask = limit_mask(arg);
	else if (key == OPTION_ECHO)
		settings->echo_level = level_from_option("--echo", arg);
	else if (key == OPTION_ON_CHECK)
		parse_on_check(settings, arg);
	else if (key == OPTION_PENDING)
		settings->pending = true;
	else if (key == ARGP_KEY_ARG)
		add_word(settings, arg);
	else
		return ARGP_ERR_UNKNOWN;

	/* Take words like -rx before argp can see them as short options. */
	while (settings->pattern && state->next < state->argc &&
	       is_removal(state->argv[state->next]))
		add_word(settings, state->argv[state->next++]);
	return 0;
}

/* The kernel checks again as it applies the mask, but can give only a short reason. */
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

/* A call site is unknown until it first records, so a driver is taken to have debug records. */
static enum tchan_level level_needed(const struct channel *channel)
{
	return strcmp(channel->name, "locks") && strcmp(channel->name, "sched") ? TCHAN_DEBUG :
										  TCHAN_INFO;
}

/* @channel is as it was before the change. */
static void warn_of_silence(const struct settings *settings, const struct channel *channel,
			    const char *mask)
{
	const struct tchan_mask_edit edit = check_mask(channel, "", mask);
	const unsigned int level = settings->level ?: channel->level;
	const char *needed = tchan_level_name(level_needed(channel));

	if (edit.dropped)
		note("channel '%s' has no group for the bits %#llx; see 'tracectl list'",
		     channel->name, edit.dropped);
	if (!(edit.set & ~channel->mask))
		return;
	if (level < TCHAN_ERR)
		note("channel '%s' records nothing while its level is off; add --level %s",
		     channel->name, needed);
	else if (level < level_needed(channel) && !settings->level)
		note("channel '%s' is at level %s, which hides any %s records; add --level %s",
		     channel->name, tchan_level_name(level), needed, needed);
}

static void put_level(struct nl_msg *request, int type, enum tchan_level level)
{
	if (level)
		kernel_put(request, type, &(u32){ level == TCHAN_OFF ? 0 : level }, sizeof(u32));
}

static struct nl_msg *new_request(const struct settings *settings, const char *mask)
{
	struct nl_msg *request = kernel_request(TCHAN_CMD_CHANNEL_SET, false);

	kernel_put_string(request, TCHAN_A_PATTERN, settings->pattern);
	if (mask)
		kernel_put_string(request, TCHAN_A_MASK_TEXT, mask);
	if (settings->stack_mask)
		kernel_put_string(request, TCHAN_A_STACK_MASK_TEXT, settings->stack_mask);
	put_level(request, TCHAN_A_LEVEL, settings->level);
	put_level(request, TCHAN_A_ECHO_LEVEL, settings->echo_level);
	if (settings->has_on_check)
		kernel_put(request, TCHAN_A_ON_CHECK, &(u32){ settings->on_check }, sizeof(u32));
	if (settings->has_size)
		kernel_put(request, TCHAN_A_SIZE, &settings->size, sizeof(settings->size));
	if (settings->pending)
		kernel_put(request, TCHAN_A_PENDING, NULL, 0);
	return request;
}

static void apply(struct settings *settings, const char *mask)
{
	const struct words patterns = { .items = &settings->pattern, .count = 1 };
	struct channels channels = channels_of_kernel();

	if (settings->pending)
		channels_await(&channels, &patterns);
	else
		channels_require(&channels, &patterns);
	for (size_t i = 0; i < channels.count; i++) {
		if (!patterns_select(&patterns, channels.items[i].name))
			continue;
		check_mask(&channels.items[i], "", mask);
		check_mask(&channels.items[i], "--stack: ", settings->stack_mask);
	}
	kernel_call(new_request(settings, mask), NULL, NULL, "change the channel");
	for (size_t i = 0; i < channels.count; i++)
		if (patterns_select(&patterns, channels.items[i].name))
			warn_of_silence(settings, &channels.items[i], mask);
	channels_free(&channels);
}

void cmd_set(int argc, char **argv)
{
	static const struct argp_option options[] = {
		{ "level", OPTION_LEVEL, "LEVEL",
		  .doc = "Record up to: off, err, warn, notice, info, debug or verbose" },
		{ "size", OPTION_SIZE, "SIZE", .doc = "Keep this many bytes per CPU: 256K, 4M" },
		{ "stack", OPTION_STACK, "MASK",
		  .doc = "Give each record of these groups a stack" },
		{ "echo", OPTION_ECHO, "LEVEL", .doc = "Copy records up to this level to dmesg" },
		{ "on-check", OPTION_ON_CHECK, "ACTION",
		  .doc = "When a check fails: record, freeze, warn or panic" },
		{ "pending", OPTION_PENDING, .doc = "Also for channels that register later" },
		{}
	};
	static const struct argp argp = {
		.options = options,
		.parser = parse_option,
		.args_doc = "CHANNEL [MASK...]",
		.doc = HELP("Change the settings of the channels that match.",
			    "CHANNEL may be a glob. A MASK like rx,tx or 0x3 or all or none\n"
			    "replaces the old one. One that starts with a sign edits it: +tx -rx"),
	};
	struct settings settings = { .mask.items = need(calloc(argc, sizeof(char *))) };
	char *mask = NULL;

	command_parse(&argp, argc, argv, ARGP_IN_ORDER, &settings);
	if (!settings.pattern)
		fail_usage("set needs a CHANNEL; 'tracectl list' shows them");
	if (!settings.mask.count && !settings.level && !settings.has_size &&
	    !settings.stack_mask && !settings.echo_level && !settings.has_on_check)
		fail_usage("nothing to set: give a MASK, --level, --size, %s",
			   "--stack, --echo or --on-check");
	if (settings.mask.count)
		mask = words_join(&settings.mask);
	apply(&settings, mask ? limit_mask(mask) : NULL);
	free(mask);
	free(settings.mask.items);
}
