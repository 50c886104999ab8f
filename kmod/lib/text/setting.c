// SPDX-License-Identifier: GPL-2.0
/* Levels, sizes and names. Masks are in mask.c. */
#include "amount.h"
#include "setting.h"

#define LEVELS	"off (0), err (3), warn (4), notice (5), info (6), debug (7), verbose (8)"

static const struct {
	const char *name;
	enum tchan_level level;
} level_aliases[] = {
	{ "off", TCHAN_OFF },
	{ "none", TCHAN_OFF },
	{ "error", TCHAN_ERR },
	{ "warning", TCHAN_WARN },
};

const char *tchan_level_name(unsigned int level)
{
	static const char *const names[] = { "err", "warn", "notice", "info", "debug", "verbose" };

	return level >= TCHAN_ERR && level <= TCHAN_VERBOSE ? names[level - TCHAN_ERR] : "off";
}

/* 0 if it is none. */
static unsigned int level_of(struct tchan_word word)
{
	unsigned int i;
	u64 number;

	for (i = TCHAN_ERR; i <= TCHAN_VERBOSE; i++) {
		if (tchan_word_is(word, tchan_level_name(i)))
			return i;
	}
	for (i = 0; i < ARRAY_SIZE(level_aliases); i++) {
		if (tchan_word_is(word, level_aliases[i].name))
			return level_aliases[i].level;
	}
	if (tchan_word_take_number(&word, &number) || !tchan_word_empty(word))
		return 0;
	if (!number)
		return TCHAN_OFF;
	return number >= TCHAN_ERR && number <= TCHAN_VERBOSE ? number : 0;
}

int tchan_parse_level(const char *input, enum tchan_level *level, struct tchan_text *why)
{
	struct tchan_word word = tchan_word_of(input);
	unsigned int found = level_of(word);

	if (tchan_word_empty(word)) {
		tchan_text_string(why, "the level is empty; the levels are " LEVELS);
		return -EINVAL;
	}
	if (!found)
		return tchan_word_refuse(word, "is not a level; the levels are " LEVELS, why);
	*level = found;
	return 0;
}

const char *tchan_on_check_name(enum tchan_on_check action)
{
	static const char *const names[] = {
		[TCHAN_CHECK_RECORD] = "record",
		[TCHAN_CHECK_FREEZE] = "freeze",
		[TCHAN_CHECK_WARN] = "warn",
		[TCHAN_CHECK_PANIC] = "panic",
	};

	return (size_t)action < ARRAY_SIZE(names) ? names[action] : "unknown";
}

int tchan_parse_on_check(const char *input, enum tchan_on_check *action, struct tchan_text *why)
{
	struct tchan_word word = tchan_word_of(input);
	unsigned int i;

	for (i = TCHAN_CHECK_RECORD; i <= TCHAN_CHECK_PANIC; i++) {
		if (tchan_word_is(word, tchan_on_check_name(i))) {
			*action = i;
			return 0;
		}
	}
	return tchan_word_refuse(word, "is not one of record, freeze, warn and panic", why);
}

static int parse_amount(struct tchan_word word, enum tchan_measure measure, u64 *value,
			struct tchan_text *why)
{
	struct tchan_amount amount;
	const char *cause = tchan_amount_parse(word, measure, &amount);

	/* Whoever types 0.5 does not mean half a nanosecond, or half a byte. */
	if (!cause && !tchan_amount_has_unit(&amount) &&
	    !tchan_word_empty(amount.terms[0].fraction))
		cause = "has a fraction, and so needs a unit";
	if (!cause)
		cause = tchan_amount_value(&amount, value);
	return cause ? tchan_word_refuse(word, cause, why) : 0;
}

int tchan_parse_duration(const char *input, u64 *ns, struct tchan_text *why)
{
	return parse_amount(tchan_word_of(input), TCHAN_MEASURE_TIME, ns, why);
}

int tchan_parse_size(const char *input, u64 *bytes, struct tchan_text *why)
{
	struct tchan_word word = tchan_word_of(input), rest = word;
	const char *cause = NULL;
	u64 number;

	if (tchan_word_empty(word)) {
		tchan_text_string(why, "the size is empty; write one such as 64K");
		return -EINVAL;
	}
	/* Sizes also stand on the kernel's command line, where a leading 0 means octal. */
	if (*word.start == '0')
		cause = tchan_word_take_number(&rest, &number);
	if (cause)
		return tchan_word_refuse(word, cause, why);
	return parse_amount(word, TCHAN_MEASURE_SIZE, bytes, why);
}

static bool is_lower(char c)
{
	return c >= 'a' && c <= 'z';
}

bool tchan_group_name_valid(const char *name)
{
	size_t i;

	if (!is_lower(name[0]))
		return false;
	for (i = 1; name[i]; i++) {
		if (!is_lower(name[i]) && !tchan_is_digit(name[i]) && name[i] != '_')
			return false;
	}
	return i < TCHAN_GROUP_SIZE && strcmp(name, "all") != 0 && strcmp(name, "none") != 0 &&
	       strcmp(name, "off") != 0;
}

bool tchan_channel_name_valid(const char *name)
{
	size_t i;

	for (i = 0; name[i]; i++) {
		if (name[i] <= ' ' || name[i] > '~' || strchr("/=;,*", name[i]))
			return false;
	}
	return i && i < TCHAN_NAME_SIZE && strcmp(name, ".") != 0 && strcmp(name, "..") != 0;
}

bool tchan_channel_matches(const char *pattern, const char *name)
{
	size_t length = strlen(pattern);

	if (length && !strncmp(pattern, name, length) && (!name[length] || name[length] == '.'))
		return true;
	return tchan_glob(pattern, name);
}

const char *const tchan_action_names[] = {
	[TCHAN_ACTION_KEEP] = "keep",
	[TCHAN_ACTION_FREEZE] = "freeze",
	[TCHAN_ACTION_PANIC] = "panic",
	NULL
};
