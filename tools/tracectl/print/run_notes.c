// SPDX-License-Identifier: GPL-2.0
/* Prints what is said about a run as a whole: its summary, and that its image is cut off. */
#include "lib/image/summary.h"
#include "util/message.h"
#include "util/output.h"
#include "run_notes.h"

void run_summary_print(const struct tchan_run *run)
{
	char room[TCHAN_SUMMARY_MAX];
	struct tchan_text summary = TCHAN_TEXT(room);

	tchan_run_summary(run, &summary);
	for (size_t i = 0; i < summary.length; i++) {
		if (!i || room[i - 1] == '\n')
			output_printf("# ");
		output_write(&room[i], 1);
	}
}

struct json_object *run_summary_json(const struct tchan_run *run)
{
	struct json_object *object = jsonl_new("run");

	jsonl_set_string(object, "ending", tchan_ending_name(run->ending));
	jsonl_set_string(object, "message", run->message);
	jsonl_set_string(object, "kernel", run->release);
	jsonl_set_string(object, "machine", run->machine);
	jsonl_set_string(object, "boot_id", run->boot_id);
	jsonl_set_number(object, "start_ns", run->start_ns);
	jsonl_set_number(object, "end_ns", run->end_ns);
	jsonl_set(object, "wall_offset_ns", need(json_object_new_int64(run->wall_offset_ns)));
	jsonl_set_number(object, "frozen_refusals", run->frozen_refusals);
	if (run->oops_ns) {
		jsonl_set_string(object, "oops", run->oops);
		jsonl_set_number(object, "oops_ns", run->oops_ns);
		jsonl_set_bool(object, "oops_survived", run->flags & TCHAN_RUN_OOPS_SURVIVED);
		jsonl_set_number(object, "oopses", run->oopses);
	}
	if (run->unnamed_channels)
		jsonl_set_number(object, "unnamed_channels", run->unnamed_channels);
	if (run->untraced_channels)
		jsonl_set_number(object, "untraced_channels", run->untraced_channels);
	return object;
}

void run_print_cut_off_notice(bool json)
{
	if (json)
		jsonl_print_last(jsonl_new("cut_off"));
	else
		output_printf("# the image is cut off, so later records are missing\n");
}
