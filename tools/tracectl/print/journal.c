// SPDX-License-Identifier: GPL-2.0
/* The sink that writes each event to systemd's journal. */
#include <endian.h>
#include <stdio.h>
#include <syslog.h>
#include <unistd.h>

#include "lib/text/setting.h"
#include "tracepoints/tracepoints.h"
#include "util/output.h"
#include "journal.h"
#include "journal_socket.h"
#include "typed_json.h"

#define FIELD_PREFIX	"TRACECHAN_FIELD_"
/* The journal drops a field with a longer name. */
#define NAME_MAX_LENGTH	64

/* @entry is in the journal's native protocol, and its last value starts at @value. */
struct journal {
	struct sink sink;
	int socket;
	struct position *position;
	struct buffer entry;
	size_t value;
	char scratch[TCHAN_MESSAGE_MAX];
};

/*
 * Between begin_field() and end_field(), all output goes into the field's value. That follows
 * its length, so nothing in it can be taken for another field.
 */
static void begin_field(struct journal *journal, const char *name)
{
	output_divert(&journal->entry);
	output_write(name, strlen(name));
	output_write("\n", 1);
	output_write(&(u64){ 0 }, sizeof(u64));
	journal->value = journal->entry.length;
}

static void end_field(struct journal *journal)
{
	const u64 length = htole64(journal->entry.length - journal->value);

	memcpy(journal->entry.data + journal->value - sizeof(length), &length, sizeof(length));
	output_write("\n", 1);
	output_divert(NULL);
}

static void add_string(struct journal *journal, const char *name, const char *value)
{
	begin_field(journal, name);
	output_escaped(value);
	end_field(journal);
}

static void add_word(struct journal *journal, const char *name, struct tchan_word word)
{
	char *value = need(strndup(word.start, tchan_word_length(word)));

	add_string(journal, name, value);
	free(value);
}

static void add_number(struct journal *journal, const char *name, u64 value)
{
	begin_field(journal, name);
	output_printf("%llu", value);
	end_field(journal);
}

static void add_message(struct journal *journal, const struct tchan_event *event)
{
	struct tchan_text text = { .size = TCHAN_LINE_MAX };

	begin_field(journal, "MESSAGE");
	text.data = output_reserve(text.size);
	if (event->channel) {
		tchan_text_escaped_string(&text, event->channel->name);
		tchan_text_string(&text, ": ");
	}
	event_escaped_message(event, journal->scratch, &text);
	output_commit(text.length);
	end_field(journal);
}

/* The value is exact, as it is in JSON, so that a match or a forwarder's rule can use it. */
static void add_value(struct journal *journal, const struct tchan_field *field)
{
	struct field_number room;
	struct tchan_word value = field_exact(field, &room);
	struct tchan_text array = TCHAN_TEXT(journal->scratch);
	char name[NAME_MAX_LENGTH + 1];

	if (field->kind == TCHAN_VALUE_ARRAY) {
		tchan_field_text(field, &array);
		value = (struct tchan_word){ array.data, array.data + array.length };
	}
	if (!value.start)
		return;
	snprintf(name, sizeof(name), FIELD_PREFIX "%.*s", (int)tchan_word_length(field->name),
		 field->name.start);
	for (char *at = name; *at; at++)
		*at = isalnum((unsigned char)*at) ? toupper(*at) : '_';
	add_word(journal, name, value);
}

static void add_site(struct journal *journal, const struct tchan_event *event)
{
	const struct tchan_site_info *site = event->site;
	struct tchan_field field;

	if (tchan_known_place(site->file))
		add_string(journal, "CODE_FILE", site->file);
	if (site->def->line)
		add_number(journal, "CODE_LINE", site->def->line);
	if (tchan_known_place(site->function))
		add_string(journal, "CODE_FUNC", site->function);
	add_string(journal, "TRACECHAN_MODULE", site->module);
	if (site->def->type > TCHAN_SITE_CHECK)
		add_word(journal, "TRACECHAN_NAME", tchan_site_name(site));
	tchan_for_each_field(&field, event)
		add_value(journal, &field);
}

static void add_details(struct journal *journal, const struct tchan_event *event)
{
	if (event->dump) {
		begin_field(journal, "TRACECHAN_DATA");
		for (size_t i = 0; i < tchan_blob_length(event->dump); i++)
			output_printf("%02x", event->dump->bytes[i]);
		end_field(journal);
	}
	if (!event->stack)
		return;
	begin_field(journal, "TRACECHAN_STACK");
	for (unsigned int i = 0; i < event->stack->nr_frames; i++) {
		output_printf("%s", i ? " < " : "");
		output_escaped(tchan_frame_symbol(event->stack->frames[i]));
	}
	output_printf("%s", event->stack->nr_frames ? "" : "(lost)");
	end_field(journal);
}

static void add_record(struct journal *journal, const struct tchan_event *event)
{
	add_number(journal, "TRACECHAN_PID", event->pid);
	if (event->process != TCHAN_NO_PROCESS)
		add_number(journal, "TRACECHAN_PROCESS", event->process);
	add_string(journal, "TRACECHAN_COMM", event->comm);
	add_string(journal, "TRACECHAN_CONTEXT", tchan_context_name(event->context));
	add_string(journal, "TRACECHAN_LEVEL", tchan_level_name(event->level));
	for (int bit = 0; bit < TCHAN_MAX_GROUPS; bit++)
		if (event->mask & BIT_ULL(bit) && event->channel->groups[bit])
			add_string(journal, "TRACECHAN_GROUP", event->channel->groups[bit]);
	if (tchan_site_is_real(event->site))
		add_site(journal, event);
	add_details(journal, event);
}

static void send_entry(struct journal *journal)
{
	struct mmsghdr header;

	journal_socket_send(journal->socket, &journal->entry,
			    journal->position ? position_receipt(journal->position) : &header);
	journal->entry.length = 0;
}

static void take_event(struct sink *sink, const struct tchan_event *event)
{
	struct journal *journal = (struct journal *)sink;
	const bool is_record = event->type == TCHAN_EVENT_RECORD;

	add_message(journal, event);
	add_number(journal, "PRIORITY", is_record ? MIN(event->level, LOG_DEBUG) : LOG_WARNING);
	add_string(journal, "SYSLOG_IDENTIFIER", "tracechan");
	add_string(journal, "TRACECHAN_TYPE", event_type_name(event));
	add_number(journal, "TRACECHAN_TS_NS", event->time_ns);
	if (event->channel) {
		add_string(journal, "TRACECHAN_CHANNEL", event->channel->name);
		add_number(journal, "TRACECHAN_CPU", event->cpu);
	}
	if (is_record)
		add_record(journal, event);
	else if (event->type != TCHAN_EVENT_FROZEN)
		add_number(journal, "TRACECHAN_COUNT", event->count);
	send_entry(journal);
}

static void close_journal(struct sink *sink)
{
	struct journal *journal = (struct journal *)sink;

	if (journal->position)
		journal_socket_await_empty(journal->socket);
	close(journal->socket);
	free(journal->entry.data);
	free(journal);
}

struct sink *journal_sink_new(struct position *position)
{
	struct journal *journal = need(calloc(1, sizeof(*journal)));

	journal->socket = journal_socket_open();
	journal->position = position;
	journal->sink.keeps_no_stacks = true;
	journal->sink.event = take_event;
	journal->sink.close = close_journal;
	return &journal->sink;
}
