// SPDX-License-Identifier: GPL-2.0
/* In place of tracectl's message.c. */
#include "fuzz.h"
#include "util/message.h"

jmp_buf fuzz_refusal;

void message_set_place(const char *file, unsigned int line)
{
}

void note(const char *format, ...)
{
}

void fail(const char *format, ...)
{
	longjmp(fuzz_refusal, 1);
}

void fail_usage(const char *format, ...)
{
	longjmp(fuzz_refusal, 1);
}
