// SPDX-License-Identifier: GPL-2.0
#include "lib/text/errname.h"
#include "lib/text/quantity.h"
#include "fields.h"
#include "names.h"

static const char reason_name[] = "reason";

static const struct {
	const char *letter;
	bool is_signed;
	bool has_total;
} kinds[] = {
	[TCHAN_VALUE_COUNT]	= { TCHAN_FIELD_COUNT, .is_signed = true },
	[TCHAN_VALUE_BYTES]	= { TCHAN_FIELD_BYTES, .is_signed = false },
	[TCHAN_VALUE_BYTES_OF]	= { TCHAN_FIELD_BYTES_OF, .has_total = true },
	[TCHAN_VALUE_PERCENT]	= { TCHAN_FIELD_PERCENT, .is_signed = true },
	[TCHAN_VALUE_DURATION]	= { TCHAN_FIELD_DURATION, .is_signed = true },
	[TCHAN_VALUE_RATIO]	= { TCHAN_FIELD_RATIO, .is_signed = true, .has_total = true },
	[TCHAN_VALUE_STRING]	= { TCHAN_FIELD_STRING, .is_signed = false },
	[TCHAN_VALUE_HEX]	= { TCHAN_FIELD_HEX, .is_signed = false },
	[TCHAN_VALUE_ERRNO]	= { TCHAN_FIELD_ERRNO, .is_signed = true },
	[TCHAN_VALUE_ENUM]	= { TCHAN_FIELD_ENUM, .is_signed = true },
	[TCHAN_VALUE_FLAGS]	= { TCHAN_FIELD_FLAGS, .is_signed = false },
};

const char *tchan_site_type_name(unsigned int type)
{
	static const char *const names[] = {
		[TCHAN_SITE_LOG] = "log",
		[TCHAN_SITE_CHECK] = "check",
		[TCHAN_SITE_DECISION] = "decision",
		[TCHAN_SITE_EVENT] = "event",
		[TCHAN_SITE_BEGIN] = "begin",
		[TCHAN_SITE_END] = "end",
		[TCHAN_SITE_TIMER] = "timer",
		[TCHAN_SITE_COUNTER] = "counter",
		[TCHAN_SITE_HEXDUMP] = "hexdump",
		[TCHAN_SITE_TRACEPOINT] = "event",
	};

	return type < ARRAY_SIZE(names) ? names[type] : NULL;
}

static struct tchan_word word_until(const char *start, const char *stops)
{
	return (struct tchan_word){ start, start + strcspn(start, stops) };
}

struct tchan_word tchan_site_name(const struct tchan_site_info *site)
{
	return word_until(site->text, site->def->type <= TCHAN_SITE_CHECK ? "" : TCHAN_FIELD_START);
}

static struct tchan_fields fields_from(const struct tchan_event *event, unsigned int first,
				       const char *descriptors, bool is_unsigned)
{
	return (struct tchan_fields){
		.descriptor = descriptors,
		.arg = &event->args[first],
		.args_left = event->nr_args - first,
		.is_unsigned = is_unsigned,
	};
}

struct tchan_fields tchan_fields_of(const struct tchan_event *event)
{
	struct tchan_fields fields;

	switch (event->site ? event->site->def->type : TCHAN_SITE_LOG) {
	case TCHAN_SITE_DECISION:
	case TCHAN_SITE_EVENT:
		return fields_from(event, 0, tchan_site_name(event->site).end, false);
	case TCHAN_SITE_BEGIN:
		return fields_from(event, 1, tchan_site_name(event->site).end, false);
	case TCHAN_SITE_END:
		return fields_from(event, 1, TCHAN_FIELD_START TCHAN_FIELD_DURATION "duration",
				   true);
	case TCHAN_SITE_TIMER:
		return fields_from(event, 0, TCHAN_FIELD_START TCHAN_FIELD_DURATION "total"
				   TCHAN_FIELD_START TCHAN_FIELD_COUNT "count"
				   TCHAN_FIELD_START TCHAN_FIELD_DURATION "max", true);
	case TCHAN_SITE_COUNTER:
		return fields_from(event, 0, TCHAN_FIELD_START TCHAN_FIELD_COUNT "value", false);
	case TCHAN_SITE_HEXDUMP:
		return fields_from(event, 0, TCHAN_FIELD_START TCHAN_FIELD_BYTES "length", true);
	case TCHAN_SITE_TRACEPOINT:
		fields = fields_from(event, TCHAN_TRACEPOINT_ENTRY, event->site->text, false);
		fields.are_members = true;
		return fields;
	default:
		return fields_from(event, 0, "", false);
	}
}

static enum tchan_value_kind kind_of(char letter)
{
	unsigned int kind;

	for (kind = TCHAN_VALUE_COUNT; kind < ARRAY_SIZE(kinds); kind++) {
		if (letter == *kinds[kind].letter)
			return kind;
	}
	return TCHAN_VALUE_UNKNOWN;
}

/* Takes the arguments of a @kind. Unless they fit it, @field stays unknown. */
static void take_value(struct tchan_fields *fields, enum tchan_value_kind kind,
		       struct tchan_field *field)
{
	const unsigned int count = 1 + kinds[kind].has_total;
	const struct tchan_arg *arg = fields->arg;

	/* After an unknown kind, there is no telling which arguments are whose. */
	if (kind == TCHAN_VALUE_UNKNOWN || count > fields->args_left) {
		fields->args_left = 0;
		return;
	}
	fields->arg += count;
	fields->args_left -= count;

	if (kind == TCHAN_VALUE_STRING && arg->bytes) {
		field->string.start = (const char *)arg->bytes;
		field->string.end = field->string.start + tchan_blob_length(arg);
		field->cut = arg->value & TCHAN_BLOB_CUT;
		field->kind = kind;
	} else if (kind != TCHAN_VALUE_STRING && !arg->bytes && !arg[count - 1].bytes) {
		field->negative = kinds[kind].is_signed && !fields->is_unsigned &&
				  (s64)arg->value < 0;
		field->magnitude = field->negative ? -arg->value : arg->value;
		field->total = kinds[kind].has_total ? arg[1].value : 0;
		field->kind = kind;
	}
}

static void set_integer(struct tchan_field *field, u64 value, bool is_signed)
{
	field->kind = TCHAN_VALUE_COUNT;
	field->negative = is_signed && (s64)value < 0;
	field->magnitude = field->negative ? -value : value;
}

void tchan_field_of_member(const struct tchan_member *member, const struct tchan_arg *entry,
			   struct tchan_field *field)
{
	struct tchan_member_value value;

	*field = (struct tchan_field){
		.name = member->name,
		.unit = { member->name.end, member->name.end },
	};
	if (!tchan_member_read(member, entry->bytes, tchan_blob_length(entry), &value))
		return;
	if (member->form == TCHAN_FORM_NUMBER) {
		set_integer(field, value.number, member->is_signed);
		if (member->kind == *TCHAN_MEMBER_POINTER)
			field->kind = TCHAN_VALUE_HEX;
		return;
	}
	field->kind = member->form == TCHAN_FORM_TEXT ? TCHAN_VALUE_STRING : TCHAN_VALUE_ARRAY;
	field->string.start = (const char *)value.bytes;
	field->string.end = field->string.start + value.length;
	field->cut = value.cut;
	if (!(value.length % member->element_size)) {
		field->element_size = member->element_size;
		field->is_signed = member->is_signed;
	} else {
		field->element_size = 1;
	}
}

struct tchan_field tchan_field_element(const struct tchan_field *array, size_t index)
{
	const u8 *bytes = (const u8 *)array->string.start + index * array->element_size;
	struct tchan_field element = { .name = array->name, .unit = array->unit };

	set_integer(&element, tchan_load_integer(bytes, array->element_size, array->is_signed),
		    array->is_signed);
	return element;
}

static bool next_member(struct tchan_fields *fields, struct tchan_field *field)
{
	struct tchan_member member;

	if (!tchan_member_next(&fields->descriptor, &member))
		return false;
	tchan_field_of_member(&member, fields->arg, field);
	return true;
}

bool tchan_fields_next(struct tchan_fields *fields, struct tchan_field *field)
{
	struct tchan_word rest;
	char letter = 0;

	if (fields->are_members)
		return next_member(fields, field);
	if (!*fields->descriptor)
		return false;
	rest = word_until(fields->descriptor + 1, TCHAN_FIELD_START);
	fields->descriptor = rest.end;
	if (!tchan_word_empty(rest))
		letter = *rest.start++;

	*field = (struct tchan_field){ .name = rest, .unit = { rest.end, rest.end } };
	if (letter == *TCHAN_FIELD_REASON) {
		field->kind = TCHAN_VALUE_STRING;
		field->name = word_until(reason_name, "");
		field->string = rest;
		return true;
	}
	if (letter == *TCHAN_FIELD_COUNT || letter == *TCHAN_FIELD_ENUM ||
	    letter == *TCHAN_FIELD_FLAGS) {
		field->name = word_until(rest.start, TCHAN_FIELD_START TCHAN_FIELD_UNIT);
		if (field->name.end < rest.end)
			field->unit.start = field->name.end + 1;
	}
	take_value(fields, kind_of(letter), field);
	return true;
}

int tchan_event_reason(const struct tchan_event *event, struct tchan_field *reason)
{
	int index = 0;

	if (!tchan_event_is(event, TCHAN_SITE_DECISION))
		return -1;
	tchan_for_each_field(reason, event) {
		if (reason->kind == TCHAN_VALUE_STRING && tchan_word_is(reason->name, reason_name))
			return index;
		index++;
	}
	return -1;
}

static void add_bytes_of(const struct tchan_field *field, struct tchan_text *text)
{
	tchan_text_bytes(text, field->magnitude);
	tchan_text_string(text, " (");
	if (field->total)
		tchan_text_share(text, field->magnitude, field->total);
	else
		tchan_text_string(text, "of 0 B");
	tchan_text_char(text, ')');
}

static void add_number(const struct tchan_field *field, const char *after, struct tchan_text *text)
{
	tchan_text_number(text, field->magnitude, 0, ' ');
	tchan_text_string(text, after);
}

static void add_array(const struct tchan_field *array, struct tchan_text *text)
{
	size_t i;

	tchan_text_char(text, '{');
	for (i = 0; i < tchan_field_elements(array); i++) {
		const struct tchan_field element = tchan_field_element(array, i);

		if (i)
			tchan_text_char(text, ',');
		if (element.negative)
			tchan_text_char(text, '-');
		add_number(&element, "", text);
	}
	tchan_text_char(text, '}');
	text->cut |= array->cut;
}

static void add_enum(const struct tchan_field *field, struct tchan_text *text)
{
	const struct tchan_word name = tchan_enum_name(field->unit, tchan_field_bits(field));

	if (!tchan_word_empty(name)) {
		tchan_text_word(text, name);
		return;
	}
	tchan_text_string(text, field->negative ? "-" : "");
	add_number(field, "", text);
}

void tchan_field_text(const struct tchan_field *field, struct tchan_text *text)
{
	const char *name;

	if (field->negative && field->kind != TCHAN_VALUE_ENUM)
		tchan_text_char(text, '-');
	switch (field->kind) {
	case TCHAN_VALUE_UNKNOWN:
		tchan_text_string(text, "(?)");
		break;
	case TCHAN_VALUE_COUNT:
		add_number(field, tchan_word_empty(field->unit) ? "" : " ", text);
		tchan_text_word(text, field->unit);
		break;
	case TCHAN_VALUE_BYTES:
		tchan_text_bytes(text, field->magnitude);
		break;
	case TCHAN_VALUE_BYTES_OF:
		add_bytes_of(field, text);
		break;
	case TCHAN_VALUE_PERCENT:
		add_number(field, "%", text);
		break;
	case TCHAN_VALUE_DURATION:
		tchan_text_duration(text, field->magnitude);
		break;
	case TCHAN_VALUE_RATIO:
		if (field->total)
			tchan_text_ratio(text, field->magnitude, field->total);
		else
			add_number(field, "/0", text);
		break;
	case TCHAN_VALUE_STRING:
		tchan_text_word(text, field->string);
		text->cut |= field->cut;
		break;
	case TCHAN_VALUE_HEX:
		tchan_text_hex(text, field->magnitude);
		break;
	case TCHAN_VALUE_ERRNO:
		name = field->negative ? tchan_errno_name(field->magnitude) : NULL;
		if (name)
			tchan_text_string(text, name);
		else
			add_number(field, "", text);
		break;
	case TCHAN_VALUE_ENUM:
		add_enum(field, text);
		break;
	case TCHAN_VALUE_FLAGS:
		tchan_text_flags(text, field->unit, field->magnitude);
		break;
	case TCHAN_VALUE_ARRAY:
		add_array(field, text);
		break;
	}
}
