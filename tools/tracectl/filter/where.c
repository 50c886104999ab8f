// SPDX-License-Identifier: GPL-2.0
/* Tests the conditions of --where on records, and warns of those that could never hold. */
#include "lib/match/condition.h"
#include "lib/text/setting.h"
#include "util/message.h"
#include "where.h"

/**
 * struct condition - one --where
 * @expression: as it was typed
 * @parsed: what it means
 * @found: some record had the field
 * @misfit: the kind of value in a field that could not be compared with this value, or NULL
 */
struct condition {
	const char *expression;
	struct tchan_condition parsed;
	bool found;
	const char *misfit;
};

struct tchan_condition where_parse(const char *expression)
{
	char room[TCHAN_WHY_SIZE];
	struct tchan_text why = TCHAN_TEXT(room);
	struct tchan_condition condition;

	if (tchan_condition_parse(expression, &condition, &why))
		fail_usage("--where '%s': %.*s", expression, (int)why.length, room);
	return condition;
}

void where_add(struct where *where, const char *expression)
{
	const struct condition condition = { .expression = expression,
					     .parsed = where_parse(expression) };

	where->conditions = need(reallocarray(where->conditions, where->count + 1,
					      sizeof(condition)));
	where->conditions[where->count++] = condition;
}

bool where_holds(struct where *where, const struct tchan_event *event)
{
	bool all = true;

	/* Every condition has to see every record, or where_warn() would say the wrong thing. */
	for (size_t i = 0; i < where->count; i++) {
		struct condition *condition = &where->conditions[i];
		const struct tchan_finding finding = tchan_condition_test(&condition->parsed,
									  event);

		condition->found |= finding.found;
		condition->misfit = finding.misfit ?: condition->misfit;
		all &= finding.holds;
	}
	return all;
}

void where_warn(const struct where *where)
{
	for (size_t i = 0; i < where->count; i++) {
		const struct condition *condition = &where->conditions[i];
		const struct tchan_word name = condition->parsed.name;
		const int length = (int)tchan_word_length(name);

		if (!condition->found)
			note("warning: --where '%s': no selected record had a field '%.*s'",
			     condition->expression, length, name.start);
		else if (condition->misfit)
			note("warning: --where '%s' makes no sense where '%.*s' is %s; %s",
			     condition->expression, length, name.start, condition->misfit,
			     "those records did not match");
	}
}

void where_free(struct where *where)
{
	free(where->conditions);
}
