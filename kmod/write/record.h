/* SPDX-License-Identifier: GPL-2.0 */
/* From a captured call to its ring. Any context, with preemption off. */
#ifndef _TCHAN_RECORD_H
#define _TCHAN_RECORD_H

#include <linux/tracechan.h>

#include "channel/gate.h"

/* For a payload that is in registers, this takes a few comparisons and no memory. */
static __always_inline u64 tchan_payload_word(const u64 *payload, size_t size, unsigned int word)
{
	u64 found;

	if (!__builtin_constant_p(size))
		return payload[word];
	/* Or the compiler would put them all on the stack, and index that. */
	found = payload[1];
	OPTIMIZER_HIDE_VAR(found);
	if (size > 16 && word == 2) {
		found = payload[2];
		OPTIMIZER_HIDE_VAR(found);
	}
	if (size > 24 && word == 3) {
		found = payload[3];
		OPTIMIZER_HIDE_VAR(found);
	}
	return found;
}

/* The second look, for a channel on which some records need the slow path. */
static __always_inline bool tchan_record_is_plain(const struct tchan_channel *chan,
						  const struct tchan_site *site, const u64 *payload,
						  size_t size)
{
	/* Pairs with tchan_site_intern(). */
	const unsigned long traits = smp_load_acquire(&site->traits);
	/* A setting that is changing may be seen half done, like any two of them. */
	const unsigned long special = data_race(chan->special) & traits;
	u32 level;

	/* As above. */
	if (data_race(chan->stacked) & (site->first ? site->mask : payload[0]))
		return false;
	if (!special)
		return true;
	if (size < sizeof(u64) + sizeof(level) || special > TCHAN_LEVEL_TRAITS ||
	    !(traits & TCHAN_ANY_LEVEL_TRAIT))
		return false;
	/* Set before the site became ready, and only ever to this value. */
	level = tchan_payload_word(payload, size, data_race(site->level_word));
	return level - TCHAN_ERR < TCHAN_NR_LEVELS && !(special >> (level - TCHAN_ERR) & 1);
}

/*
 * Whether the site is interned, and the channel is registered and wants nothing but a record.
 * Only the words of @payload up to the mask and the level are read, if it has those.
 */
static __always_inline bool tchan_record_is_direct(const struct tchan_channel *chan,
						   const struct tchan_site *site,
						   const u64 *payload, size_t size)
{
	/* As plain loads these take one instruction fewer. Each bit stands for itself. */
	if (unlikely(data_race(site->traits & chan->slow)) &&
	    !tchan_record_is_plain(chan, site, payload, size))
		return false;
	/* The bits before what they vouch for. Pairs with tchan_site_intern() and gate.c. */
	smp_rmb();
	return true;
}

/* Plans the site, and interns it if that can be done. */
void tchan_record_prepare(const struct tchan_channel *chan, struct tchan_site *site, bool packed);

/* The slow path, for a site that has been prepared. @payload has room for a stack id after it. */
void tchan_record_slowly(const struct tchan_channel *chan, struct tchan_site *site,
			 bool packed, void *payload, size_t size);

/* Counts a record that could not be captured. */
void tchan_record_refuse(const struct tchan_channel *chan);

#endif /* _TCHAN_RECORD_H */
