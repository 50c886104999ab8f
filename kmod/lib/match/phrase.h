/* SPDX-License-Identifier: GPL-2.0 */
/* Looking for a phrase in the message of a record. Letter case does not count. Any context. */
#ifndef _TCHAN_LIB_PHRASE_H
#define _TCHAN_LIB_PHRASE_H

#include "lib/image/event.h"
#include "lib/text/word.h"

bool tchan_phrase_is_in(struct tchan_word phrase, const struct tchan_text *message);

/*
 * Whether any record of the site of @event could have @phrase, given that this one has @message.
 * In doubt, it returns true.
 */
bool tchan_phrase_may_come(struct tchan_word phrase, const struct tchan_event *event,
			   const struct tchan_text *message);

#endif /* _TCHAN_LIB_PHRASE_H */
