/* SPDX-License-Identifier: GPL-2.0 */
/* Telling where the lead-up to the latest oops is. */
#ifndef TRACECTL_LEAD_UP_H
#define TRACECTL_LEAD_UP_H

#include "lib/image/summary.h"
#include "kernel.h"

struct lead_up {
	char text[4 * TCHAN_SAVED_AS_MAX + 100];
};

static inline struct lead_up lead_up_of(const struct recorder *recorder)
{
	struct lead_up lead_up = {};
	struct tchan_text text = { .data = lead_up.text, .size = sizeof(lead_up.text) - 1 };

	tchan_lead_up_describe(recorder->lead_up, recorder->saved_as, &text);
	return lead_up;
}

#endif /* TRACECTL_LEAD_UP_H */
