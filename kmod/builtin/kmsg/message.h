/* SPDX-License-Identifier: GPL-2.0 */
/* One message of the kernel log, as text. It may hold several lines, or a part of one. */
#ifndef _TCHAN_KMSG_MESSAGE_H
#define _TCHAN_KMSG_MESSAGE_H

#include "base/klog.h"
#include "ring/actor.h"

/* The kernel log keeps no more of a message, or of a line that is made of several. */
#define TCHAN_KMSG_TEXT_SIZE	1024

/**
 * struct tchan_kmsg_message - what one printk() says
 * @origin: when and by whom
 * @text: without the marks for its level
 * @length: of @text, with any newline at its end
 * @level: the kernel's, from LOGLEVEL_EMERG to LOGLEVEL_DEBUG
 * @words: what its format is known as
 * @from_user: it was written to /dev/kmsg
 * @continues: it goes on with its caller's unfinished line, if there is one
 * @is_whole: its last line is finished, even without a newline
 * @cut: there was more
 * @is_old: it was printed before the channel started
 */
struct tchan_kmsg_message {
	struct tchan_origin origin;
	const char *text;
	size_t length;
	int level;
	enum tchan_words words;
	bool from_user;
	bool continues;
	bool is_whole;
	bool cut;
	bool is_old;
};

/* Prints the text into @buffer, which has TCHAN_KMSG_TEXT_SIZE bytes. Any context. */
void tchan_kmsg_message_format(struct tchan_kmsg_message *message,
			       const struct tchan_printk *printk, void *buffer);

#endif /* _TCHAN_KMSG_MESSAGE_H */
