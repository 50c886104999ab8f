/* SPDX-License-Identifier: GPL-2.0 */
/* Formats quantities for people, as arguments for printf(): human_duration(ns).text */
#ifndef TRACECTL_HUMAN_H
#define TRACECTL_HUMAN_H

#include "lib/text/quantity.h"

struct human {
	char text[32];
};

static inline struct human human_duration(u64 ns)
{
	struct human human = {};

	tchan_text_duration(&TCHAN_TEXT(human.text), ns);
	return human;
}

static inline struct human human_bytes(u64 bytes)
{
	struct human human = {};

	tchan_text_bytes(&TCHAN_TEXT(human.text), bytes);
	return human;
}

/* Formats @part as a percentage of @total, which must not be 0. */
static inline struct human human_share(u64 part, u64 total)
{
	struct human human = {};

	tchan_text_share(&TCHAN_TEXT(human.text), part, total);
	return human;
}

#endif /* TRACECTL_HUMAN_H */
