// SPDX-License-Identifier: GPL-2.0
/* Recognises a compressed file by its first bytes, to say how to read it. */
#include "compression.h"

void compression_refuse(const struct buffer *start, const char *origin)
{
	static const struct {
		const char *program;
		const char *magic;
	} formats[] = {
		{ "gzip", "\x1f\x8b" },
		{ "xz", "\3757zXZ" },
		{ "zstd", "\x28\xb5\x2f\xfd" },
		{ "bzip2", "BZh" },
		{ "lz4", "\x04\x22\x4d\x18" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
		const size_t length = strlen(formats[i].magic);

		if (start->length >= length && !memcmp(start->data, formats[i].magic, length))
			fail("%s is compressed with %s; pipe it in, as in '%s -dc FILE | %s'",
			     origin, formats[i].program, formats[i].program, "tracectl report -");
	}
}
