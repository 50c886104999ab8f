/* SPDX-License-Identifier: GPL-2.0 */
/* The mask of --group. Unlike a channel's own, it may hold names from several channels. */
#ifndef TRACECTL_GROUPS_H
#define TRACECTL_GROUPS_H

#include "kernel/channels.h"

/**
 * struct group_choice - starts as all zeros
 * @text: each --group so far, joined by commas; NULL without one
 * @ungrouped: records whose mask is 0 pass
 */
struct group_choice {
	char *text;
	bool ungrouped;
};

/* A bad @arg is a usage error. */
void group_choice_add(struct group_choice *filter, const char *arg);

/* The bits that pass in a channel with these @groups. */
u64 group_choice_mask(const struct group_choice *filter, const char *const *groups);

/* Fails on a name that none of the @channels that @patterns select has. */
void group_choice_require(const struct group_choice *filter, const struct channels *channels,
			  const struct words *patterns);

#endif /* TRACECTL_GROUPS_H */
