// SPDX-License-Identifier: GPL-2.0
/* Sends choices of tracepoints and sites, and lists them and their candidates. */
#include <stdio.h>

#include "lib/text/text.h"
#include "util/buffer.h"
#include "choices.h"
#include "connection.h"
#include "netlink.h"

void choices_add(struct choices *choices, const struct choice *choice)
{
	if (choices->count == TCHAN_MAX_CHOICES)
		fail_usage("more than %d patterns of tracepoints and sites; use a glob",
			   TCHAN_MAX_CHOICES);
	choices->items = need(reallocarray(choices->items, choices->count + 1, sizeof(*choice)));
	choices->items[choices->count++] = *choice;
}

static void take_choice(const struct reply *reply, void *choices)
{
	struct choice choice = {
		.kind = reply_number(reply, TCHAN_A_CHOICE_KIND),
		.selector.first_line = reply_number(reply, TCHAN_A_CHOICE_FIRST_LINE),
		.selector.last_line = reply_number(reply, TCHAN_A_CHOICE_LAST_LINE),
		.to = reply_number(reply, TCHAN_A_CHOICE_SWITCH),
		.filter = reply_copy(reply, TCHAN_A_CHOICE_FILTER),
		.stack = reply->attrs[TCHAN_A_CHOICE_STACK],
		.optional = reply->attrs[TCHAN_A_CHOICE_OPTIONAL],
		.waiting = reply->attrs[TCHAN_A_CHOICE_WAITING],
		.path = reply_copy(reply, TCHAN_A_CHOICE_ORIGIN),
	};

	for (int i = 0; i < TCHAN_NR_CRITERIA; i++)
		choice.selector.by[i] = reply_copy(reply, TCHAN_A_CHOICE_EITHER + i);
	choices_add(choices, &choice);
}

int choices_try_kernel(struct choices *choices)
{
	static const struct nla_policy policy[TCHAN_A_MAX + 1] = {
		[TCHAN_A_CHOICE_KIND ... TCHAN_A_CHOICE_SWITCH] = { .type = NLA_U32 },
		[TCHAN_A_CHOICE_EITHER ... TCHAN_A_CHOICE_FORMAT] = { .type = NLA_STRING },
		[TCHAN_A_CHOICE_FIRST_LINE ... TCHAN_A_CHOICE_LAST_LINE] = { .type = NLA_U32 },
		[TCHAN_A_CHOICE_FILTER] = { .type = NLA_STRING },
		[TCHAN_A_CHOICE_ORIGIN] = { .type = NLA_STRING },
	};

	*choices = (struct choices){};
	return netlink_try_with(policy, netlink_request(TCHAN_CMD_CHOICE_GET, true), take_choice,
				choices);
}

struct choices choices_of_kernel(void)
{
	struct choices choices;
	const int err = choices_try_kernel(&choices);

	/* An older module has no choices. */
	if (err && err != -EOPNOTSUPP)
		kernel_fail(err, "list the choices of tracepoints and sites");
	return choices;
}

void choices_free(struct choices *choices)
{
	for (struct choice *at = choices->items; at < choices->items + choices->count; at++) {
		for (int i = 0; i < TCHAN_NR_CRITERIA; i++)
			free((char *)at->selector.by[i]);
		free((char *)at->filter);
		free((char *)at->path);
	}
	free(choices->items);
}

bool choice_put(struct nl_msg *request, int type, const struct choice *choice)
{
	const struct tchan_selector *selector = &choice->selector;
	struct nlattr *nest = nla_nest_start(request, type | NLA_F_NESTED);

	if (!nest)
		return false;
	for (int i = 0; i < TCHAN_NR_CRITERIA; i++)
		if (selector->by[i] &&
		    nla_put_string(request, TCHAN_A_CHOICE_EITHER + i, selector->by[i]))
			return false;
	return !(nla_put_u32(request, TCHAN_A_CHOICE_KIND, choice->kind) ||
		 nla_put_u32(request, TCHAN_A_CHOICE_SWITCH, choice->to) ||
		 nla_put_u32(request, TCHAN_A_CHOICE_FIRST_LINE, selector->first_line) ||
		 nla_put_u32(request, TCHAN_A_CHOICE_LAST_LINE, selector->last_line) ||
		 (choice->filter &&
		  nla_put_string(request, TCHAN_A_CHOICE_FILTER, choice->filter)) ||
		 (choice->stack && nla_put_flag(request, TCHAN_A_CHOICE_STACK)) ||
		 (choice->optional && nla_put_flag(request, TCHAN_A_CHOICE_OPTIONAL)) ||
		 nla_nest_end(request, nest));
}

static void add_lines(const struct tchan_selector *selector, struct tchan_text *text)
{
	if (!selector->last_line)
		return;
	tchan_text_char(text, ':');
	tchan_text_number(text, selector->first_line, 0, ' ');
	if (selector->last_line != selector->first_line) {
		tchan_text_char(text, '-');
		tchan_text_number(text, selector->last_line, 0, ' ');
	}
}

struct choice_text choice_pattern(const struct choice *choice)
{
	static const char *const options[TCHAN_NR_CRITERIA] = {
		[TCHAN_BY_MODULE] = "--module ",
		[TCHAN_BY_FUNCTION] = "--function ",
		[TCHAN_BY_FILE] = "--file ",
		[TCHAN_BY_FORMAT] = "--format ",
	};
	const char *const *by = choice->selector.by;
	struct choice_text pattern = {};
	struct tchan_text text = { .data = pattern.text, .size = sizeof(pattern.text) - 1 };

	tchan_text_string(&text, by[TCHAN_BY_EITHER] ?: "");
	if (by[TCHAN_BY_SYSTEM] || by[TCHAN_BY_NAME]) {
		tchan_text_string(&text, by[TCHAN_BY_SYSTEM] ?: "*");
		tchan_text_char(&text, ':');
		tchan_text_string(&text, by[TCHAN_BY_NAME] ?: "*");
	}
	for (int i = TCHAN_BY_MODULE; i < TCHAN_NR_CRITERIA; i++) {
		if (!by[i])
			continue;
		tchan_text_string(&text, text.length ? " " : "");
		tchan_text_string(&text, options[i]);
		tchan_text_string(&text, by[i]);
		if (i == TCHAN_BY_FILE)
			add_lines(&choice->selector, &text);
	}
	if (!text.length)
		tchan_text_char(&text, '*');
	return pattern;
}

const char *choice_command(enum tchan_choice_kind kind)
{
	return kind == TCHAN_CHOOSE_EVENTS ? "events" : "sites";
}

const char *candidate_noun(enum tchan_choice_kind kind, size_t count)
{
	if (kind == TCHAN_CHOOSE_EVENTS)
		return count == 1 ? "tracepoint" : "tracepoints";
	return count == 1 ? "site" : "sites";
}

static void take_candidate(const struct reply *reply, void *buffer)
{
	const struct candidate candidate = {
		.is = {
			.module = reply_copy(reply, TCHAN_A_CANDIDATE_MODULE),
			.system = reply_copy(reply, TCHAN_A_CANDIDATE_SYSTEM),
			.name = reply_copy(reply, TCHAN_A_CANDIDATE_NAME),
			.file = reply_copy(reply, TCHAN_A_CANDIDATE_FILE),
			.function = reply_copy(reply, TCHAN_A_CANDIDATE_FUNCTION),
			.format = reply_copy(reply, TCHAN_A_CANDIDATE_FORMAT),
			.line = reply_number(reply, TCHAN_A_CANDIDATE_LINE),
			.on = reply->attrs[TCHAN_A_CANDIDATE_ON],
			.printed = reply->attrs[TCHAN_A_CANDIDATE_PRINTED],
			.obstacle = reply_copy(reply, TCHAN_A_CANDIDATE_OBSTACLE),
			.type = reply_copy(reply, TCHAN_A_CANDIDATE_TYPE),
			.channel = reply_copy(reply, TCHAN_A_CANDIDATE_CHANNEL),
			.groups = reply_copy(reply, TCHAN_A_CANDIDATE_GROUPS),
			.level = reply_number(reply, TCHAN_A_CANDIDATE_LEVEL),
			.suppressed = reply_number(reply, TCHAN_A_CANDIDATE_SUPPRESSED),
		},
		.chosen = reply->attrs[TCHAN_A_CANDIDATE_CHOSEN],
		.silenced = reply->attrs[TCHAN_A_CANDIDATE_SILENCED],
		.filter = reply_copy(reply, TCHAN_A_CANDIDATE_FILTER),
		.stack = reply->attrs[TCHAN_A_CANDIDATE_STACK],
	};

	buffer_append(buffer, &candidate, sizeof(candidate));
}

static int compare_texts(const char *a, const char *b)
{
	return strcmp(a ?: "", b ?: "");
}

static int compare_candidates(const void *left, const void *right)
{
	const struct tchan_candidate *a = left, *b = right;

	return compare_texts(a->system, b->system) ?: compare_texts(a->name, b->name) ?:
	       compare_texts(a->module, b->module) ?: compare_texts(a->file, b->file) ?:
	       (a->line > b->line) - (a->line < b->line) ?:
	       compare_texts(a->function, b->function) ?: compare_texts(a->format, b->format);
}

int candidates_try_kernel(const struct choices *choices, struct candidates *candidates)
{
	static const struct nla_policy policy[TCHAN_A_MAX + 1] = {
		[TCHAN_A_CANDIDATE_SYSTEM ... TCHAN_A_CANDIDATE_FORMAT] = { .type = NLA_STRING },
		[TCHAN_A_CANDIDATE_LINE] = { .type = NLA_U32 },
		[TCHAN_A_CANDIDATE_FILTER] = { .type = NLA_STRING },
		[TCHAN_A_CANDIDATE_OBSTACLE] = { .type = NLA_STRING },
		[TCHAN_A_CANDIDATE_TYPE ... TCHAN_A_CANDIDATE_GROUPS] = { .type = NLA_STRING },
		[TCHAN_A_CANDIDATE_LEVEL] = { .type = NLA_U32 },
		[TCHAN_A_CANDIDATE_SUPPRESSED] = { .type = NLA_U64 },
	};
	struct nl_msg *request = netlink_large_request(TCHAN_CMD_CANDIDATE_GET, true);
	struct buffer found = {};
	int err;

	for (size_t i = 0; i < choices->count; i++)
		if (!choice_put(request, TCHAN_A_CANDIDATE_CHOICE, &choices->items[i]))
			fail_usage("the arguments are too long");
	err = netlink_try_with(policy, request, take_candidate, &found);
	candidates->items = (struct candidate *)found.data;
	candidates->count = found.length / sizeof(struct candidate);
	if (err)
		candidates_free(candidates);
	if (candidates->count)
		qsort(found.data, candidates->count, sizeof(struct candidate), compare_candidates);
	return err;
}

struct candidates candidates_of_kernel(const struct choices *choices)
{
	struct candidates candidates;
	const int err = candidates_try_kernel(choices, &candidates);

	if (err == -EOPNOTSUPP)
		fail("the loaded module is too old for this; reload it, or reboot");
	if (err)
		kernel_fail(err, "list the tracepoints or sites");
	return candidates;
}

void candidates_free(struct candidates *candidates)
{
	for (size_t i = 0; i < candidates->count; i++) {
		const struct tchan_candidate *is = &candidates->items[i].is;
		const char *const strings[] = {
			is->module, is->system, is->name, is->file, is->function, is->format,
			is->obstacle, is->type, is->channel, is->groups,
			candidates->items[i].filter,
		};

		for (size_t j = 0; j < ARRAY_SIZE(strings); j++)
			free((char *)strings[j]);
	}
	free(candidates->items);
	*candidates = (struct candidates){};
}

bool choice_matches(const struct choice *choice, const struct candidate *candidate)
{
	return choice->kind == (candidate->is.name ? TCHAN_CHOOSE_EVENTS : TCHAN_CHOOSE_SITES) &&
	       tchan_selector_matches(&choice->selector, &candidate->is);
}

bool choice_has_match(const struct choice *choice, const struct candidates *candidates)
{
	for (size_t i = 0; i < candidates->count; i++)
		if (choice_matches(choice, &candidates->items[i]))
			return true;
	return false;
}
