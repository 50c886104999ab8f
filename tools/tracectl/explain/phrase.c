// SPDX-License-Identifier: GPL-2.0
/* Short texts for an explanation. They are not escaped yet. */
#include <stdio.h>

#include "phrase.h"
#include "plumbing.h"

#define NS_PER_SECOND	1000000000ULL
#define STACK_FUNCTIONS	3

struct phrase phrase_of_frame(const struct frame *frame)
{
	struct phrase phrase = { "an unknown place" };

	if (frame)
		snprintf(phrase.text, sizeof(phrase.text),
			 frame->module ? "%.150s [%.60s]" : "%.150s",
			 frame->function, frame->module);
	return phrase;
}

struct phrase phrase_of_stack(const struct frames *frames)
{
	struct phrase phrase = phrase_of_frame(frames->caller);
	size_t index = plumbing_skip(frames, 0);
	int length = 0;

	for (size_t count = 0; count < STACK_FUNCTIONS && index < frames->count; count++) {
		const struct frame *frame = frames->items[index];

		if (count && plumbing_is_dispatcher(frame))
			break;
		length += snprintf(phrase.text + length, sizeof(phrase.text) - length, "%s%.80s",
				   count ? " < " : "", phrase_of_frame(frame).text);
		index = plumbing_skip(frames, index + 1);
	}
	return phrase;
}

struct phrase phrase_of_task(const char *comm, u32 pid)
{
	struct phrase phrase;

	snprintf(phrase.text, sizeof(phrase.text), "%.64s-%u", comm, pid);
	return phrase;
}

struct phrase phrase_of_time(u64 time_ns)
{
	struct phrase phrase;

	snprintf(phrase.text, sizeof(phrase.text), "%llu.%06llu", time_ns / NS_PER_SECOND,
		 time_ns % NS_PER_SECOND / 1000);
	return phrase;
}

struct phrase phrase_of_age(u64 ns)
{
	static const struct {
		u64 ns;
		const char *name;
	} units[] = {
		{ 3600 * NS_PER_SECOND, "h" }, { 60 * NS_PER_SECOND, "min" },
		{ NS_PER_SECOND, "s" }, { 1000000, "ms" }, { 1000, "us" },
	};
	struct phrase phrase;
	size_t i = 0;
	double value;

	while (i + 1 < ARRAY_SIZE(units) && ns < units[i].ns)
		i++;
	value = (double)ns / (double)units[i].ns;
	snprintf(phrase.text, sizeof(phrase.text), "%.*f %s", value < 10, value, units[i].name);
	return phrase;
}
