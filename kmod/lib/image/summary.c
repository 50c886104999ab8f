// SPDX-License-Identifier: GPL-2.0
#include "event.h"
#include "summary.h"

#define NS_PER_SECOND	1000000000U

const char *tchan_ending_name(enum tchan_ending ending)
{
	static const char *const names[] = {
		[TCHAN_ENDING_RUNNING] = "running",
		[TCHAN_ENDING_UNLOAD] = "unload",
		[TCHAN_ENDING_SHUTDOWN] = "shutdown",
		[TCHAN_ENDING_RESET] = "reset",
		[TCHAN_ENDING_OOPS] = "oops",
		[TCHAN_ENDING_PANIC] = "panic",
		[TCHAN_ENDING_UNKNOWN] = "unknown",
		[TCHAN_ENDING_FREEZE] = "freeze",
		[TCHAN_ENDING_EMERGENCY] = "emergency",
		[TCHAN_ENDING_TRIGGER] = "trigger",
		[TCHAN_ENDING_DUMP] = "dump",
	};

	return (size_t)ending < ARRAY_SIZE(names) ? names[ending] : "unknown";
}

static void add_field(struct tchan_text *text, const char *field, size_t size)
{
	tchan_text_escaped(text, field, strnlen(field, size));
}

/* An oops that the machine had not got over is the first cause of its ending. */
static void add_cause(const struct tchan_run *run, struct tchan_text *text)
{
	if (!run->oops_ns || run->flags & TCHAN_RUN_OOPS_SURVIVED)
		return;
	tchan_text_string(text, ", after an oops: ");
	add_field(text, run->oops, sizeof(run->oops));
}

void tchan_trigger_describe(const struct tchan_trigger_note *note, struct tchan_text *text)
{
	tchan_text_string(text, "trigger ");
	tchan_text_number(text, note->id, 0, ' ');
	tchan_text_string(text, " on ");
	add_field(text, note->channel, sizeof(note->channel));
	tchan_text_string(text, ": ");
	add_field(text, note->message, sizeof(note->message));
}

void tchan_ending_describe(const struct tchan_run *run, struct tchan_text *text)
{
	switch (run->ending) {
	case TCHAN_ENDING_RUNNING:
		tchan_text_string(text, "still running");
		break;
	case TCHAN_ENDING_UNLOAD:
	case TCHAN_ENDING_SHUTDOWN:
		tchan_text_string(text, "clean ");
		tchan_text_string(text, tchan_ending_name(run->ending));
		if (run->flags & TCHAN_RUN_HIBERNATING)
			tchan_text_string(text, ", to hibernate");
		if (run->frozen > TCHAN_FROZEN_USER) {
			tchan_text_string(text, ", while frozen (");
			tchan_text_string(text, tchan_frozen_name(run->frozen));
			tchan_text_char(text, ')');
		}
		break;
	case TCHAN_ENDING_RESET:
		tchan_text_string(text, "unexplained reset");
		break;
	case TCHAN_ENDING_OOPS:
	case TCHAN_ENDING_PANIC:
		tchan_text_string(text, tchan_ending_name(run->ending));
		tchan_text_string(text, ": ");
		add_field(text, run->message, sizeof(run->message));
		if (run->ending == TCHAN_ENDING_PANIC)
			add_cause(run, text);
		break;
	case TCHAN_ENDING_EMERGENCY:
		tchan_text_string(text, "emergency restart");
		add_cause(run, text);
		break;
	case TCHAN_ENDING_FREEZE:
		tchan_text_string(text, "frozen by ");
		if (run->frozen == TCHAN_FROZEN_TRIGGER)
			tchan_trigger_describe(&run->trigger, text);
		else
			tchan_text_string(text, run->frozen == TCHAN_FROZEN_CHECK ?
					  "a failed check" : "a driver");
		break;
	case TCHAN_ENDING_TRIGGER:
		tchan_trigger_describe(&run->trigger, text);
		break;
	case TCHAN_ENDING_DUMP:
		tchan_text_string(text, "none by the time that the memory was dumped");
		break;
	default:
		tchan_text_string(text, "unknown: the record of it is damaged");
	}
}

static void add_date_part(struct tchan_text *text, char separator, int value)
{
	tchan_text_char(text, separator);
	tchan_text_number(text, value, 2, '0');
}

void tchan_text_date(struct tchan_text *text, u64 seconds)
{
	struct tm tm = {};

	tchan_utc(seconds, &tm);
	tchan_text_number(text, tm.tm_year + 1900, 4, '0');
	add_date_part(text, '-', tm.tm_mon + 1);
	add_date_part(text, '-', tm.tm_mday);
	add_date_part(text, ' ', tm.tm_hour);
	add_date_part(text, ':', tm.tm_min);
	add_date_part(text, ':', tm.tm_sec);
}

/* A @wall_ns of 0 is not known, and is taken from the run's last offset. */
static void add_moment(struct tchan_text *text, const char *key, const struct tchan_run *run,
		       u64 time_ns, u64 wall_ns)
{
	tchan_text_string(text, key);
	tchan_text_date(text, (wall_ns ? wall_ns : time_ns + run->wall_offset_ns) / NS_PER_SECOND);
	tchan_text_string(text, " UTC, at ");
	tchan_text_number(text, time_ns / NS_PER_SECOND, 0, ' ');
	tchan_text_char(text, '.');
	tchan_text_number(text, time_ns % NS_PER_SECOND / 1000, 6, '0');
	tchan_text_char(text, '\n');
}

static void add_freeze(struct tchan_text *text, const struct tchan_run *run)
{
	add_moment(text, "frozen: ", run, run->frozen_ns, run->frozen_wall_ns);
	tchan_text_string(text, "frozen by: ");
	tchan_text_string(text, tchan_frozen_name(run->frozen));
	tchan_text_char(text, '\n');
}

void tchan_trigger_summary(const struct tchan_trigger_note *note, struct tchan_text *text)
{
	tchan_text_string(text, "trigger: ");
	tchan_text_number(text, note->id, 0, ' ');
	tchan_text_string(text, ", which is ");
	add_field(text, note->rule, sizeof(note->rule));
	tchan_text_string(text, "\ntrigger's record: ");
	tchan_text_time(text, note->time_ns);
	tchan_text_number(text, note->cpu, 3, '0');
	tchan_text_char(text, ' ');
	add_field(text, note->channel, sizeof(note->channel));
	tchan_text_string(text, ": ");
	add_field(text, note->message, sizeof(note->message));
	tchan_text_char(text, '\n');
}

static void add_count(struct tchan_text *text, const char *key, u64 count)
{
	if (!count)
		return;
	tchan_text_string(text, key);
	tchan_text_number(text, count, 0, ' ');
	tchan_text_char(text, '\n');
}

static void add_survived_oops(struct tchan_text *text, const struct tchan_run *run)
{
	if (run->ending == TCHAN_ENDING_OOPS) {
		tchan_text_string(text, "survived: the machine ran on after this oops\n");
		return;
	}
	tchan_text_string(text, "survived an oops: ");
	add_field(text, run->oops, sizeof(run->oops));
	tchan_text_char(text, '\n');
	add_moment(text, "oopsed: ", run, run->oops_ns, run->oops_wall_ns);
}

void tchan_run_summary(const struct tchan_run *run, struct tchan_text *text)
{
	tchan_text_string(text, "ending: ");
	tchan_ending_describe(run, text);
	tchan_text_char(text, '\n');
	if (!run->start_ns)
		return;

	tchan_text_string(text, "kernel: ");
	add_field(text, run->release, sizeof(run->release));
	tchan_text_char(text, ' ');
	add_field(text, run->machine, sizeof(run->machine));
	tchan_text_string(text, "\nboot id: ");
	add_field(text, run->boot_id, sizeof(run->boot_id));
	tchan_text_char(text, '\n');
	add_moment(text, "started: ", run, run->start_ns, run->start_wall_ns);
	if (run->flags & TCHAN_RUN_OOPS_SURVIVED)
		add_survived_oops(text, run);
	add_count(text, "oopses: ", run->oopses > 1 ? run->oopses : 0);
	if (run->frozen)
		add_freeze(text, run);
	if (run->trigger.id)
		tchan_trigger_summary(&run->trigger, text);
	if (run->end_ns)
		add_moment(text, tchan_ending_ran_no_hook(run->ending) ? "last seen: " : "ended: ",
			   run, run->end_ns, 0);
	if (run->flags & TCHAN_RUN_HIBERNATING && !tchan_ending_is_clean(run->ending))
		tchan_text_string(text, "hibernating: this came after the snapshot\n");
	add_count(text, "refused while frozen: ", run->frozen_refusals);
	add_count(text, "refused while a lead-up was copied: ", run->held_refusals);
	add_count(text, "channels that reserved RAM had no room to name: ", run->unnamed_channels);
	add_count(text, "channels that stayed untraced: ", run->untraced_channels);
}

void tchan_lead_up_describe(enum tchan_lead_up where, const char *saved_as, struct tchan_text *text)
{
	static const char *const places[] = {
		[TCHAN_LEAD_UP_NONE] = "is not known",
		[TCHAN_LEAD_UP_FROZEN] = "is in the frozen rings (tracectl dump)",
		[TCHAN_LEAD_UP_KEPT] = "is kept (tracectl dump --kept)",
		[TCHAN_LEAD_UP_QUEUED] = "is kept behind an earlier incident (tracectl save)",
		[TCHAN_LEAD_UP_SAVED] = "has been saved as ",
		[TCHAN_LEAD_UP_CLEARED] = "was kept, and has been cleared",
		[TCHAN_LEAD_UP_LIVE] = "is in the rings until it is overwritten (tracectl dump)",
	};

	tchan_text_string(text, "the lead-up to the oops ");
	tchan_text_string(text, places[(size_t)where < ARRAY_SIZE(places) ? where : 0]);
	if (where == TCHAN_LEAD_UP_SAVED)
		tchan_text_escaped_string(text, saved_as);
}
