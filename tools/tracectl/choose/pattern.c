// SPDX-License-Identifier: GPL-2.0
/* Turns the words of "tracectl events" and "tracectl sites" into selectors. */
#include <stdio.h>

#include "lib/text/word.h"
#include "util/message.h"
#include "pattern.h"

#define SEPARATORS	", \t\r\n"

typedef struct tchan_selector parse_fn(char *item, enum tchan_criterion criterion);

static char *without_prefix(char *text, const char *prefix)
{
	return strncasecmp(text, prefix, strlen(prefix)) ? text : text + strlen(prefix);
}

static void check_length(const char *text)
{
	if (strlen(text) > TCHAN_CRITERION_MAX)
		fail_usage("'%.40s...' is too long: at most %d bytes", text, TCHAN_CRITERION_MAX);
}

static void check_item(const char *item)
{
	check_length(item);
	if (tchan_plain_length(item, strlen(item)) != strlen(item))
		fail_usage("'%s' cannot match anything, since a name is plain ASCII", item);
	if (*item == '!')
		fail_usage("'%s': to leave something out, switch it --off afterwards", item);
	if (strpbrk(item, "=<>&|;(){}'\""))
		fail_usage("'%s' is neither a name nor a glob with *, ? or [a-z]", item);
}

static struct tchan_selector parse_event(char *item, enum tchan_criterion unused)
{
	char *system = without_prefix(item, "events."), *name = strpbrk(system, ":/");
	struct tchan_selector selector = {};

	if (name && strpbrk(name + 1, ":/"))
		fail_usage("'%s' is not SYSTEM:NAME, as in sched:sched_switch or 'block:*'", item);
	if (!name && system == item) {
		selector.by[TCHAN_BY_EITHER] = item;
		return selector;
	}
	if (name)
		*name++ = '\0';
	selector.by[TCHAN_BY_SYSTEM] = *system ? system : "*";
	selector.by[TCHAN_BY_NAME] = name && *name ? name : "*";
	return selector;
}

static bool take_line(struct tchan_word *word, u32 *line)
{
	u64 number;

	if (!tchan_digits_value(tchan_word_take_digits(word, 10), 10, &number))
		return false;
	*line = number;
	return number && number == *line;
}

static void parse_lines(const char *text, struct tchan_selector *selector)
{
	struct tchan_word word = tchan_word_of(text);
	bool good = take_line(&word, &selector->first_line);

	selector->last_line = selector->first_line;
	if (good && !tchan_word_empty(word) && *word.start == '-') {
		word.start++;
		good = take_line(&word, &selector->last_line);
	}
	if (!good || !tchan_word_empty(word) || selector->first_line > selector->last_line)
		fail_usage("--file: '%s' is neither a line nor a range, as in 120 or 120-180",
			   text);
}

static struct tchan_selector parse_file(char *item, enum tchan_criterion unused)
{
	char *path = without_prefix(strsep(&item, ":"), "./");
	struct tchan_selector selector = {};

	if (item)
		parse_lines(item, &selector);
	/* A directory stands for all below it. */
	if ((!*path || path[strlen(path) - 1] == '/') && asprintf(&path, "%s*", path) < 0)
		fail("out of memory");
	check_length(path);
	selector.by[TCHAN_BY_FILE] = path;
	return selector;
}

/* A module may be given as its file or its channel, and a function with "()". */
static struct tchan_selector parse_name(char *item, enum tchan_criterion criterion)
{
	struct tchan_selector selector = {};
	char *suffix = strcasestr(item, ".ko");

	if (criterion == TCHAN_BY_MODULE && suffix && suffix != item)
		*suffix = '\0';
	if (criterion == TCHAN_BY_MODULE && *without_prefix(item, "debug."))
		item = without_prefix(item, "debug.");
	selector.by[criterion] = item;
	return selector;
}

static void add_items(struct choices *alternatives, char *list, parse_fn *parse,
		      enum tchan_criterion criterion)
{
	char *item = strtok_r(list, SEPARATORS, &list);

	/* An empty variable in a script must not come to mean everything. */
	if (!item)
		fail_usage("a pattern is empty; '*' matches everything");
	for (; item; item = strtok_r(NULL, SEPARATORS, &list)) {
		char *call = strstr(item, "()");

		if (criterion == TCHAN_BY_FUNCTION && call && call != item && !call[2])
			*call = '\0';
		check_item(item);
		choices_add(alternatives, &(struct choice){ .selector = parse(item, criterion) });
	}
}

void pattern_add_events(struct choices *alternatives, char *list)
{
	add_items(alternatives, list, parse_event, TCHAN_BY_EITHER);
}

void pattern_add_sites(struct choices *alternatives, enum tchan_criterion criterion, char *list)
{
	if (criterion != TCHAN_BY_FORMAT) {
		add_items(alternatives, list, criterion == TCHAN_BY_FILE ? parse_file : parse_name,
			  criterion);
		return;
	}
	/* The listing shows a format's line end as \n, and so it is copied. */
	if (strlen(list) > 2 && !strcmp(list + strlen(list) - 2, "\\n"))
		list[strlen(list) - 2] = '\0';
	if (!*list)
		fail_usage("--format is empty");
	check_length(list);
	choices_add(alternatives, &(struct choice){ .selector.by[TCHAN_BY_FORMAT] = list });
}

static void combine(struct choices *all, struct choice choice, const struct choices *lists,
		    size_t count)
{
	while (count && !lists->count) {
		lists++;
		count--;
	}
	if (!count) {
		choices_add(all, &choice);
		return;
	}
	for (size_t i = 0; i < lists->count; i++) {
		const struct tchan_selector *item = &lists->items[i].selector;
		struct choice further = choice;

		for (int by = 0; by < TCHAN_NR_CRITERIA; by++)
			further.selector.by[by] = item->by[by] ?: choice.selector.by[by];
		if (item->last_line) {
			further.selector.first_line = item->first_line;
			further.selector.last_line = item->last_line;
		}
		combine(all, further, lists + 1, count - 1);
	}
}

struct choices pattern_combine(const struct choice *model, const struct choices *lists,
			       size_t count)
{
	struct choices all = {};

	combine(&all, *model, lists, count);
	return all;
}
