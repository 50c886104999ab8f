// SPDX-License-Identifier: GPL-2.0
/* The text of tracepoints. The input is a site's text, a NUL, and a record's payload. */
#include "tracepoints/tracepoints.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	static const struct tchan_site_def def = { .type = TCHAN_SITE_TRACEPOINT };
	static char scratch[TCHAN_MESSAGE_MAX], escaped[TCHAN_LINE_MAX];
	char *definition = strndup((const char *)data, size);
	const size_t start = tchan_min(strlen(definition) + 1, size);
	const size_t length = tchan_min(size - start, TCHAN_BLOCK_DATA);
	/* The payload is an allocation of its own, so that ASan sees a read past it. */
	u8 *payload = memcpy(malloc(length ?: 1), data + start, length);
	const struct tchan_site_info site = { .def = &def, .text = definition };
	const struct tchan_event event = {
		.site = &site, .nr_args = 1, .args = { { length, payload } },
	};
	const struct tchan_run old = { .release = "6.1", .machine = "x86_64" };
	const struct tchan_run new = { .release = "7.3", .hz = 300 };
	struct tchan_text line = TCHAN_TEXT(escaped);

	tracepoints_take_run(size % 2 ? &old : &new);
	event_escaped_message(&event, scratch, &line);
	tchan_event_escaped_message(&event, scratch, &line);
	assert(fuzz_is_plain(escaped, line.length) && !memchr(escaped, '\n', line.length));

	tracepoints_forget();
	free(payload);
	free(definition);
	return 0;
}
