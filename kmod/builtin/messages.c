// SPDX-License-Identifier: GPL-2.0
/* "messages": marks from user space, to find a moment again in a history. */
#include <linux/tracechan.h>

#include "sources.h"

static TCHAN_DEFINE(messages, "messages");

bool tchan_messages_mark(const char *text)
{
	tchan_info(&messages, 0, "%s", text);
	return tchan_enabled(&messages, 0, TCHAN_INFO);
}

int tchan_messages_init(void)
{
	return tchan_register(&messages);
}

void tchan_messages_exit(void)
{
	tchan_unregister(&messages);
}
