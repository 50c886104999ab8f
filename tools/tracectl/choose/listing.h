/* SPDX-License-Identifier: GPL-2.0 */
/* The listings of "tracectl events" and "tracectl sites". */
#ifndef TRACECTL_LISTING_H
#define TRACECTL_LISTING_H

#include "kernel/choices.h"

/* Lists what @patterns match, or with @only_chosen what the choices want on of that. */
void listing_of_candidates(const struct choices *patterns, bool only_chosen, bool json);

/* Lists the choices of @kind that are in force. */
void listing_of_choices(enum tchan_choice_kind kind, bool json);

#endif /* TRACECTL_LISTING_H */
