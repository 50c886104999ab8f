// SPDX-License-Identifier: GPL-2.0
#include <linux/printk.h>

#include "base/clock.h"
#include "message.h"

/* A level may come from an argument, so the marks are looked for in the text and not the format. */
static void take_marks(struct tchan_kmsg_message *message)
{
	int mark;

	while ((mark = printk_get_level(message->text))) {
		if (mark == 'c')
			message->continues = true;
		else if (message->level == LOGLEVEL_DEFAULT)
			message->level = mark - '0';
		message->text += 2;
		message->length -= 2;
	}
}

void tchan_kmsg_message_format(struct tchan_kmsg_message *message,
			       const struct tchan_printk *printk, void *buffer)
{
	va_list args;
	size_t length;
	u64 ticks;

	*message = (struct tchan_kmsg_message){
		.text = buffer,
		.level = printk->level,
		.words = printk->words,
		.from_user = printk->facility,
		.is_whole = printk->facility || printk->of_device,
	};
	tchan_origin_here(&message->origin, tchan_clock_read(&ticks));

	va_copy(args, *printk->text.va);
	length = vsnprintf(buffer, TCHAN_KMSG_TEXT_SIZE, printk->text.fmt, args);
	va_end(args);
	message->cut = length >= TCHAN_KMSG_TEXT_SIZE;
	message->is_whole |= message->cut;
	message->length = message->cut ? TCHAN_KMSG_TEXT_SIZE - 1 : length;

	if (!message->from_user)
		take_marks(message);
	if (message->level == LOGLEVEL_DEFAULT)
		message->level = data_race(default_message_loglevel);	/* a sysctl */
	message->level &= LOGLEVEL_DEBUG;
}
