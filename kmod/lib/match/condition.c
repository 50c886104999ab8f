// SPDX-License-Identifier: GPL-2.0
#include "lib/image/fields.h"
#include "lib/image/names.h"
#include "condition.h"
#include "wildcard.h"

#define OPERATOR_CHARS	"<>=!"
#define KIND(name)	(1U << TCHAN_VALUE_##name)

enum { LESS = 1, EQUAL = 2, MORE = 4 };

static bool is_ordering(const struct tchan_condition *condition)
{
	return condition->outcomes != EQUAL && condition->outcomes != (LESS | MORE);
}

/* Takes the operator at @cursor. Returns the outcomes that it accepts, or 0 if it is unknown. */
static unsigned int take_operator(const char **cursor)
{
	static const struct {
		const char *symbol;
		unsigned int outcomes;
	} operators[] = {
		{ "<", LESS }, { "<=", LESS | EQUAL }, { ">", MORE }, { ">=", MORE | EQUAL },
		{ "=", EQUAL }, { "==", EQUAL }, { "!=", LESS | MORE },
	};
	char symbol[4] = "";
	struct tchan_text text = { .data = symbol, .size = sizeof(symbol) - 1 };

	for (; **cursor; ++*cursor) {
		if (strchr(OPERATOR_CHARS, **cursor))
			tchan_text_char(&text, **cursor);
		else if (!tchan_is_space(**cursor))
			break;
	}
	for (size_t i = 0; i < ARRAY_SIZE(operators); i++)
		if (!strcmp(symbol, operators[i].symbol))
			return operators[i].outcomes;
	return 0;
}

static int refuse(struct tchan_text *why, const char *cause)
{
	tchan_text_string(why, cause);
	return -EINVAL;
}

static void read_operand(struct tchan_word text, enum tchan_measure measure,
			 struct tchan_operand_number *operand)
{
	operand->cause = tchan_number_parse(text, measure, &operand->number, &operand->unit);
}

int tchan_condition_parse(const char *expression, struct tchan_condition *condition,
			  struct tchan_text *why)
{
	const char *cursor = strpbrk(expression, OPERATOR_CHARS);

	if (!cursor)
		return refuse(why, "no operator; write NAME OP VALUE in quotes, as in 'used>1M'");
	*condition = (struct tchan_condition){
		.name = tchan_word_trim((struct tchan_word){ expression, cursor }),
	};
	if (tchan_word_empty(condition->name))
		return refuse(why, "no field's name before the operator");
	condition->outcomes = take_operator(&cursor);
	if (!condition->outcomes)
		return refuse(why, "unknown operator; use <, <=, >, >=, =, == or !=");
	if (!*cursor)
		return refuse(why, "no value after the operator");
	if (!strchr("\"'", *cursor) && (strstr(cursor, "&&") || strstr(cursor, "||")))
		return refuse(why, "one condition at a time; repeat --where, and all must hold");

	condition->text = tchan_word_of(cursor);
	read_operand(condition->text, TCHAN_MEASURE_TIME, &condition->duration);
	read_operand(condition->text, TCHAN_MEASURE_SIZE, &condition->quantity);
	if (condition->duration.cause && condition->quantity.cause && is_ordering(condition))
		return tchan_word_refuse(condition->text, condition->quantity.cause, why);
	return 0;
}

static bool is_gap(char c)
{
	return tchan_is_space(c) || c == '_' || c == '-';
}

/* Takes a letter, in lower case, or a run of gaps, as one space. */
static char take_letter(struct tchan_word *word)
{
	if (!is_gap(*word->start))
		return tchan_lower(*word->start++);
	while (!tchan_word_empty(*word) && is_gap(*word->start))
		word->start++;
	return ' ';
}

static bool same_name(struct tchan_word a, struct tchan_word b)
{
	while (!tchan_word_empty(a) && !tchan_word_empty(b))
		if (take_letter(&a) != take_letter(&b))
			return false;
	return tchan_word_empty(a) && tchan_word_empty(b);
}

/* A string may hold what looks like a glob, such as "rx[0]". */
static bool string_equals(struct tchan_word pattern, struct tchan_word string)
{
	const size_t length = tchan_word_length(string);

	return (tchan_word_length(pattern) == length &&
		(!length || !strncasecmp(pattern.start, string.start, length))) ||
	       tchan_wildcard_matches_any_case(pattern, string);
}

/* Takes the next word that is not empty from a @list, in which any of @gaps separates them. */
static bool take_item(struct tchan_word *list, const char *gaps, struct tchan_word *item)
{
	while (!tchan_word_empty(*list) && strchr(gaps, *list->start))
		list->start++;
	item->start = list->start;
	while (!tchan_word_empty(*list) && !strchr(gaps, *list->start))
		list->start++;
	item->end = list->start;
	return !tchan_word_empty(*item);
}

/* The elements may be typed in any brackets, and with dots between them as in an address. */
static bool array_equals(struct tchan_word pattern, const struct tchan_field *array)
{
	struct tchan_word word;
	size_t index = 0;

	while (take_item(&pattern, "{}[],. ", &word)) {
		const bool negative = *word.start == '-';
		struct tchan_field element;
		u64 value;

		if (index == tchan_field_elements(array))
			return false;
		element = tchan_field_element(array, index++);
		word.start += negative;
		if (tchan_word_take_number(&word, &value) || !tchan_word_empty(word) ||
		    value != element.magnitude || element.negative != negative)
			return false;
	}
	return index == tchan_field_elements(array);
}

/* Whether all the flags that @names lists are set. A name for no bits stands for none being set. */
static bool has_flags(struct tchan_word names, const struct tchan_field *field)
{
	struct tchan_word name;
	u64 bits;

	while (take_item(&names, "|,+ ", &name))
		if (!tchan_name_value(field->unit, name, &bits) ||
		    (bits ? (field->magnitude & bits) != bits : field->magnitude))
			return false;
	return true;
}

static bool text_equals(struct tchan_word text, const struct tchan_field *field)
{
	struct tchan_word name;

	switch (field->kind) {
	case TCHAN_VALUE_ARRAY:
		return array_equals(text, field);
	case TCHAN_VALUE_FLAGS:
		return has_flags(text, field);
	case TCHAN_VALUE_ENUM:
		name = tchan_enum_name(field->unit, tchan_field_bits(field));
		return !tchan_word_empty(name) && string_equals(text, name);
	default:
		return string_equals(text, field->string);
	}
}

/* An enumerator may well be called EIO. */
static bool is_textual(const struct tchan_operand_number *operand, enum tchan_value_kind kind)
{
	if (kind == TCHAN_VALUE_ENUM || kind == TCHAN_VALUE_FLAGS)
		return operand->cause || operand->unit != TCHAN_UNIT_NONE;
	return kind == TCHAN_VALUE_STRING || kind == TCHAN_VALUE_ARRAY;
}

static bool fits(const struct tchan_operand_number *operand, enum tchan_value_kind kind,
		 bool is_member)
{
	static const unsigned int kinds_of_unit[] = {
		[TCHAN_UNIT_NONE] = ~0U,
		[TCHAN_UNIT_MULTIPLE] = KIND(COUNT) | KIND(BYTES) | KIND(BYTES_OF) | KIND(HEX),
		[TCHAN_UNIT_BYTES] = KIND(BYTES) | KIND(BYTES_OF),
		[TCHAN_UNIT_TIME] = KIND(DURATION),
		[TCHAN_UNIT_PERCENT] = KIND(PERCENT) | KIND(BYTES_OF) | KIND(RATIO),
		[TCHAN_UNIT_ERRNO] = KIND(ERRNO),
	};

	if (operand->cause)
		return false;
	/* A tracepoint does not say which of its numbers are sizes or errors. */
	if (is_member && (operand->unit == TCHAN_UNIT_BYTES || operand->unit == TCHAN_UNIT_ERRNO))
		return true;
	return kinds_of_unit[operand->unit] & 1U << kind;
}

/* Returns LESS, EQUAL or MORE, or 0 for a share of nothing. */
static unsigned int compare(const struct tchan_field *field,
			    const struct tchan_operand_number *operand)
{
	const bool share = operand->unit == TCHAN_UNIT_PERCENT &&
			   field->kind != TCHAN_VALUE_PERCENT;
	const struct tchan_number number = {
		.negative = field->negative,
		.numerator = (__uint128_t)field->magnitude * (share ? 100 : 1),
		.denominator = share || field->kind == TCHAN_VALUE_RATIO ? field->total : 1,
	};
	int order;

	if (!number.denominator)
		return 0;
	order = tchan_number_compare(&number, &operand->number);
	return order < 0 ? LESS : order > 0 ? MORE : EQUAL;
}

static struct tchan_finding test_field(const struct tchan_condition *condition,
				       const struct tchan_field *field, bool is_member)
{
	static const char *const contents[] = {
		[TCHAN_VALUE_COUNT] = "a count",
		[TCHAN_VALUE_BYTES] = "a size",
		[TCHAN_VALUE_BYTES_OF] = "a size",
		[TCHAN_VALUE_PERCENT] = "a percentage",
		[TCHAN_VALUE_DURATION] = "a duration",
		[TCHAN_VALUE_RATIO] = "a ratio",
		[TCHAN_VALUE_STRING] = "text",
		[TCHAN_VALUE_HEX] = "a hex number",
		[TCHAN_VALUE_ERRNO] = "an errno",
		[TCHAN_VALUE_ENUM] = "an enum",
		[TCHAN_VALUE_FLAGS] = "a set of flags",
		[TCHAN_VALUE_ARRAY] = "an array",
	};
	const struct tchan_operand_number *operand = field->kind == TCHAN_VALUE_DURATION ?
						     &condition->duration : &condition->quantity;
	const bool textual = is_textual(operand, field->kind);
	struct tchan_finding finding = { .found = true };

	if (field->kind == TCHAN_VALUE_UNKNOWN)
		return finding;
	if (textual ? is_ordering(condition) : !fits(operand, field->kind, is_member)) {
		finding.misfit = contents[field->kind];
		finding.settled = true;
	} else if (textual) {
		finding.holds = condition->outcomes &
				(text_equals(condition->text, field) ? EQUAL : LESS);
	} else {
		finding.holds = condition->outcomes & compare(field, operand);
	}
	return finding;
}

static bool asks_for_name(struct tchan_word name, const struct tchan_event *event)
{
	if (tchan_word_is(name, "action"))
		return tchan_event_is(event, TCHAN_SITE_DECISION);
	/* Some tracepoints have a member that is called "name". */
	if (tchan_word_is(name, "event"))
		return tchan_event_is(event, TCHAN_SITE_TRACEPOINT);
	return tchan_word_is(name, "name") && event->site->def->type > TCHAN_SITE_CHECK;
}

static struct tchan_word word_of(const char *string)
{
	return (struct tchan_word){ string, string + strlen(string) };
}

/* A file is meant by any tail of its path. Returns that tail, or all of @path if none is meant. */
static struct tchan_word tail_meant(struct tchan_word pattern, const char *path)
{
	for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/'))
		if (string_equals(pattern, word_of(slash + 1)))
			return word_of(slash + 1);
	return word_of(path);
}

/* Gives @field what the record's site has under the condition's name, if that is known. */
static bool find_in_site(const struct tchan_condition *condition, const struct tchan_event *event,
			 struct tchan_field *field)
{
	const struct tchan_site_info *site = event->site;
	const struct tchan_word name = condition->name;

	if (asks_for_name(name, event)) {
		field->string = tchan_site_name(site);
	} else if (tchan_word_is(name, "function") && tchan_known_place(site->function)) {
		field->string = word_of(site->function);
	} else if (tchan_word_is(name, "file") && tchan_known_place(site->file)) {
		field->string = tail_meant(condition->text, site->file);
	} else if (tchan_word_is(name, "module") && tchan_known_place(site->module)) {
		/* As for modprobe, a '-' and a '_' are the same. */
		field->string = word_of(site->module);
		if (same_name(condition->text, field->string))
			field->string = condition->text;
	} else if (tchan_word_is(name, "line") && site->def->line) {
		field->kind = TCHAN_VALUE_COUNT;
		field->magnitude = site->def->line;
	} else {
		return false;
	}
	return true;
}

struct tchan_finding tchan_condition_test(const struct tchan_condition *condition,
					  const struct tchan_event *event)
{
	struct tchan_finding finding = {};
	struct tchan_field field;

	tchan_for_each_field(&field, event)
		if (same_name(field.name, condition->name))
			return test_field(condition, &field,
					  tchan_event_is(event, TCHAN_SITE_TRACEPOINT));
	field = (struct tchan_field){ .kind = TCHAN_VALUE_STRING, .string = word_of(event->comm) };
	if (tchan_word_is(condition->name, "comm"))
		return test_field(condition, &field, false);
	if (find_in_site(condition, event, &field))
		finding = test_field(condition, &field, false);
	finding.settled = true;
	return finding;
}
