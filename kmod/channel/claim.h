/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Claims: temporary settings that belong to a socket. A channel has its own settings and
 * all claims on it together, so users can overlap, and one who is killed leaves nothing behind.
 */
#ifndef _TCHAN_CLAIM_H
#define _TCHAN_CLAIM_H

#include "core.h"

#define TCHAN_NO_MIN_WAIT	U64_MAX

/**
 * struct tchan_claim - what a socket wants of a channel
 * @least: its groups, level and size. The size is had only where there is room.
 * @min_wait_ns: it wants the waits for locks from this length on; or TCHAN_NO_MIN_WAIT
 */
struct tchan_claim {
	struct tchan_claimed least;
	u64 min_wait_ns;
};

/* Replaces the claim of @portid. Returns 0, -ENOENT for an unknown channel, or -ENOMEM. */
int tchan_claim_make(u32 portid, const char *name, const struct tchan_claim *claim);
void tchan_claim_drop(u32 portid);

/* The setting lock_min_wait_ns, without the claims. Setting it takes tchan_channels_lock. */
u64 tchan_own_min_wait(void);
void tchan_own_min_wait_set(u64 ns);

/* For when a channel's own settings have changed. Under tchan_channels_lock. */
void tchan_claims_update_min_wait(void);

void tchan_claims_exit(void);

#endif /* _TCHAN_CLAIM_H */
