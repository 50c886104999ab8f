// SPDX-License-Identifier: GPL-2.0
/* tracectl list */
#include <stdio.h>
#include <unistd.h>

#include "kernel/channels.h"
#include "kernel/recorder.h"
#include "lib/text/setting.h"
#include "util/jsonl.h"
#include "util/output.h"
#include "util/table.h"
#include "commands.h"
#include "options.h"

enum { OPTION_JSON = 0x100 };

/* Per CPU, for a driver that asks for no size. */
#define DEFAULT_CHANNEL_SIZE	(64ULL << 10)

struct list {
	struct words patterns;
	bool json;
};

static const struct column columns[] = {
	{ .title = "CHANNEL" },
	{ .title = "MASK" },
	{ .title = "LEVEL" },
	{ .title = "SIZE", .numeric = true },
	{ .title = "WRITTEN", .numeric = true },
	{ .title = "OVERWRITTEN", .numeric = true },
	{ .title = "REFUSED", .numeric = true },
	{ .title = "DRIVER" },
	{ .title = "MEMORY", .optional = true },
	{ .title = "STACK", .optional = true },
	{ .title = "ECHO", .optional = true },
	{ .title = "ON-CHECK", .optional = true },
	{ .title = "GROUPS" },
};

/* Each is blank while it does nothing. */
static void add_extras(struct table *table, const struct channel *channel)
{
	char room[TCHAN_MAX_GROUPS * (TCHAN_GROUP_SIZE + 1)];
	struct tchan_text stack = TCHAN_TEXT(room);

	if (channel->stack_mask)
		tchan_mask_names(channel->stack_mask, channel_groups(channel), &stack);
	table_add(table, "%.*s", (int)stack.length, room);
	table_add(table, "%s", channel->echo_level ? tchan_level_name(channel->echo_level) : "");
	table_add(table, "%s", channel->on_check ? tchan_on_check_name(channel->on_check) : "");
}

static void add_row(struct table *table, const struct channel *channel, bool has_region)
{
	char room[TCHAN_MAX_GROUPS * (TCHAN_GROUP_SIZE + 1)];
	struct tchan_text groups = TCHAN_TEXT(room);
	bool whole_mib = channel->size && !(channel->size % (1 << 20));

	for (int bit = 0; bit < TCHAN_MAX_GROUPS; bit++) {
		if (!channel->groups[bit])
			continue;
		tchan_text_string(&groups, groups.length ? " " : "");
		tchan_text_char(&groups, channel->mask & BIT_ULL(bit) ? '+' : '-');
		tchan_text_string(&groups, channel->groups[bit]);
	}
	table_add(table, "%s", channel->name);
	table_add(table, "0x%llx", channel->mask);
	table_add(table, "%s", tchan_level_name(channel->level));
	table_add(table, "%llu%c", channel->size >> (whole_mib ? 20 : 10), whole_mib ? 'M' : 'K');
	table_add(table, "%llu", channel->written);
	table_add(table, "%llu", channel->overwritten);
	table_add(table, "%llu", channel->refused);
	table_add(table, "%s", channel->registered ? "loaded" : "gone");
	table_add(table, "%s", !has_region ? "" : channel->persistent ? "reserved" : "ordinary");
	add_extras(table, channel);
	table_add(table, "%.*s", (int)groups.length, room);
}

static void set_mask(struct json_object *object, const char *key, u64 mask)
{
	char hex[sizeof("0x8000000000000000")];

	snprintf(hex, sizeof(hex), "0x%llx", mask);
	jsonl_set_string(object, key, hex);
}

static void print_json(const struct channel *channel)
{
	struct json_object *object = jsonl_new("channel");
	struct json_object *groups = need(json_object_new_array());

	for (int bit = 0; bit < TCHAN_MAX_GROUPS; bit++) {
		struct json_object *group;

		if (!channel->groups[bit])
			continue;
		group = need(json_object_new_object());
		jsonl_set_number(group, "bit", bit);
		jsonl_set_string(group, "name", channel->groups[bit]);
		jsonl_append(groups, group);
	}

	jsonl_set_string(object, "name", channel->name);
	set_mask(object, "mask", channel->mask);
	jsonl_set_groups(object, "enabled", channel->mask, channel_groups(channel));
	jsonl_set(object, "groups", groups);
	jsonl_set_string(object, "level", tchan_level_name(channel->level));
	jsonl_set_number(object, "size", channel->size);
	jsonl_set_bool(object, "registered", channel->registered);
	jsonl_set_bool(object, "persistent", channel->persistent);
	jsonl_set_number(object, "written", channel->written);
	jsonl_set_number(object, "overwritten", channel->overwritten);
	jsonl_set_number(object, "refused", channel->refused);
	set_mask(object, "stack_mask", channel->stack_mask);
	jsonl_set_string(object, "echo_level", tchan_level_name(channel->echo_level));
	jsonl_set_string(object, "on_check", tchan_on_check_name(channel->on_check));
	jsonl_print_last(object);
}

static void print_region(const struct recorder *recorder, const struct channels *channels)
{
	bool full = recorder->region_free < DEFAULT_CHANNEL_SIZE * sysconf(_SC_NPROCESSORS_ONLN);

	for (size_t i = 0; i < channels->count; i++)
		full |= !channels->items[i].persistent;
	output_printf("\nReserved RAM: %lluK at %#llx, with %lluK left for this run's channels.\n",
		      recorder->region_size >> 10, recorder->region_address,
		      recorder->region_free >> 10);
	if (full)
		output_printf("The region is full: channels that do not fit use ordinary memory,\n"
			      "and do not survive a reboot. See 'tracectl setup --size'.\n");
}

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct list *list = state->input;

	if (key == ARGP_KEY_INIT)
		state->child_inputs[0] = &list->patterns;
	else if (key == OPTION_JSON)
		list->json = true;
	else
		return ARGP_ERR_UNKNOWN;
	return 0;
}

void cmd_list(int argc, char **argv)
{
	static const struct argp_option options[] = {
		{ "json", OPTION_JSON, .doc = "Print JSON Lines" },
		{}
	};
	static const struct argp_child children[] = { { .argp = &words_argp }, {} };
	static const struct argp argp = {
		.options = options,
		.parser = parse_option,
		.args_doc = "[CHANNEL...]",
		.doc = HELP("Show channels with their settings and counters.",
			    "Groups that are on have a +, the others a -. SIZE is per CPU."),
		.children = children,
	};
	struct table table = { .columns = columns, .nr_columns = ARRAY_SIZE(columns) };
	struct list list = {};
	struct recorder recorder;
	struct channels channels;

	options_parse(&argp, argc, argv, 0, &list);
	channels = channels_of_kernel();
	channels_require(&channels, &list.patterns);
	recorder = kernel_recorder();
	for (size_t i = 0; i < channels.count; i++) {
		if (!patterns_select(&list.patterns, channels.items[i].name))
			continue;
		if (list.json)
			print_json(&channels.items[i]);
		else
			add_row(&table, &channels.items[i], recorder.region_size);
	}
	if (!list.json) {
		table_print(&table);
		if (recorder.region_size)
			print_region(&recorder, &channels);
		if (recorder.frozen != TCHAN_THAWED)
			output_printf("\nThe recorder is frozen (%s); %s.\n",
				      tchan_frozen_name(recorder.frozen),
				      "'tracectl thaw' resumes it");
	}
	output_close();
	channels_free(&channels);
}
