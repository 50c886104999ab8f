// SPDX-License-Identifier: GPL-2.0
/*
 * The mask of --group. For each channel its names are replaced by their bits
 * there, 0 if it lacks them, and the result goes to the parser that sysfs uses.
 */
#include <stdio.h>

#include "lib/text/setting.h"
#include "util/message.h"
#include "util/suggest.h"
#include "groups.h"

#define SEPARATORS ",| \t\r\n"

static bool is_keyword(const char *text)
{
	static const char *const keywords[] = { "all", "none", "off" };
	size_t length = strcspn(text, SEPARATORS "+-");

	for (size_t i = 0; i < ARRAY_SIZE(keywords); i++)
		if (length == strlen(keywords[i]) && !strncasecmp(text, keywords[i], length))
			return true;
	return false;
}

/* The next group name at or after @text, or NULL. */
static const char *next_name(const char *text, size_t *length)
{
	while (*text) {
		size_t gap = strspn(text, SEPARATORS "+-");
		bool has_sign = gap && strchr("+-", text[gap - 1]);

		text += gap;
		/* As in any mask, "+tx-rx" and "all-rx" are two terms, and "rx-tx" is one. */
		*length = strcspn(text, has_sign || is_keyword(text) ? SEPARATORS "+-" :
								       SEPARATORS "+");
		if (*length && !isdigit((unsigned char)*text) && !is_keyword(text))
			return text;
		text += *length;
	}
	return NULL;
}

static u64 bits_named(const char *const *groups, const char *name, size_t length)
{
	u64 bits = 0;

	for (int bit = 0; bit < TCHAN_MAX_GROUPS; bit++)
		if (groups[bit] && !strncasecmp(groups[bit], name, length) && !groups[bit][length])
			bits |= BIT_ULL(bit);
	return bits;
}

static char *names_to_numbers(const char *text, const char *const *groups)
{
	char *numbers = NULL;
	size_t size, length;
	FILE *file = need(open_memstream(&numbers, &size));

	for (const char *name; (name = next_name(text, &length)); text = name + length)
		fprintf(file, "%.*s0x%llx", (int)(name - text), text,
			bits_named(groups, name, length));
	fputs(text, file);
	fclose(file);
	return need(numbers);
}

static const char *first_term(const char *text)
{
	return text + strspn(text, SEPARATORS);
}

u64 group_choice_mask(const struct group_choice *filter, const char *const *groups)
{
	char *numbers = names_to_numbers(filter->text, groups);
	const char *every_bit[TCHAN_MAX_GROUPS];
	char room[TCHAN_WHY_SIZE];
	struct tchan_text why = TCHAN_TEXT(room);
	struct tchan_mask_edit edit;
	int err;

	/* Records can have bits that name no group, so the parser must drop none. */
	for (int bit = 0; bit < TCHAN_MAX_GROUPS; bit++)
		every_bit[bit] = "any";
	err = tchan_parse_mask(numbers, every_bit, &edit, &why);
	free(numbers);
	if (err)
		fail_usage("--group '%s': %.*s", filter->text, (int)why.length, room);
	return edit.set | (*first_term(filter->text) == '-' ? edit.keep : 0);
}

void group_choice_add(struct group_choice *filter, const char *arg)
{
	static const char *const no_groups[TCHAN_MAX_GROUPS];
	char *before = filter->text;

	if (!*first_term(arg))
		fail_usage("--group is empty");
	if (asprintf(&filter->text, "%s%s%s", before ?: "", before ? "," : "", arg) < 0)
		fail("out of memory");
	free(before);
	filter->ungrouped = *first_term(filter->text) == '-' ||
			    is_keyword(first_term(filter->text));
	/* What parses for one channel parses for all, so bad syntax is refused now. */
	group_choice_mask(filter, no_groups);
}

static void require_name(const char *name, const struct channels *channels,
			 const struct words *patterns)
{
	struct suggestion suggestion = { .typed = name };

	for (size_t i = 0; i < channels->count; i++) {
		const struct channel *channel = &channels->items[i];

		if (!patterns_select(patterns, channel->name))
			continue;
		if (bits_named(channel_groups(channel), name, strlen(name)))
			return;
		for (int bit = 0; bit < TCHAN_MAX_GROUPS; bit++)
			if (channel->groups[bit])
				suggestion_offer(&suggestion, channel->groups[bit]);
	}
	if (suggestion.best)
		fail_usage("no selected channel has a group '%s'; did you mean '%s'?", name,
			   suggestion.best);
	fail_usage("no selected channel has a group '%s'", name);
}

void group_choice_require(const struct group_choice *filter, const struct channels *channels,
			  const struct words *patterns)
{
	const char *at = filter->text ?: "";

	for (size_t length; (at = next_name(at, &length)); at += length) {
		char *name = need(strndup(at, length));

		require_name(name, channels, patterns);
		free(name);
	}
}
