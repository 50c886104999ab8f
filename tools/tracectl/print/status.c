// SPDX-License-Identifier: GPL-2.0
/*
 * The report of "tracectl status": what keeps records from being written, or from surviving a
 * reboot.
 */
#include "kernel/channels.h"
#include "kernel/choices.h"
#include "kernel/recorder.h"
#include "kernel/settings.h"
#include "kernel/triggers.h"
#include "lib/image/summary.h"
#include "lib/text/setting.h"
#include "util/human.h"
#include "util/jsonl.h"
#include "util/output.h"
#include "persistence.h"
#include "status.h"

#define STACKS_FULL(recorder)	((recorder)->stacks_used >= (recorder)->stacks_size / 8 * 7)

/* The fast writer's state. A @passing one ends without anybody's help. */
struct writer_state {
	const char *name;
	const char *reason;
	bool passing;
};

static struct writer_state writer_state_of(const struct recorder *recorder)
{
	static const struct writer_state states[] = {
		[TCHAN_WRITER_FAST] = { .name = "fast" },
		[TCHAN_WRITER_NO_COUNTER] = { "no_counter",
			"tracechan cannot read the CPU's counter on this architecture", false },
		[TCHAN_WRITER_NO_CRC] = { "no_crc",
			"the CPU has no instruction for CRC-32C", false },
		[TCHAN_WRITER_UNSTEADY] = { "unsteady",
			"the CPU's counter may change its rate, or differ among CPUs", false },
		[TCHAN_WRITER_COARSE] = { "coarse",
			"the clock source is too slow or coarse to measure the CPU's counter by",
			false },
		[TCHAN_WRITER_CALIBRATING] = { "calibrating",
			"the rate of the CPU's counter is being measured", true },
		[TCHAN_WRITER_SUSPENDING] = { "suspending", "the machine is about to sleep", true },
	};

	if (!recorder->has_writer)
		return (struct writer_state){ .name = "unknown" };
	if (recorder->writer < ARRAY_SIZE(states))
		return states[recorder->writer];
	return (struct writer_state){ .name = "unknown",
				      .reason = "only a newer tracectl can say why" };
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
		return !channel->mask && channel_has_groups(channel);
	case NO_DRIVER:
		return !channel->registered;
	case NO_MEMORY:
		return !channel->size;
	default:
		return recorder->region_size && !channel->persistent;
	}
}

/* The settings that most users set come first. */
static const enum tchan_setting_id setting_order[] = {
	TCHAN_SETTING_MASK, TCHAN_SETTING_LEVEL, TCHAN_SETTING_SIZE,
	TCHAN_SETTING_STACK_MASK, TCHAN_SETTING_ECHO_LEVEL, TCHAN_SETTING_ON_CHECK,
};

_Static_assert(ARRAY_SIZE(setting_order) == TCHAN_NR_SETTINGS, "a setting would not be shown");

/* Calls @show with each part of a pending setting, so that the text and the JSON agree. */
static void visit_wishes(const struct settings *settings,
			 void (*show)(const char *name, const char *value, bool is_number))
{
	for (size_t i = 0; i < ARRAY_SIZE(setting_order); i++) {
		const struct tchan_setting *setting = &tchan_settings[setting_order[i]];
		const struct tchan_wish *wish = &settings->wishes.of[setting_order[i]];
		const bool is_number = !wish->text && tchan_setting_is_wide(setting);
		char room[TCHAN_SHORT_TEXT + 1] = "";
		struct tchan_text text = { .data = room, .size = TCHAN_SHORT_TEXT };

		if (!wish->given)
			continue;
		if (is_number)
			tchan_text_number(&text, wish->value, 0, ' ');
		else if (!wish->text)
			tchan_setting_format(setting, wish->value, &text);
		show(setting->name, wish->text ?: room, is_number);
	}
}

static void write_wish(const char *name, const char *value, bool is_number)
{
	if (is_number)
		jsonl_literal(name, value, strlen(value));
	else
		jsonl_string(name, value);
}

static void write_pending(const struct settings *settings, const char *enable, void *unused)
{
	jsonl_open_object(NULL);
	jsonl_string("channel", settings->pattern);
	if (enable)
		jsonl_string("enable", enable);
	visit_wishes(settings, write_wish);
	jsonl_close_object();
}

/* Calls @show for each choice that waits for a module, unless that was to be expected. */
static void visit_waiting_choices(void (*show)(const char *command, const char *pattern))
{
	struct choices choices = choices_of_kernel();

	for (const struct choice *at = choices.items; at < choices.items + choices.count; at++)
		if (at->waiting && !at->optional)
			show(choice_command(at->kind), choice_pattern(at).text);
	choices_free(&choices);
}

static void write_waiting(const char *command, const char *pattern)
{
	jsonl_open_object(NULL);
	jsonl_string("command", command);
	jsonl_string("pattern", pattern);
	jsonl_close_object();
}

static void visit_resting_triggers(void (*show)(const struct trigger *trigger))
{
	struct triggers triggers = triggers_of_kernel();

	for (size_t i = 0; i < triggers.count; i++)
		if (triggers.items[i].resting_ns)
			show(&triggers.items[i]);
	triggers_free(&triggers);
}

static void write_resting(const struct trigger *trigger)
{
	jsonl_number(NULL, trigger->id);
}

static void write_problem(const struct recorder *recorder, const struct channels *channels,
			  enum problem problem)
{
	jsonl_open_array(problems[problem].key);
	for (size_t i = 0; i < channels->count; i++)
		if (has_problem(recorder, &channels->items[i], problem))
			jsonl_string(NULL, channels->items[i].name);
	jsonl_close_array();
}

static void write_ending(const char *key, enum tchan_ending ending)
{
	if (ending == TCHAN_ENDING_RUNNING)
		jsonl_null(key);
	else
		jsonl_string(key, tchan_ending_name(ending));
}

static void write_trouble(const char *trouble, void *unused)
{
	jsonl_string(NULL, trouble);
}

static void write_incidents_and_troubles(const struct recorder *recorder)
{
	static const char *const places[] = {
		[TCHAN_LEAD_UP_FROZEN] = "frozen",
		[TCHAN_LEAD_UP_KEPT] = "kept",
		[TCHAN_LEAD_UP_QUEUED] = "queued",
		[TCHAN_LEAD_UP_SAVED] = "saved",
		[TCHAN_LEAD_UP_CLEARED] = "cleared",
		[TCHAN_LEAD_UP_LIVE] = "live",
	};

	jsonl_number("unsaved", recorder->unsaved);
	jsonl_string_or_null("oops_lead_up", recorder->lead_up < ARRAY_SIZE(places) ?
					     places[recorder->lead_up] : NULL);
	jsonl_string_or_null("oops_saved_as", recorder->saved_as);
	jsonl_number("untraced", recorder->untraced);
	jsonl_open_array("troubles");
	kernel_troubles(write_trouble, NULL);
	jsonl_close_array();
}

static void print_json(const struct recorder *recorder, const struct channels *channels,
		       const struct persistence *persistence)
{
	const bool frozen = recorder->frozen != TCHAN_THAWED;

	jsonl_begin("status");
	jsonl_bool("frozen", frozen);
	jsonl_string_or_null("frozen_by", frozen ? tchan_frozen_name(recorder->frozen) : NULL);
	jsonl_bool("persistent", recorder->region_size);
	write_ending("previous", recorder->previous);
	write_ending("kept", recorder->kept);
	jsonl_number("memory", recorder->memory);
	jsonl_number("max_memory", recorder->max_memory);
	jsonl_number("dictionary_misses", recorder->dictionary_misses);
	jsonl_bool("stacks_full", STACKS_FULL(recorder));
	jsonl_number("channels", channels->count);
	for (enum problem problem = 0; problem < NR_PROBLEMS; problem++)
		write_problem(recorder, channels, problem);
	jsonl_open_array("pending");
	kernel_list_pending(write_pending, NULL);
	jsonl_close_array();
	write_incidents_and_troubles(recorder);
	persistence_to_json(recorder, persistence);
	jsonl_string("writer", writer_state_of(recorder).name);
	jsonl_open_array("waiting");
	visit_waiting_choices(write_waiting);
	jsonl_close_array();
	jsonl_open_array("resting_triggers");
	visit_resting_triggers(write_resting);
	jsonl_close_array();
	jsonl_end();
}

static void print_recorder(const struct recorder *recorder)
{
	static const char *const causes[] = {
		[TCHAN_FROZEN_USER] = "on request",
		[TCHAN_FROZEN_OOPS] = "by an oops",
		[TCHAN_FROZEN_PANIC] = "by a panic",
		[TCHAN_FROZEN_DRIVER] = "by a driver",
		[TCHAN_FROZEN_CHECK] = "by a failed check",
		[TCHAN_FROZEN_TRIGGER] = "by a trigger",
	};

	if (recorder->frozen == TCHAN_THAWED)
		output_printf("recorder: recording\n");
	else
		output_printf("recorder: frozen %s (tracectl dump, then tracectl thaw)\n",
			      recorder->frozen < ARRAY_SIZE(causes) ?
			      causes[recorder->frozen] : "");
}

static void print_writer(const struct recorder *recorder)
{
	const struct writer_state state = writer_state_of(recorder);

	if (state.reason)
		output_printf("fast writer: not in use%s, so records cost several times more: %s\n",
			      state.passing ? " for the moment" : "", state.reason);
}

static void print_saved_runs(const struct recorder *recorder)
{
	const enum tchan_ending kept = tchan_ending_is_clean(recorder->kept) ? TCHAN_ENDING_FREEZE :
									       recorder->kept;
	const bool crash = kept != TCHAN_ENDING_FREEZE && kept != TCHAN_ENDING_TRIGGER;

	if (recorder->previous != TCHAN_ENDING_RUNNING)
		output_printf("previous run: %s (tracectl dump --previous)\n",
			      tchan_ending_name(recorder->previous));
	if (recorder->kept != TCHAN_ENDING_RUNNING)
		output_printf("kept %s: %s (tracectl dump --kept)\n", crash ? "crash" : "incident",
			      tchan_ending_name(kept));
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

static void print_trouble(const char *trouble, void *unused)
{
	output_printf("trouble: ");
	output_escaped(trouble);
	output_printf("\n");
}

static void print_problem(const struct recorder *recorder, const struct channels *channels,
			  enum problem problem)
{
	size_t found = 0;

	for (size_t i = 0; i < channels->count; i++) {
		if (!has_problem(recorder, &channels->items[i], problem))
			continue;
		if (!found++)
			output_printf("%s:", problems[problem].label);
		output_printf(" ");
		output_escaped(channels->items[i].name);
	}
	if (!found)
		return;
	if (problems[problem].remedy)
		output_printf(" (%s)", problems[problem].remedy);
	output_printf("\n");
}

static void print_wish(const char *name, const char *value, bool is_number)
{
	output_printf("; %s ", name);
	output_escaped(value);
}

static void print_pending(const struct settings *settings, const char *enable, void *unused)
{
	output_printf(enable ? "waiting for a channel: enable=" : "pending: channel ");
	output_escaped(settings->pattern);
	if (enable) {
		output_printf("=");
		output_escaped(enable);
	} else {
		visit_wishes(settings, print_wish);
	}
	output_printf("\n");
}

static void print_waiting(const char *command, const char *pattern)
{
	output_printf("waiting for a module: %s ", command);
	output_escaped(pattern);
	output_printf("\n");
}

static void print_resting(const struct trigger *trigger)
{
	output_printf("trigger %u: has fired too often, and rests for %s (tracectl trigger list)\n",
		      trigger->id, human_duration(trigger->resting_ns).text);
}

static void print_text(const struct recorder *recorder, const struct channels *channels,
		       const struct persistence *persistence)
{
	print_recorder(recorder);
	print_writer(recorder);
	persistence_print(recorder, persistence);
	if (recorder->region_size)
		persistence_print_risks(persistence);
	print_saved_runs(recorder);
	print_room(recorder);
	kernel_troubles(print_trouble, NULL);
	for (enum problem problem = 0; problem < NR_PROBLEMS; problem++)
		print_problem(recorder, channels, problem);
	kernel_list_pending(print_pending, NULL);
	visit_waiting_choices(print_waiting);
	visit_resting_triggers(print_resting);
}

void status_print(bool json)
{
	const struct recorder recorder = kernel_recorder();
	const struct persistence persistence = persistence_of(&recorder);
	struct channels channels = channels_of_kernel();

	if (json)
		print_json(&recorder, &channels, &persistence);
	else
		print_text(&recorder, &channels, &persistence);
	channels_free(&channels);
	output_close();
}
