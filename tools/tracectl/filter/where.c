// SPDX-License-Identifier: GPL-2.0
/* Parses the conditions of --where, and tests them on the fields of records. */
#include "lib/image/fields.h"
#include "util/message.h"
#include "number.h"
#include "where.h"

#define OPERATOR_CHARS	"<>=!"
#define KIND(name)	(1U << TCHAN_VALUE_##name)

enum { LESS = 1, EQUAL = 2, MORE = 4 };

/* A condition's value, read as a number. @cause says why it is not a number, or is NULL. */
struct operand {
	const char *cause;
	struct number number;
	enum unit unit;
};

/**
 * struct condition - NAME OP VALUE
 * @expression: as it was typed
 * @name: the field's name, which points into @expression
 * @outcomes: which of LESS, EQUAL and MORE the operator accepts
 * @text: the value, for a field that is a string
 * @duration: the value, for a field that is a duration, where 1m is a minute
 * @quantity: the value, for any other field
 * @found: some record had the field
 * @misfit: the kind of value in a field that could not be compared with this value, or NULL
 */
struct condition {
	const char *expression;
	struct tchan_word name;
	unsigned int outcomes;
	char *text;
	struct operand duration;
	struct operand quantity;
	bool found;
	const char *misfit;
};

static bool is_ordering(const struct condition *condition)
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

static _Noreturn void refuse(const char *expression, const char *cause)
{
	fail_usage("--where '%s': %s", expression, cause);
}

static struct operand operand_of(const char *text, enum tchan_measure measure)
{
	struct operand operand = {};

	operand.cause = number_parse(text, measure, &operand.number, &operand.unit);
	return operand;
}

void where_add(struct where *where, const char *expression)
{
	const char *cursor = strpbrk(expression, OPERATOR_CHARS);
	struct condition *condition;
	struct tchan_word value;

	if (!cursor)
		refuse(expression, "no operator; write NAME OP VALUE in quotes, as in 'used>1M'");
	where->conditions = need(reallocarray(where->conditions, where->count + 1,
					      sizeof(*condition)));
	condition = &where->conditions[where->count++];
	*condition = (struct condition){
		.expression = expression,
		.name = tchan_word_trim((struct tchan_word){ expression, cursor }),
	};
	if (tchan_word_empty(condition->name))
		refuse(expression, "no field's name before the operator");
	condition->outcomes = take_operator(&cursor);
	if (!condition->outcomes)
		refuse(expression, "unknown operator; use <, <=, >, >=, =, == or !=");
	if (!*cursor)
		refuse(expression, "no value after the operator");
	if (!strchr("\"'", *cursor) && (strstr(cursor, "&&") || strstr(cursor, "||")))
		refuse(expression, "one condition at a time; repeat --where, and all must hold");

	value = tchan_word_of(cursor);
	condition->text = need(strndup(value.start, tchan_word_length(value)));
	condition->duration = operand_of(condition->text, TCHAN_MEASURE_TIME);
	condition->quantity = operand_of(condition->text, TCHAN_MEASURE_SIZE);
	if (condition->duration.cause && condition->quantity.cause && is_ordering(condition))
		fail_usage("--where '%s': '%s' %s", expression, condition->text,
			   condition->quantity.cause);
}

static bool is_gap(char c)
{
	return tchan_is_space(c) || c == '_' || c == '-';
}

/* Takes a letter, in lower case, or a run of gaps, as one space. */
static int take_letter(struct tchan_word *word)
{
	if (!is_gap(*word->start))
		return tolower((unsigned char)*word->start++);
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

static bool string_equals(const char *pattern, struct tchan_word word)
{
	char *string = need(strndup(word.start, tchan_word_length(word)));
	/* A string may hold what looks like a glob, such as "rx[0]". */
	bool equal = !strcasecmp(pattern, string) || !fnmatch(pattern, string, FNM_CASEFOLD);

	free(string);
	return equal;
}

/* The elements may be typed in any brackets, and with dots between them as in an address. */
static bool array_equals(const char *pattern, const struct tchan_field *array)
{
	static const char gaps[] = "{}[],. ";
	size_t index = 0;

	for (pattern += strspn(pattern, gaps); *pattern; pattern += strspn(pattern, gaps)) {
		const bool negative = *pattern == '-';
		struct tchan_word word = { pattern + negative, pattern + strcspn(pattern, gaps) };
		struct tchan_field element;
		u64 value;

		if (index == tchan_field_elements(array))
			return false;
		element = tchan_field_element(array, index++);
		if (tchan_word_take_number(&word, &value) || !tchan_word_empty(word) ||
		    value != element.magnitude || element.negative != negative)
			return false;
		pattern = word.end;
	}
	return index == tchan_field_elements(array);
}

static bool fits(const struct condition *condition, const struct operand *operand,
		 enum tchan_value_kind kind, bool is_member)
{
	static const unsigned int kinds_of_unit[] = {
		[UNIT_NONE] = ~0U,
		[UNIT_MULTIPLE] = KIND(COUNT) | KIND(BYTES) | KIND(BYTES_OF) | KIND(HEX),
		[UNIT_BYTES] = KIND(BYTES) | KIND(BYTES_OF),
		[UNIT_TIME] = KIND(DURATION),
		[UNIT_PERCENT] = KIND(PERCENT) | KIND(BYTES_OF) | KIND(RATIO),
		[UNIT_ERRNO] = KIND(ERRNO),
	};

	if (kind == TCHAN_VALUE_STRING || kind == TCHAN_VALUE_ARRAY)
		return !is_ordering(condition);
	/* A tracepoint does not say which of its numbers are sizes or errors. */
	if (is_member && !operand->cause &&
	    (operand->unit == UNIT_BYTES || operand->unit == UNIT_ERRNO))
		return true;
	return !operand->cause && kinds_of_unit[operand->unit] & 1U << kind;
}

static bool field_holds(struct condition *condition, const struct tchan_field *field,
			bool is_member)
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
		[TCHAN_VALUE_ARRAY] = "an array",
	};
	const struct operand *operand = field->kind == TCHAN_VALUE_DURATION ?
					&condition->duration : &condition->quantity;
	struct number number = { field->negative, field->magnitude, 1 };
	bool share;
	int order;

	condition->found = true;
	if (field->kind == TCHAN_VALUE_UNKNOWN)
		return false;
	if (!fits(condition, operand, field->kind, is_member)) {
		condition->misfit = contents[field->kind];
		return false;
	}
	if (field->kind == TCHAN_VALUE_STRING)
		return condition->outcomes &
		       (string_equals(condition->text, field->string) ? EQUAL : LESS);
	if (field->kind == TCHAN_VALUE_ARRAY)
		return condition->outcomes & (array_equals(condition->text, field) ? EQUAL : LESS);

	share = operand->unit == UNIT_PERCENT && field->kind != TCHAN_VALUE_PERCENT;
	if (share)
		number.numerator *= 100;
	if (share || field->kind == TCHAN_VALUE_RATIO)
		number.denominator = field->total;
	if (!number.denominator)
		return false;
	order = number_compare(number, operand->number);
	return condition->outcomes & (order < 0 ? LESS : order > 0 ? MORE : EQUAL);
}

static bool asks_for_name(const struct condition *condition, const struct tchan_event *event)
{
	if (tchan_word_is(condition->name, "action"))
		return tchan_event_is(event, TCHAN_SITE_DECISION);
	/* Some tracepoints have a member that is called "name". */
	if (tchan_word_is(condition->name, "event"))
		return tchan_event_is(event, TCHAN_SITE_TRACEPOINT);
	return tchan_word_is(condition->name, "name") && event->site->def->type > TCHAN_SITE_CHECK;
}

static bool condition_holds(struct condition *condition, const struct tchan_event *event)
{
	struct tchan_field field;

	tchan_for_each_field(&field, event)
		if (same_name(field.name, condition->name))
			return field_holds(condition, &field,
					   tchan_event_is(event, TCHAN_SITE_TRACEPOINT));
	if (!asks_for_name(condition, event))
		return false;
	field = (struct tchan_field){
		.kind = TCHAN_VALUE_STRING,
		.string = tchan_site_name(event->site),
	};
	return field_holds(condition, &field, false);
}

bool where_holds(struct where *where, const struct tchan_event *event)
{
	bool all = true;

	/* Every condition has to see every record, or where_warn() would say the wrong thing. */
	for (size_t i = 0; i < where->count; i++)
		all &= condition_holds(&where->conditions[i], event);
	return all;
}

void where_warn(const struct where *where)
{
	for (size_t i = 0; i < where->count; i++) {
		const struct condition *condition = &where->conditions[i];
		const int length = (int)tchan_word_length(condition->name);

		if (!condition->found)
			note("warning: --where '%s': no selected record had a field '%.*s'",
			     condition->expression, length, condition->name.start);
		else if (condition->misfit)
			note("warning: --where '%s' makes no sense where '%.*s' is %s; %s",
			     condition->expression, length, condition->name.start,
			     condition->misfit, "those records did not match");
	}
}

void where_free(struct where *where)
{
	for (size_t i = 0; i < where->count; i++)
		free(where->conditions[i].text);
	free(where->conditions);
}
