/* SPDX-License-Identifier: GPL-2.0 */
/* From a captured call to its ring. Any context, with preemption off. */
#ifndef _TCHAN_RECORD_H
#define _TCHAN_RECORD_H

#include <linux/tracechan.h>

#include "channel/gate.h"

/*
 * Whether the site is interned, with one of @levels as its bit, and the channel is
 * registered and wants nothing but a record.
 */
static __always_inline bool tchan_record_is_direct(const struct tchan_channel *chan,
						   const struct tchan_site *site, u8 levels)
{
	/* Single bytes, and as plain loads one instruction fewer. */
	if (unlikely(!data_race(site->ready & chan->direct & levels)))
		return false;
	/* The bits before what they vouch for. Pairs with tchan_site_intern() and gate.c. */
	smp_rmb();
	return true;
}

/* Plans the site, and interns it if that can be done. */
void tchan_record_prepare(const struct tchan_channel *chan, struct tchan_site *site, bool packed);

/* The slow path, for a site that has been prepared. @payload has room for a stack id after it. */
void tchan_record_slowly(const struct tchan_channel *chan, const struct tchan_site *site,
			 bool packed, void *payload, size_t size);

/* Counts a record that could not be captured. */
void tchan_record_refuse(const struct tchan_channel *chan);

#endif /* _TCHAN_RECORD_H */
