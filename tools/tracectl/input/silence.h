/* SPDX-License-Identifier: GPL-2.0 */
/* Saying on stderr why a stream has nothing to show. */
#ifndef TRACECTL_SILENCE_H
#define TRACECTL_SILENCE_H

#include "filter/filter.h"

/**
 * struct silence - what a stream has already explained; it starts as all zeros
 * @checked_ns: when the recorder was last asked
 * @frozen: the recorder was frozen at that time
 * @causes: for each of the filter's channel patterns, a bit for each cause that held then
 */
struct silence {
	u64 checked_ns;
	bool frozen;
	unsigned int causes[TCHAN_MAX_PATTERNS];
};

/*
 * Says what has newly silenced the channels that @filter names. It asks the recorder once a
 * second at the most, unless @at_once. Call it just before a read, since it discards any alarm.
 */
void silence_explain(struct silence *silence, const struct filter *filter, bool at_once);

#endif /* TRACECTL_SILENCE_H */
