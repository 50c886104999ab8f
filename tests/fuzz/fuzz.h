/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _TC_FUZZ_H
#define _TC_FUZZ_H

#include <assert.h>
#include <setjmp.h>

#include "lib/text/platform.h"

int LLVMFuzzerTestOneInput(const u8 *data, size_t size);

/* Where tracectl's fail() and fail_usage() go instead of exiting. */
extern jmp_buf fuzz_refusal;

/* Whether @text has nothing that a terminal would act on. */
static inline bool fuzz_is_plain(const char *text, size_t length)
{
	for (size_t i = 0; i < length; i++)
		if (((u8)text[i] < ' ' && text[i] != '\n') || text[i] == 0x7f)
			return false;
	return true;
}

#endif /* _TC_FUZZ_H */
