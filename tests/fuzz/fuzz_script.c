// SPDX-License-Identifier: GPL-2.0
/* Settings files, from their bytes to their words. */
#include "apply/script.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	char *text = memcpy(malloc(size + 1), data, size);
	struct script script = { .name = "file", .at = text, .end = text + size };
	static struct words words;

	words.items = NULL;
	if (!setjmp(fuzz_refusal)) {
		while (script_next(&script, &words)) {
			assert(words.count && !words.items[words.count]);
			for (size_t i = 0; i < words.count; i++)
				assert(words.items[i] >= text &&
				       words.items[i] + strlen(words.items[i]) <= text + size);
			free(words.items);
			words.items = NULL;
		}
	}
	free(words.items);
	free(text);
	return 0;
}
