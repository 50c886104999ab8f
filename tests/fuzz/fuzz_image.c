// SPDX-License-Identifier: GPL-2.0
/* The decoder, and every analysis of what it gives. The input's last byte picks one. */
#include "blame/contention.h"
#include "blame/sleeps.h"
#include "explain/sink.h"
#include "export/chrome.h"
#include "print/printer.h"
#include "print/sections.h"
#include "stats/collector.h"
#include "threads/sink.h"
#include "fuzz.h"
#include "images.h"

static struct sink *choose_sink(const struct reader *reader, u8 choice)
{
	static struct blame_options blame = {
		.keys = { BLAME_LOCK, BLAME_WAITER_STACK, BLAME_HOLDER }, .nr_keys = 3, .top = 2,
	};
	static const struct layout_options layout;
	static struct threads_view view;
	const bool json = choice & 1;

	blame.format = json ? BLAME_JSON : choice & 0x80 ? BLAME_FOLDED : BLAME_TEXT;
	switch (choice / 2 % 8) {
	case 0:
		return print_sink_new(json, &layout);
	case 1:
		return sections_sink_new(json, &layout, true);
	case 2:
		return stats_sink_new(json, 10);
	case 3:
		return chrome_sink_new();
	case 4:
		blame.topic = &contention_topic;
		return contention_sink_new(&blame);
	case 5:
		blame.topic = &sleeps_topic;
		return sleeps_sink_new(&blame, choice >> 6 & 1);
	case 6:
		return explain_sink_new(reader, json ? EXPLAIN_JSON : EXPLAIN_TEXT);
	default:
		view.json = json;
		return threads_sink_new(reader, &view);
	}
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	static struct reader reader;

	if (!size)
		return 0;
	reader = (struct reader){};
	buffer_append(&reader.unread, data, size - 1);
	fuzz_reseal_chunks(reader.unread.data, reader.unread.length);
	reader.sink = choose_sink(&reader, data[size - 1]);
	fuzz_read_image(&reader);
	return 0;
}
