/* SPDX-License-Identifier: GPL-2.0 */
/* The channels of the recorder or of an image, and the names that select them. */
#ifndef TRACECTL_CHANNELS_H
#define TRACECTL_CHANNELS_H

#include "lib/decode/decoder.h"
#include "util/words.h"

/*
 * A channel's settings and counters. A channel from an image has only @name and @groups.
 * For each group, @levels has the bit 1 << level if a call site of that level is in the group.
 */
struct channel {
	char *name;
	char *groups[TCHAN_MAX_GROUPS];
	u16 levels[TCHAN_MAX_GROUPS];
	u64 mask;
	unsigned int level;
	u64 stack_mask;
	unsigned int echo_level;
	enum tchan_on_check on_check;
	u64 size;
	bool registered;
	bool persistent;
	u64 written;
	u64 overwritten;
	u64 refused;
};

/* The channels are sorted by name. */
struct channels {
	struct channel *items;
	size_t count;
};

/* Returns 0, or -errno. After an error there is nothing to free. */
int channels_try_kernel(struct channels *channels);

/*
 * For a command that changes something, and lists the channels only to give better messages.
 * If reading is refused, it returns false and no channels, and the change speaks for itself.
 */
bool channels_if_readable(struct channels *channels);

struct channels channels_of_kernel(void);
struct channels channels_of_image(const struct tchan_decoder *decoder);
void channels_free(struct channels *channels);

static inline const char *const *channel_groups(const struct channel *channel)
{
	return (const char *const *)channel->groups;
}

bool channel_has_groups(const struct channel *channel);

/* Whether one of @patterns matches @name, or there are none. */
bool patterns_select(const struct words *patterns, const char *name);

/* Fails if no channel could ever match @pattern. */
void channels_check_pattern(const char *pattern);

/* Fails, with a suggestion, unless each of @patterns matches a channel. */
void channels_require(const struct channels *channels, const struct words *patterns);

/* Fails in the same way for one @pattern. The message says that there is no such @what. */
void channels_require_one(const struct channels *channels, const char *pattern, const char *what);

/* Prints a note for each of @patterns that matches no channel yet. Returns true if any did so. */
bool channels_await(const struct channels *channels, const struct words *patterns);

#endif /* TRACECTL_CHANNELS_H */
