// SPDX-License-Identifier: GPL-2.0
#include "messages.h"

static TCHAN_DEFINE(messages, "messages", .flags = TCHAN_NO_ERRORS);

bool tchan_messages_mark(const char *text)
{
	tchan_info(&messages, 0, "%s", text);
	return tchan_enabled(&messages, 0, TCHAN_INFO);
}

struct tchan_builtin tchan_messages_builtin = { .channel = &messages };
