// SPDX-License-Identifier: GPL-2.0
/*
 * The report of "tracectl status": what keeps records from being written, or from surviving a
 * reboot. The lists in the text are printed from the JSON object, so that the two agree.
 */
#include <json-c/linkhash.h>

#include "kernel/channels.h"
#include "kernel/recorder.h"
#include "kernel/settings.h"
#include "lib/image/summary.h"
#include "lib/text/setting.h"
#include "util/human.h"
#include "util/jsonl.h"
#include "util/output.h"
#include "persistence.h"
#include "status.h"

#define STACKS_FULL(recorder)	((recorder)->stacks_used >= (recorder)->stacks_size / 8 * 7)

static bool has_groups(const struct channel *channel)
{
	for (int bit = 0; bit < TCHAN_MAX_GROUPS; bit++)
		if (channel->groups[bit])
			return true;
	return false;
}

enum problem { LEVEL_OFF, GROUPS_OFF, NO_DRIVER, NO_MEMORY, ORDINARY_MEMORY, NR_PROBLEMS };

static const struct {
	const char *key;
	const char *label;
	const char *remedy;
} problems[NR_PROBLEMS] = {
	[LEVEL_OFF] = { "level_off", "level off", "tracectl set CHANNEL --level info" },
	[GROUPS_OFF] = { "groups_off", "every group off", "tracectl set CHANNEL GROUPS" },
	[NO_DRIVER] = { "no_driver", "no driver", NULL },
	[NO_MEMORY] = { "no_memory", "no memory for rings", "tracectl set CHANNEL --size SIZE" },
	[ORDINARY_MEMORY] = { "not_persistent", "not in reserved RAM",
			      "tracectl setup --size SIZE" },
};

static bool has_problem(const struct recorder *recorder, const struct channel *channel,
			enum problem problem)
{
	switch (problem) {
	case LEVEL_OFF:
		return channel->level < TCHAN_ERR;
	case GROUPS_OFF:
		return !channel->mask && has_groups(channel);
	case NO_DRIVER:
		return !channel->registered;
	case NO_MEMORY:
		return !channel->size;
	default:
		return recorder->region_size && !channel->persistent;
	}
}

static struct json_object *names_with(const struct recorder *recorder,
				      const struct channels *channels, enum problem problem)
{
	struct json_object *names = need(json_object_new_array());

	for (size_t i = 0; i < channels->count; i++)
		if (has_problem(recorder, &channels->items[i], problem))
			jsonl_append(names, json_object_new_string(channels->items[i].name));
	return names;
}

static void add_wish(struct json_object *entry, const struct tchan_setting *setting,
		     const struct tchan_wish *wish)
{
	char room[TCHAN_SHORT_TEXT];
	struct tchan_text text = TCHAN_TEXT(room);

	if (!wish->given)
		return;
	if (wish->text) {
		jsonl_set_string(entry, setting->name, wish->text);
	} else if (tchan_setting_is_wide(setting)) {
		jsonl_set_number(entry, setting->name, wish->value);
	} else {
		tchan_setting_format(setting, wish->value, &text);
		jsonl_set_bytes(entry, setting->name, room, text.length);
	}
}

static void add_pending(const struct settings *settings, const char *enable, void *array)
{
	/* The settings that most users set come first. */
	static const enum tchan_setting_id order[] = {
		TCHAN_SETTING_MASK, TCHAN_SETTING_LEVEL, TCHAN_SETTING_SIZE,
		TCHAN_SETTING_STACK_MASK, TCHAN_SETTING_ECHO_LEVEL, TCHAN_SETTING_ON_CHECK,
	};
	struct json_object *entry = need(json_object_new_object());

	_Static_assert(ARRAY_SIZE(order) == TCHAN_NR_SETTINGS, "a setting would not be shown");
	if (settings->pattern)
		jsonl_set_string(entry, "channel", settings->pattern);
	if (enable)
		jsonl_set_string(entry, "enable", enable);
	for (size_t i = 0; i < ARRAY_SIZE(order); i++)
		add_wish(entry, &tchan_settings[order[i]], &settings->wishes.of[order[i]]);
	jsonl_append(array, entry);
}

static void set_ending(struct json_object *object, const char *key, enum tchan_ending ending)
{
	if (ending == TCHAN_ENDING_RUNNING)
		jsonl_set(object, key, NULL);
	else
		jsonl_set_string(object, key, tchan_ending_name(ending));
}

static void add_trouble(const char *trouble, void *array)
{
	jsonl_append(array, json_object_new_string(trouble));
}

static void set_incidents_and_troubles(struct json_object *status, const struct recorder *recorder)
{
	static const char *const places[] = {
		[TCHAN_LEAD_UP_FROZEN] = "frozen",
		[TCHAN_LEAD_UP_KEPT] = "kept",
		[TCHAN_LEAD_UP_QUEUED] = "queued",
		[TCHAN_LEAD_UP_SAVED] = "saved",
		[TCHAN_LEAD_UP_CLEARED] = "cleared",
		[TCHAN_LEAD_UP_LIVE] = "live",
	};
	struct json_object *troubles = need(json_object_new_array());

	jsonl_set_number(status, "unsaved", recorder->unsaved);
	jsonl_set_string_or_null(status, "oops_lead_up", recorder->lead_up < ARRAY_SIZE(places) ?
							 places[recorder->lead_up] : NULL);
	jsonl_set_string_or_null(status, "oops_saved_as", recorder->saved_as);
	jsonl_set_number(status, "untraced", recorder->untraced);
	kernel_troubles(add_trouble, troubles);
	jsonl_set(status, "troubles", troubles);
}

static struct json_object *status_json(const struct recorder *recorder)
{
	struct json_object *status = jsonl_new("status"), *pending = need(json_object_new_array());
	struct channels channels = channels_of_kernel();

	jsonl_set_bool(status, "frozen", recorder->frozen != TCHAN_THAWED);
	jsonl_set(status, "frozen_by", NULL);
	if (recorder->frozen != TCHAN_THAWED)
		jsonl_set_string(status, "frozen_by", tchan_frozen_name(recorder->frozen));
	jsonl_set_bool(status, "persistent", recorder->region_size);
	set_ending(status, "previous", recorder->previous);
	set_ending(status, "kept", recorder->kept);
	jsonl_set_number(status, "memory", recorder->memory);
	jsonl_set_number(status, "max_memory", recorder->max_memory);
	jsonl_set_number(status, "dictionary_misses", recorder->dictionary_misses);
	jsonl_set_bool(status, "stacks_full", STACKS_FULL(recorder));
	jsonl_set_number(status, "channels", channels.count);
	for (enum problem problem = 0; problem < NR_PROBLEMS; problem++)
		jsonl_set(status, problems[problem].key, names_with(recorder, &channels, problem));
	kernel_list_pending(add_pending, pending);
	jsonl_set(status, "pending", pending);
	set_incidents_and_troubles(status, recorder);
	channels_free(&channels);
	return status;
}

static void print_recorder(const struct recorder *recorder)
{
	static const char *const causes[] = {
		[TCHAN_FROZEN_USER] = "on request",
		[TCHAN_FROZEN_OOPS] = "by an oops",
		[TCHAN_FROZEN_PANIC] = "by a panic",
		[TCHAN_FROZEN_DRIVER] = "by a driver",
		[TCHAN_FROZEN_CHECK] = "by a failed check",
	};

	if (recorder->frozen == TCHAN_THAWED)
		output_printf("recorder: recording\n");
	else
		output_printf("recorder: frozen %s (tracectl dump, then tracectl thaw)\n",
			      recorder->frozen < ARRAY_SIZE(causes) ?
			      causes[recorder->frozen] : "");
}

static void print_saved_runs(const struct recorder *recorder)
{
	const bool crash = recorder->kept != TCHAN_ENDING_FREEZE &&
			   !tchan_ending_is_clean(recorder->kept);

	if (recorder->previous != TCHAN_ENDING_RUNNING)
		output_printf("previous run: %s (tracectl dump --previous)\n",
			      tchan_ending_name(recorder->previous));
	if (recorder->kept != TCHAN_ENDING_RUNNING)
		output_printf("kept %s: %s (tracectl dump --kept)\n", crash ? "crash" : "incident",
			      tchan_ending_name(crash ? recorder->kept : TCHAN_ENDING_FREEZE));
	if (recorder->unsaved > 1)
		output_printf("unsaved incidents: %u (tracectl save)\n", recorder->unsaved);
	if (recorder->lead_up)
		output_printf("oops: %s\n", lead_up_of(recorder).text);
}

static void print_room(const struct recorder *recorder)
{
	output_printf("memory: %s of %s\n", human_bytes(recorder->memory).text,
		      human_bytes(recorder->max_memory).text);
	if (recorder->dictionary_misses)
		output_printf("call sites: the table was full for %llu records, kept as text\n",
			      recorder->dictionary_misses);
	if (STACKS_FULL(recorder))
		output_printf("stacks: the table is nearly full (tracectl clear --stacks)\n");
	if (recorder->untraced)
		output_printf("untraced: %u %s could not be registered (the kernel log says why)\n",
			      recorder->untraced, recorder->untraced == 1 ? "channel" : "channels");
}

static void print_troubles(struct json_object *lines)
{
	for (size_t i = 0; i < json_object_array_length(lines); i++) {
		output_printf("trouble: ");
		output_escaped(json_object_get_string(json_object_array_get_idx(lines, i)));
		output_printf("\n");
	}
}

static void print_problem(enum problem problem, struct json_object *names)
{
	if (!json_object_array_length(names))
		return;
	output_printf("%s:", problems[problem].label);
	for (size_t i = 0; i < json_object_array_length(names); i++) {
		output_printf(" ");
		output_escaped(json_object_get_string(json_object_array_get_idx(names, i)));
	}
	if (problems[problem].remedy)
		output_printf(" (%s)", problems[problem].remedy);
	output_printf("\n");
}

static void print_pending(struct json_object *entry)
{
	struct json_object *enable = json_object_object_get(entry, "enable");
	const char *separator = "pending: ";

	if (enable) {
		output_printf("waiting for a channel: enable=");
		output_escaped(json_object_get_string(json_object_object_get(entry, "channel")));
		output_printf("=");
		output_escaped(json_object_get_string(enable));
		output_printf("\n");
		return;
	}
	json_object_object_foreach(entry, key, value) {
		output_printf("%s%s ", separator, key);
		output_escaped(json_object_get_string(value));
		separator = "; ";
	}
	output_printf("\n");
}

void status_print(bool json)
{
	const struct recorder recorder = kernel_recorder();
	const struct persistence persistence = persistence_of(&recorder);
	struct json_object *status = status_json(&recorder);
	struct json_object *pending = json_object_object_get(status, "pending");

	if (json) {
		persistence_to_json(&recorder, &persistence, status);
		jsonl_print(status);
	} else {
		print_recorder(&recorder);
		persistence_print(&recorder, &persistence);
		if (recorder.region_size)
			persistence_print_risks(&persistence);
		print_saved_runs(&recorder);
		print_room(&recorder);
		print_troubles(json_object_object_get(status, "troubles"));
		for (enum problem problem = 0; problem < NR_PROBLEMS; problem++)
			print_problem(problem,
				      json_object_object_get(status, problems[problem].key));
		for (size_t i = 0; i < json_object_array_length(pending); i++)
			print_pending(json_object_array_get_idx(pending, i));
	}
	json_object_put(status);
	output_close();
}
