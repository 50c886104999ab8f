// SPDX-License-Identifier: GPL-2.0
/* Decides for each event whether it passes the filters of the command line. */
#include <stdint.h>
#include <sys/param.h>
#include <unistd.h>

#include "tracepoints/tracepoints.h"
#include "util/container.h"
#include "util/message.h"
#include "filter.h"

#define SEPARATORS ", \t\r\n"
/* No thread id reaches this. */
#define PID_MAX_LIMIT (4U << 20)

static bool parse_number(const char **cursor, u32 *number)
{
	unsigned long long value;
	char *end;

	if (!isdigit((unsigned char)**cursor))
		return false;
	value = strtoull(*cursor, &end, 10);
	*cursor = end;
	*number = value;
	return value <= UINT32_MAX;
}

static bool parse_range(const char **cursor, struct range *range)
{
	if (!parse_number(cursor, &range->first))
		return false;
	range->last = range->first;
	if (**cursor != '-')
		return true;
	++*cursor;
	return parse_number(cursor, &range->last) && range->first <= range->last;
}

void ranges_parse(struct ranges *ranges, const char *option, const char *arg)
{
	const char *cursor = arg + strspn(arg, SEPARATORS);

	do {
		struct range range;

		if (!parse_range(&cursor, &range))
			fail_usage("%s '%s': expected numbers or rising ranges, as in 0,2-5",
				   option, arg);
		ranges->items = need(reallocarray(ranges->items, ranges->count + 1, sizeof(range)));
		ranges->items[ranges->count++] = range;
		cursor += strspn(cursor, SEPARATORS);
	} while (*cursor);
}

bool ranges_hold(const struct ranges *ranges, u32 number)
{
	for (size_t i = 0; i < ranges->count; i++)
		if (number >= ranges->items[i].first && number <= ranges->items[i].last)
			return true;
	return !ranges->count;
}

/* As in journalctl, letter case matters only once the pattern has a capital. */
void filter_set_grep(struct filter *filter, const char *pattern)
{
	regex_t *regex = need(malloc(sizeof(*regex)));
	int flags = REG_EXTENDED | REG_NOSUB | REG_ICASE, err;
	char why[128];

	for (const char *at = pattern; *at; at++)
		if (isupper((unsigned char)*at) && (at == pattern || at[-1] != '\\'))
			flags &= ~REG_ICASE;
	err = regcomp(regex, pattern, flags);
	if (err) {
		regerror(err, regex, why, sizeof(why));
		fail_usage("--grep '%s': %s", pattern, why);
	}
	filter->grep = regex;
}

bool filter_needs_records(const struct filter *filter)
{
	return filter->groups.text || filter->level || filter->cpus.count || filter->pids.count ||
	       filter->processes.count || filter->where.count || filter->grep ||
	       filter->left_out || window_is_set(&filter->window);
}

static const struct ruling *judge(struct filter *filter, const struct tchan_channel_info *channel)
{
	struct ruling *ruling = &filter->rulings[channel->id % ARRAY_SIZE(filter->rulings)];

	if (ruling->channel == channel)
		return ruling;
	ruling->channel = channel;
	ruling->selected = patterns_select(&filter->channels, channel->name) &&
			    !(filter->left_out && !strcmp(filter->left_out, channel->name));
	if (filter->groups.text)
		ruling->groups = group_choice_mask(&filter->groups, channel->groups);
	return ruling;
}

static bool in_groups(const struct filter *filter, const struct ruling *ruling, u64 mask)
{
	if (!filter->groups.text)
		return true;
	return mask ? mask & ruling->groups : filter->groups.ungrouped;
}

static bool message_matches(const regex_t *regex, const struct tchan_event *event)
{
	char room[TCHAN_MESSAGE_MAX + 1];
	struct tchan_text message = { .data = room, .size = TCHAN_MESSAGE_MAX };

	event_message(event, &message);
	room[message.length] = '\0';
	return !regexec(regex, room, 1, &(regmatch_t){ .rm_eo = (regoff_t)message.length },
			REG_STARTEND);
}

/* Both lists are tried, so that a warning about one does not depend on the other. */
static bool task_passes(struct filter *filter, const struct tchan_event *event)
{
	const bool unknown = filter->processes.count && event->process == TCHAN_NO_PROCESS;
	const bool by_process = !unknown && ranges_hold(&filter->processes, event->process);
	const bool by_pid = ranges_hold(&filter->pids, event->pid) ||
			    (event->has_about && ranges_hold(&filter->pids, event->about_pid));

	filter->process_unknown |= unknown;
	filter->process_found |= by_process;
	filter->pid_found |= by_pid;
	return by_pid && by_process;
}

static bool passes_at_any_time(struct filter *filter, const struct tchan_event *event)
{
	const struct ruling *ruling;

	if (!event->channel)
		return true;
	ruling = judge(filter, event->channel);
	if (!ruling->selected || !ranges_hold(&filter->cpus, event->cpu))
		return false;
	/* A lost record might have passed the remaining filters, so its loss is shown. */
	if (event->type != TCHAN_EVENT_RECORD)
		return true;
	if (!task_passes(filter, event))
		return false;
	if (!event->site)
		return true;
	if (filter->level && event->level > filter->level)
		return false;
	return in_groups(filter, ruling, event->mask) && where_holds(&filter->where, event) &&
	       (!filter->grep || message_matches(filter->grep, event));
}

bool filter_passes(struct filter *filter, const struct tchan_event *event)
{
	const bool passed = passes_at_any_time(filter, event);

	return window_is_set(&filter->window) ? window_holds(&filter->window, event,
							     passed) : passed;
}

static void require_host_ids(const struct ranges *ids, const char *option)
{
	if (!ids->count || !container_has_own(NAMESPACE_PID))
		return;
	for (size_t i = 0; i < ids->count; i++) {
		const struct range *range = &ids->items[i];

		for (u32 pid = MAX(range->first, 1); pid <= MIN(range->last, PID_MAX_LIMIT); pid++)
			if (getpgid((pid_t)pid) >= 0)
				fail("%s: %u is a task of this PID namespace, but %s", option, pid,
				     "records have the host's ids; run tracectl on the host");
	}
}

void filter_require_host_pids(const struct filter *filter)
{
	require_host_ids(&filter->pids, "--pid");
	require_host_ids(&filter->processes, "--process");
}

static void warn_of_namespace(const char *option)
{
	if (container_has_own(NAMESPACE_PID))
		note("warning: %s matched no record; %s", option,
		     "records have the host's ids, and not those of this PID namespace");
}

void filter_warn(const struct filter *filter)
{
	where_warn(&filter->where);
	if (filter->pids.count && !filter->pid_found)
		warn_of_namespace("--pid");
	if (filter->process_unknown)
		note("warning: %s does not record processes, so --process %s",
		     filter->process_found ? "a part of the input" : "the input",
		     "cannot match it; use --pid");
	else if (filter->processes.count && !filter->process_found)
		warn_of_namespace("--process");
}

void filter_free(struct filter *filter)
{
	free(filter->groups.text);
	free(filter->cpus.items);
	free(filter->pids.items);
	free(filter->processes.items);
	where_free(&filter->where);
	window_free(&filter->window);
	if (filter->grep)
		regfree(filter->grep);
	free(filter->grep);
}
