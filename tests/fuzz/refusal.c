// SPDX-License-Identifier: GPL-2.0
/* In place of tracectl's message.c. */
#include "util/message.h"
#include "fuzz.h"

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

void fail_with(int status, const char *format, ...)
{
	longjmp(fuzz_refusal, 1);
}

void fail_usage(const char *format, ...)
{
	longjmp(fuzz_refusal, 1);
}
