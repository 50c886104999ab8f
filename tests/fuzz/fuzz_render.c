// SPDX-License-Identifier: GPL-2.0
/* The renderer. The input is a format, a NUL, and arguments: a kind, a value, a blob's bytes. */
#include "lib/image/render.h"
#include "fuzz.h"

/* Each blob is an allocation of its own, so that ASan sees a read past it. */
static unsigned int take_args(const u8 *at, const u8 *end, struct tchan_arg *args)
{
	unsigned int count = 0;

	while (count < TCHAN_MAX_ARGS && end - at > (long)sizeof(u64)) {
		struct tchan_arg *arg = &args[count++];
		const enum tchan_arg_kind kind = *at++ % 3;
		size_t length;

		*arg = (struct tchan_arg){ .value = tchan_load(at, kind == TCHAN_ARG_32 ? 4 : 8) };
		at += sizeof(u64);
		if (kind != TCHAN_ARG_BLOB)
			continue;
		length = tchan_min(arg->value & TCHAN_BLOB_LENGTH, end - at);
		arg->value = (arg->value & (TCHAN_BLOB_CUT | TCHAN_BLOB_TEXT)) | length;
		arg->bytes = memcpy(malloc(length), at, length);
		at += length;
	}
	return count;
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	static char message[TCHAN_MESSAGE_MAX], escaped[4 * TCHAN_MESSAGE_MAX];
	struct tchan_text text = TCHAN_TEXT(message), line = TCHAN_TEXT(escaped);
	char *format = strndup((const char *)data, size);
	struct tchan_arg args[TCHAN_MAX_ARGS];
	const unsigned int count = take_args(data + tchan_min(strlen(format) + 1, size),
					     data + size, args);

	tchan_render(format, args, count, &text);
	assert(text.length <= sizeof(message));
	tchan_text_escaped(&line, text.data, text.length);
	assert(!line.cut && fuzz_is_plain(escaped, line.length) &&
	       !memchr(escaped, '\n', line.length));

	for (unsigned int i = 0; i < count; i++)
		free((void *)args[i].bytes);
	free(format);
	return 0;
}
