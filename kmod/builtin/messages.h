/* SPDX-License-Identifier: GPL-2.0 */
/* The channel "messages": marks from user space, to find a moment again in a history. */
#ifndef _TCHAN_MESSAGES_H
#define _TCHAN_MESSAGES_H

#include "builtin.h"

extern struct tchan_builtin tchan_messages_builtin;

/* Records a mark. Returns false if the channel's level hides it. */
bool tchan_messages_mark(const char *text);

#endif /* _TCHAN_MESSAGES_H */
