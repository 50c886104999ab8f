/* SPDX-License-Identifier: GPL-2.0 */
/* The mask of --group. Unlike a channel's own, it may hold names from several channels. */
#ifndef TRACECTL_GROUPS_H
#define TRACECTL_GROUPS_H

#include "kernel/channels.h"

/**
 * struct group_choice - the groups that --group chooses; it starts as all zeros
 * @text: each --group so far, joined by commas; NULL without one
 * @ungrouped: records that are in no group pass
 */
struct group_choice {
	char *text;
	bool ungrouped;
};

/* Adds the value of one --group. A bad @arg is a usage error. */
void group_choice_add(struct group_choice *filter, const char *arg);

/* Returns the bits that pass in a channel whose groups have the names @groups. */
u64 group_choice_mask(const struct group_choice *filter, const char *const *groups);

/* Fails if --group has a name that is no group of any channel that @patterns select. */
void group_choice_require(const struct group_choice *filter, const struct channels *channels,
			  const struct words *patterns);

#endif /* TRACECTL_GROUPS_H */
