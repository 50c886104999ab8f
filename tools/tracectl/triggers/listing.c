// SPDX-License-Identifier: GPL-2.0
/* The table of "tracectl trigger list". */
#include "lib/text/setting.h"
#include "util/human.h"
#include "util/table.h"
#include "listing.h"

enum {
	ID, CHANNEL, GROUPS, LEVEL, MATCH, WHERE, ACTION, AFTER, FIRED, MISSED, STATE, RESTING,
	UNMET, FROM, NR_COLUMNS
};

static const struct listing listing = {
	.columns = (const struct column[]){
		[ID] = { .title = "ID", .key = "id", .numeric = true },
		[CHANNEL] = { .title = "CHANNEL", .key = "channel" },
		[GROUPS] = { .title = "GROUPS", .key = "groups", .optional = true },
		[LEVEL] = { .title = "LEVEL", .key = "level", .optional = true },
		[MATCH] = { .title = "MATCH", .key = "match", .optional = true },
		[WHERE] = { .title = "WHERE", .key = "where", .optional = true },
		[ACTION] = { .title = "DO", .key = "action" },
		[AFTER] = { .title = "AFTER", .key = "after_ns", .numeric = true,
			    .optional = true },
		[FIRED] = { .title = "FIRED", .key = "fired", .numeric = true },
		[MISSED] = { .title = "MISSED", .key = "missed", .numeric = true,
			     .optional = true },
		[STATE] = { .title = "STATE", .key = "state" },
		[RESTING] = { .key = "resting_ns" },
		[UNMET] = { .key = "unmet" },
		[FROM] = { .title = "FROM", .key = "file", .optional = true },
	},
	.nr_columns = NR_COLUMNS,
};

static void set_conditions(struct table *table, const struct trigger *trigger)
{
	char room[TCHAN_MAX_CONDITIONS * (TCHAN_TRIGGER_TEXT_MAX + 2)];
	struct tchan_text text = TCHAN_TEXT(room);

	jsonl_begin_value();
	jsonl_open_array(NULL);
	for (size_t i = 0; i < trigger->nr_conditions; i++) {
		jsonl_string(NULL, trigger->where[i]);
		tchan_text_string(&text, i ? ", " : "");
		tchan_text_string(&text, trigger->where[i]);
	}
	jsonl_close_array();
	table_set_json(table, WHERE, jsonl_take_value());
	table_set_text(table, WHERE, "%.*s", (int)text.length, room);
}

static void set_state(struct table *table, const struct trigger *trigger)
{
	if (trigger->resting_ns) {
		table_set_string(table, STATE, "resting");
		table_set_text(table, STATE, "resting for %s",
			       human_duration(trigger->resting_ns).text);
	} else if (trigger->unmet) {
		table_set_string(table, STATE, "waiting");
		table_set_text(table, STATE, "waiting for a site with %s", trigger->unmet);
	} else {
		table_set_string(table, STATE, trigger->waiting ? "waiting" : "armed");
	}
	table_set_duration(table, RESTING, trigger->resting_ns);
	table_set_optional(table, UNMET, trigger->unmet);
}

static void add_row(struct table *table, const struct trigger *trigger)
{
	table_set_number(table, ID, trigger->id);
	table_set_string(table, CHANNEL, trigger->pattern);
	table_set_optional(table, GROUPS, trigger->groups);
	table_set_optional(table, LEVEL, trigger->level ? tchan_level_name(trigger->level) : NULL);
	table_set_optional(table, MATCH, trigger->match);
	set_conditions(table, trigger);
	table_set_string(table, ACTION, tchan_action_names[trigger->action]);
	table_set_duration(table, AFTER, trigger->after_ns);
	if (!trigger->after_ns)
		table_set_text(table, AFTER, "%s", "");
	table_set_number(table, FIRED, trigger->fired);
	table_set_number(table, MISSED, trigger->missed);
	if (!trigger->missed)
		table_set_text(table, MISSED, "%s", "");
	set_state(table, trigger);
	table_set_optional(table, FROM, trigger->path);
	table_end_row(table, "trigger");
}

void listing_of_triggers(u32 id, bool json)
{
	struct triggers triggers = triggers_of_kernel();
	struct table *table = table_new(&listing, json);

	for (size_t i = 0; i < triggers.count; i++)
		if (!id || triggers.items[i].id == id)
			add_row(table, &triggers.items[i]);
	table_finish(table);
	triggers_free(&triggers);
}
