// SPDX-License-Identifier: GPL-2.0
/*
 * Where a site has only numbers, its messages differ in few kinds of character. A stretch of the
 * phrase without any of those can only come from the fixed text, which every message has.
 */
#include "lib/image/fields.h"
#include "lib/text/conversion.h"
#include "phrase.h"

#define DECIMAL	"0123456789+- "
#define HEX	"abcdefx"

/* A set of characters, in lower case. */
struct alphabet {
	u64 bits[4];
};

static void add(struct alphabet *alphabet, const char *letters)
{
	for (; *letters; letters++)
		alphabet->bits[(u8)*letters / 64] |= BIT_ULL((u8)*letters % 64);
}

static bool has(const struct alphabet *alphabet, char c)
{
	const u8 letter = tchan_lower(c);

	return alphabet->bits[letter / 64] & BIT_ULL(letter % 64);
}

bool tchan_phrase_is_in(struct tchan_word phrase, const struct tchan_text *message)
{
	const size_t length = tchan_word_length(phrase);

	for (size_t start = 0; start + length <= message->length; start++) {
		size_t same = 0;

		while (same < length &&
		       tchan_lower(message->data[start + same]) == tchan_lower(phrase.start[same]))
			same++;
		if (same == length)
			return true;
	}
	return false;
}

/* These two add what the values can print. They return false if that could be anything. */
static bool add_conversions(struct alphabet *varying, const char *format)
{
	struct tchan_conversion conversion = { .end = format };

	while (tchan_conversion_next(conversion.end, &conversion) && conversion.type) {
		if (!strchr("diuoxX%", conversion.type))
			return false;
		if (conversion.type != '%')
			add(varying, DECIMAL);
		if (tchan_lower(conversion.type) == 'x')
			add(varying, HEX);
	}
	return true;
}

static bool add_fields(struct alphabet *varying, const struct tchan_event *event)
{
	static const char *const letters[TCHAN_VALUE_ARRAY + 1] = {
		[TCHAN_VALUE_COUNT] = "",
		[TCHAN_VALUE_BYTES] = ".kmgtpeib",
		[TCHAN_VALUE_BYTES_OF] = ".kmgtpeib%of",
		[TCHAN_VALUE_PERCENT] = "",
		[TCHAN_VALUE_DURATION] = ".nums",
		[TCHAN_VALUE_RATIO] = "./",
		[TCHAN_VALUE_HEX] = HEX,
	};
	struct tchan_field field;

	tchan_for_each_field(&field, event) {
		if (!letters[field.kind])
			return false;
		add(varying, DECIMAL);
		add(varying, letters[field.kind]);
	}
	/* A dump has "1 byte", but "2 bytes". */
	if (tchan_event_is(event, TCHAN_SITE_HEXDUMP))
		add(varying, "s");
	return true;
}

bool tchan_phrase_may_come(struct tchan_word phrase, const struct tchan_event *event,
			   const struct tchan_text *message)
{
	const bool has_format = event->site->def->type <= TCHAN_SITE_CHECK;
	struct alphabet varying = {};

	if (message->cut || event->has_about ||
	    !(has_format ? add_conversions(&varying, event->site->text) :
			   add_fields(&varying, event)))
		return true;
	while (!tchan_word_empty(phrase)) {
		struct tchan_word fixed = { phrase.start, phrase.start };

		while (fixed.end < phrase.end && !has(&varying, *fixed.end))
			fixed.end++;
		if (!tchan_phrase_is_in(fixed, message))
			return false;
		phrase.start = fixed.end + (fixed.end < phrase.end);
	}
	return true;
}
