// SPDX-License-Identifier: GPL-2.0
/* The filters of tracectl, on the records of the image $FUZZ_IMAGE. The first byte picks one. */
#include <stdio.h>

#include "fuzz.h"
#include "input/reader.h"

static void parse(struct filter *filter, u8 choice, const char *text)
{
	switch (choice % 4) {
	case 0:
		where_add(&filter->where, text);
		break;
	case 1:
		group_choice_add(&filter->groups, text);
		break;
	case 2:
		ranges_parse(&filter->pids, "--pid", text);
		break;
	default:
		filter->window.since = moment_parse("--since", text);
		filter->window.until_ns = U64_MAX;
	}
}

static void ignore_event(struct sink *sink, const struct tchan_event *event)
{
}

static void apply(const struct filter *filter)
{
	static u8 image[1 << 20];
	static size_t size;
	struct sink sink = { .event = ignore_event };
	struct reader reader = { .filter = *filter, .input_name = "the image", .sink = &sink };

	if (!size) {
		FILE *file = fopen(getenv("FUZZ_IMAGE") ?: "", "r");

		assert(file);
		size = fread(image, 1, sizeof(image), file);
		fclose(file);
	}
	buffer_append(&reader.unread, image, size);
	reader_start(&reader);
	reader_abandon(&reader);
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	static struct filter filter;
	static char *text;

	if (!size)
		return 0;
	text = strndup((const char *)data + 1, size - 1);
	filter = (struct filter){};
	if (!setjmp(fuzz_refusal)) {
		parse(&filter, *data, text);
		apply(&filter);
	}
	filter_free(&filter);
	free(text);
	return 0;
}
