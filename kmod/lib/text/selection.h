/* SPDX-License-Identifier: GPL-2.0 */
/* A choice of channels by their names. */
#ifndef _TCHAN_LIB_SELECTION_H
#define _TCHAN_LIB_SELECTION_H

#include "setting.h"

/**
 * struct tchan_selection - which channels to read
 * @patterns: as for tchan_channel_matches()
 * @count: how many there are; 0 selects every channel
 * @exact: the patterns are plain names instead
 */
struct tchan_selection {
	const char *const *patterns;
	unsigned int count;
	bool exact;
};

static inline bool tchan_selection_has(const struct tchan_selection *selection, const char *name)
{
	unsigned int i;

	for (i = 0; i < selection->count; i++)
		if (selection->exact ? !strcmp(selection->patterns[i], name) :
				       tchan_channel_matches(selection->patterns[i], name))
			return true;
	return !selection->count;
}

#endif /* _TCHAN_LIB_SELECTION_H */
