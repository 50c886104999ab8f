// SPDX-License-Identifier: GPL-2.0
/* Prints what is said about a run as a whole: its summary, and that its image is cut off. */
#include <stdio.h>

#include "lib/image/summary.h"
#include "util/output.h"
#include "run_notes.h"

/* A line of modules is broken once it has this many columns. */
#define MODULES_WIDTH	80

struct taint_letters {
	char text[sizeof(u64) * 8 + 1];
};

/* The letters of the kernel's "Tainted:", with a ? for each flag that is newer than this list. */
static struct taint_letters taint_letters(u64 taint)
{
	static const char known[] = "PFSRMBUDAWCIOELKXTNJ";
	struct taint_letters letters = {};

	for (char *next = letters.text; taint; taint &= taint - 1) {
		const size_t flag = tchan_lowest_bit(taint);

		*next++ = flag < strlen(known) ? known[flag] : '?';
	}
	return letters;
}

static void print_modules(const struct tchan_run *run, const struct tchan_system *system)
{
	size_t column = 0;

	for (size_t i = 0; i < system->nr_modules; i++) {
		const struct tchan_module_def *module = &system->modules[i];

		if (!column)
			output_printf("# modules:");
		output_printf(" ");
		output_escaped(module->name);
		if (module->taint)
			output_printf("(%s)", taint_letters(module->taint).text);
		column += 1 + strlen(module->name);
		if (column >= MODULES_WIDTH || i + 1 == system->nr_modules) {
			output_printf("\n");
			column = 0;
		}
	}
	if (run->unlisted_modules)
		output_printf("# modules: %u more, for which there was no room\n",
			      run->unlisted_modules);
}

static void print_system(const struct tchan_run *run, const struct tchan_system *system)
{
	if (system && system->has_kernel) {
		output_printf("# command line: ");
		output_escaped(system->flags & TCHAN_KERNEL_LINE_UNKNOWN ? "(unknown)" :
									   system->command_line);
		output_printf("%s\n", system->flags & TCHAN_KERNEL_LINE_CUT ? " [truncated]" : "");
	}
	if (run->flags & TCHAN_RUN_HAS_TAINT)
		output_printf("# taint: %s (%llu)\n",
			      run->taint ? taint_letters(run->taint).text : "none", run->taint);
	if (system)
		print_modules(run, system);
}

static void write_build_id(const u8 *build_id)
{
	char hex[2 * TCHAN_BUILD_ID_SIZE + 1];

	for (size_t i = 0; i < TCHAN_BUILD_ID_SIZE; i++)
		snprintf(hex + 2 * i, 3, "%02x", build_id[i]);
	jsonl_string_or_null("build_id", hex[strspn(hex, "0")] ? hex : NULL);
}

static void write_system(const struct tchan_run *run, const struct tchan_system *system)
{
	if (run->flags & TCHAN_RUN_HAS_TAINT) {
		jsonl_number("taint", run->taint);
		jsonl_string("taint_flags", taint_letters(run->taint).text);
	}
	if (!system)
		return;
	if (system->has_kernel) {
		write_build_id(system->build_id);
		if (system->flags & TCHAN_KERNEL_LINE_UNKNOWN)
			jsonl_null("command_line");
		else
			jsonl_string("command_line", system->command_line);
		if (system->flags & TCHAN_KERNEL_LINE_CUT)
			jsonl_bool("command_line_truncated", true);
	}
	jsonl_open_array("modules");
	for (size_t i = 0; i < system->nr_modules; i++) {
		jsonl_open_object(NULL);
		jsonl_string("name", system->modules[i].name);
		write_build_id(system->modules[i].build_id);
		jsonl_string("taint_flags", taint_letters(system->modules[i].taint).text);
		jsonl_close_object();
	}
	jsonl_close_array();
	if (run->unlisted_modules)
		jsonl_number("unlisted_modules", run->unlisted_modules);
}

static void print_as_comments(const struct tchan_text *lines)
{
	for (size_t i = 0; i < lines->length; i++) {
		if (!i || lines->data[i - 1] == '\n')
			output_printf("# ");
		output_write(&lines->data[i], 1);
	}
}

void run_summary_print(const struct tchan_run *run, const struct tchan_system *system)
{
	char room[TCHAN_SUMMARY_MAX];
	struct tchan_text summary = TCHAN_TEXT(room);

	tchan_run_summary(run, &summary);
	print_as_comments(&summary);
	print_system(run, system);
}

static void write_trigger(const struct tchan_trigger_note *note)
{
	jsonl_number("id", note->id);
	jsonl_bytes("rule", note->rule, strnlen(note->rule, sizeof(note->rule)));
	jsonl_number("ts_ns", note->time_ns);
	jsonl_number("cpu", note->cpu);
	jsonl_bytes("channel", note->channel, strnlen(note->channel, sizeof(note->channel)));
	jsonl_bytes("msg", note->message, strnlen(note->message, sizeof(note->message)));
}

void run_print_trigger(const struct tchan_trigger_note *note, bool json)
{
	char room[TCHAN_SUMMARY_MAX];
	struct tchan_text summary = TCHAN_TEXT(room);

	if (json) {
		jsonl_begin("fired");
		write_trigger(note);
		jsonl_end();
	} else {
		tchan_trigger_summary(note, &summary);
		print_as_comments(&summary);
	}
}

void run_summary_begin_json(const struct tchan_run *run, const struct tchan_system *system)
{
	jsonl_begin("run");
	jsonl_string("ending", tchan_ending_name(run->ending));
	jsonl_string("message", run->message);
	jsonl_string("kernel", run->release);
	jsonl_string("machine", run->machine);
	jsonl_string("boot_id", run->boot_id);
	jsonl_number("start_ns", run->start_ns);
	jsonl_number("end_ns", run->end_ns);
	jsonl_signed("wall_offset_ns", run->wall_offset_ns);
	jsonl_number("frozen_refusals", run->frozen_refusals);
	if (run->held_refusals)
		jsonl_number("held_refusals", run->held_refusals);
	if (run->oops_ns) {
		jsonl_string("oops", run->oops);
		jsonl_number("oops_ns", run->oops_ns);
		jsonl_bool("oops_survived", run->flags & TCHAN_RUN_OOPS_SURVIVED);
		jsonl_number("oopses", run->oopses);
	}
	if (run->trigger.id) {
		jsonl_open_object("trigger");
		write_trigger(&run->trigger);
		jsonl_close_object();
	}
	if (run->unnamed_channels)
		jsonl_number("unnamed_channels", run->unnamed_channels);
	if (run->untraced_channels)
		jsonl_number("untraced_channels", run->untraced_channels);
	write_system(run, system);
}

void run_summary_print_json(const struct tchan_run *run, const struct tchan_system *system)
{
	run_summary_begin_json(run, system);
	jsonl_end();
}

void run_print_cut_off_notice(bool json)
{
	if (json) {
		jsonl_begin("cut_off");
		jsonl_end();
	} else {
		output_printf("# the image is cut off, so later records are missing\n");
	}
}
