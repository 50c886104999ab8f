// SPDX-License-Identifier: GPL-2.0
/* The words for an event, and the line around them. */
#include "lib/text/setting.h"
#include "fields.h"
#include "render.h"

#define NS_PER_SECOND	1000000000U
#define SECONDS_WIDTH	5
#define DUMP_COLUMNS	16

const char *tchan_context_name(enum tchan_context context)
{
	static const char *const names[] = {
		[TCHAN_CONTEXT_TASK] = "task",
		[TCHAN_CONTEXT_SOFTIRQ] = "softirq",
		[TCHAN_CONTEXT_HARDIRQ] = "hardirq",
		[TCHAN_CONTEXT_NMI] = "nmi",
	};

	return (size_t)context < ARRAY_SIZE(names) ? names[context] : "unknown";
}

const char *tchan_frozen_name(enum tchan_frozen frozen)
{
	static const char *const names[] = {
		[TCHAN_THAWED] = "thawed",
		[TCHAN_FROZEN_USER] = "user",
		[TCHAN_FROZEN_OOPS] = "oops",
		[TCHAN_FROZEN_PANIC] = "panic",
		[TCHAN_FROZEN_DRIVER] = "driver",
		[TCHAN_FROZEN_CHECK] = "check",
		[TCHAN_FROZEN_TRIGGER] = "trigger",
	};

	return (size_t)frozen < ARRAY_SIZE(names) ? names[frozen] : "unknown";
}

static void add_count(struct tchan_text *text, u64 count, const char *one, const char *many)
{
	tchan_text_number(text, count, 0, ' ');
	tchan_text_char(text, ' ');
	tchan_text_string(text, count == 1 ? one : many);
}

static void add_formatted(const struct tchan_event *event, struct tchan_text *text)
{
	size_t start = text->length;

	tchan_render(event->site->text, event->args, event->nr_args, text);
	if (!text->cut && text->length > start && text->data[text->length - 1] == '\n')
		text->length--;
}

static void add_field(const struct tchan_field *field, struct tchan_text *text)
{
	tchan_text_string(text, ", ");
	tchan_text_word(text, field->name);
	tchan_text_string(text, ": ");
	tchan_field_text(field, text);
}

/* A reason comes first, wherever the call had it. */
static void add_name_and_fields(const struct tchan_event *event, struct tchan_text *text)
{
	struct tchan_field field;
	const int reason = tchan_event_reason(event, &field);
	int index = 0;

	tchan_text_word(text, tchan_site_name(event->site));
	if (reason >= 0)
		add_field(&field, text);
	tchan_for_each_field(&field, event) {
		if (index++ != reason)
			add_field(&field, text);
	}
}

void tchan_text_members(struct tchan_text *text, const struct tchan_event *event)
{
	const char *separator = "";
	struct tchan_field field;

	tchan_for_each_field(&field, event) {
		tchan_text_string(text, separator);
		separator = " ";
		tchan_text_word(text, field.name);
		tchan_text_char(text, '=');
		if (text->cut && text->length == text->size)
			break;
		tchan_field_text(&field, text);
	}
}

static void add_counter(const struct tchan_event *event, struct tchan_text *text)
{
	const u64 value = event->args[TCHAN_COUNTER_VALUE].value;

	tchan_text_word(text, tchan_site_name(event->site));
	tchan_text_string(text, (s64)value < 0 ? ": -" : ": ");
	tchan_text_number(text, (s64)value < 0 ? -value : value, 0, ' ');
}

static void add_dump_title(const struct tchan_event *event, struct tchan_text *text)
{
	const u64 length = event->args[TCHAN_HEXDUMP_LENGTH].value;

	tchan_text_word(text, tchan_site_name(event->site));
	tchan_text_string(text, ", ");
	add_count(text, length, "byte", "bytes");
	text->cut |= tchan_blob_length(&event->args[TCHAN_HEXDUMP_DATA]) < length;
}

static void site_message(const struct tchan_event *event, struct tchan_text *text)
{
	switch (event->site->def->type) {
	case TCHAN_SITE_CHECK:
		tchan_text_string(text, "check failed: ");
		fallthrough;
	case TCHAN_SITE_LOG:
		add_formatted(event, text);
		break;
	case TCHAN_SITE_BEGIN:
	case TCHAN_SITE_END:
		tchan_text_string(text, tchan_site_type_name(event->site->def->type));
		tchan_text_char(text, ' ');
		fallthrough;
	case TCHAN_SITE_DECISION:
	case TCHAN_SITE_EVENT:
	case TCHAN_SITE_TIMER:
		add_name_and_fields(event, text);
		break;
	case TCHAN_SITE_COUNTER:
		add_counter(event, text);
		break;
	case TCHAN_SITE_HEXDUMP:
		add_dump_title(event, text);
		break;
	case TCHAN_SITE_TRACEPOINT:
		tchan_text_word(text, tchan_site_name(event->site));
		tchan_text_string(text, ": ");
		tchan_text_members(text, event);
		break;
	default:
		tchan_text_string(text, "(record of a type that needs a newer reader)");
	}
}

static void record_message(const struct tchan_event *event, struct tchan_text *text)
{
	if (event->dictionary_full)
		tchan_text_string(text, "(record lost: the dictionary of call sites was full)");
	else if (!event->site)
		tchan_text_string(text, "(record from an unknown call site)");
	else
		site_message(event, text);

	if (event->has_about) {
		tchan_text_string(text, " (task ");
		tchan_text_string(text, event->about_comm);
		tchan_text_char(text, '-');
		tchan_text_number(text, event->about_pid, 0, ' ');
		tchan_text_char(text, ')');
	}
}

static void frozen_message(const struct tchan_event *event, struct tchan_text *text)
{
	if (event->count == TCHAN_THAWED) {
		tchan_text_string(text, "recorder thawed");
		return;
	}
	tchan_text_string(text, "recorder frozen (");
	tchan_text_string(text, tchan_frozen_name(event->count));
	tchan_text_char(text, ')');
}

static void damage_message(const struct tchan_event *event, struct tchan_text *text)
{
	if (event->damage == TCHAN_DAMAGE_PAGES) {
		add_count(text, event->count, "page", "pages");
		tchan_text_string(text, " of the history lost: not in the vmcore");
		return;
	}
	if (event->damage == TCHAN_DAMAGE_BLOCKS)
		add_count(text, event->count, "damaged block", "damaged blocks");
	else if (event->damage == TCHAN_DAMAGE_ENTRIES)
		add_count(text, event->count, "damaged definition", "damaged definitions");
	else
		add_count(text, event->count, "damaged byte", "damaged bytes");
	tchan_text_string(text, " skipped");
}

void tchan_event_message(const struct tchan_event *event, struct tchan_text *text)
{
	switch (event->type) {
	case TCHAN_EVENT_RECORD:
		record_message(event, text);
		break;
	case TCHAN_EVENT_LOST:
		add_count(text, event->count, "record", "records");
		tchan_text_string(text, event->loss == TCHAN_LOSS_REFUSED ? " lost (refused)" :
									    " lost (overwritten)");
		break;
	case TCHAN_EVENT_FROZEN:
		frozen_message(event, text);
		break;
	case TCHAN_EVENT_EVICTED:
		add_count(text, event->count, "record", "records");
		tchan_text_string(text, " lost (evicted with channels that had no driver)");
		break;
	case TCHAN_EVENT_DAMAGE:
		damage_message(event, text);
		break;
	}
}

void tchan_event_escaped_message(const struct tchan_event *event, char *scratch,
				 struct tchan_text *text)
{
	struct tchan_text message = {
		.data = text->data + text->length,
		.size = tchan_min(text->size - text->length, TCHAN_MESSAGE_MAX),
	};

	/* Most messages need no escape, and can stay where they are rendered. */
	tchan_event_message(event, &message);
	if (tchan_plain_length(message.data, message.length) == message.length)
		text->length += message.length;
	else
		tchan_text_escaped(text, memcpy(scratch, message.data, message.length),
				   message.length);
	if (message.cut)
		tchan_text_string(text, TCHAN_CUT_MARK);
}

/* The digits go into a template that holds the padding, as this is done for every record. */
void tchan_text_time(struct tchan_text *text, u64 time_ns)
{
	char buffer[2 * TCHAN_SHORT_TEXT] = "            .000000000] ";
	char *point = buffer + 12, *end = point + strlen(".000000000] ");
	size_t digits = point - tchan_digits(point, time_ns / NS_PER_SECOND, 'u');
	char *start = point - tchan_max(digits, SECONDS_WIDTH) - 1;

	tchan_digits(end - 2, time_ns % NS_PER_SECOND, 'u');
	*start = '[';
	tchan_text_add_short(text, start, end - start);
}

static void add_record_origin(const struct tchan_event *event, struct tchan_text *text)
{
	tchan_text_escaped_string(text, event->comm);
	tchan_text_char(text, '-');
	tchan_text_number(text, event->pid, 0, ' ');
	tchan_text_char(text, ' ');
	if (event->context != TCHAN_CONTEXT_TASK) {
		tchan_text_char(text, '[');
		tchan_text_string(text, tchan_context_name(event->context));
		tchan_text_string(text, "] ");
	}
	tchan_text_escaped_string(text, event->channel->name);
	tchan_text_char(text, ' ');
	tchan_text_string(text, tchan_level_name(event->level));
	if (event->mask) {
		tchan_text_char(text, ' ');
		tchan_mask_names(event->mask, event->channel->groups, text);
	}
}

void tchan_text_stack(struct tchan_text *text, const struct tchan_stack_info *stack)
{
	unsigned int i;

	if (stack->table_full)
		tchan_text_string(text, "    (stack lost: the table of stacks was full)\n");
	else if (!stack->nr_frames)
		tchan_text_string(text, "    (stack lost: its definition is missing)\n");
	for (i = 0; i < stack->nr_frames; i++) {
		const char *symbol = tchan_frame_symbol(stack->frames[i]);
		size_t length = strnlen(symbol, TCHAN_SYMBOL_MAX);

		tchan_text_string(text, "    at ");
		tchan_text_escaped(text, symbol, length);
		tchan_text_string(text, symbol[length] ? TCHAN_CUT_MARK "\n" : "\n");
	}
}

static void add_dump_row(const u8 *bytes, size_t offset, size_t count, struct tchan_text *text)
{
	char start[] = "    0000:";
	size_t i;

	tchan_digits(strchr(start, ':'), offset, 'x');
	tchan_text_string(text, start);
	for (i = 0; i < count; i++) {
		char cell[] = { ' ', '0', '0' };

		tchan_digits(cell + sizeof(cell), bytes[i], 'x');
		tchan_text_add(text, cell, sizeof(cell));
	}
	tchan_text_fill(text, ' ', 3 * (DUMP_COLUMNS - count) + 2);
	for (i = 0; i < count; i++)
		tchan_text_char(text, bytes[i] >= ' ' && bytes[i] <= '~' ? bytes[i] : '.');
	tchan_text_char(text, '\n');
}

void tchan_text_dump(struct tchan_text *text, const struct tchan_arg *blob)
{
	const size_t length = tchan_blob_length(blob);
	size_t at;

	for (at = 0; at < length; at += DUMP_COLUMNS)
		add_dump_row(blob->bytes + at, at, tchan_min(length - at, DUMP_COLUMNS), text);
}

void tchan_event_origin(const struct tchan_event *event, struct tchan_text *text)
{
	if (event->channel) {
		tchan_text_number(text, event->cpu, 3, '0');
		tchan_text_char(text, ' ');
		if (event->type == TCHAN_EVENT_RECORD)
			add_record_origin(event, text);
		else
			tchan_text_escaped_string(text, event->channel->name);
	} else {
		tchan_text_string(text, "--- tracechan");
	}
	tchan_text_string(text, ": ");
}

void tchan_event_line(const struct tchan_event *event, char *scratch, struct tchan_text *text)
{
	tchan_text_time(text, event->time_ns);
	tchan_event_origin(event, text);
	tchan_event_escaped_message(event, scratch, text);
	tchan_text_char(text, '\n');
	if (event->dump)
		tchan_text_dump(text, event->dump);
	if (event->stack)
		tchan_text_stack(text, event->stack);
}
