/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A claim is a temporary setting that belongs to a netlink socket. A channel records what its
 * own settings or any claim on it ask for. So users can overlap, and one who is killed leaves
 * nothing switched on.
 */
#ifndef _TCHAN_CLAIM_H
#define _TCHAN_CLAIM_H

#include "channel/core.h"
#include "recorder.h"

#define TCHAN_NOT_CLAIMED	U64_MAX

/**
 * struct tchan_claim - what a socket wants of a channel
 * @least: the groups, level and size that it is to have at least. The size is a wish, which
 *	is met only where there is room.
 * @most: for each of tchan_recorder_settings, the highest value that the socket can do with,
 *	or TCHAN_NOT_CLAIMED. Such a setting is a threshold, like lock_min_wait_ns.
 */
struct tchan_claim {
	struct tchan_claimed least;
	u64 most[TCHAN_MAX_RECORDER_SETTINGS];
};

/* Replaces the claim of @portid. Returns 0, -ENOENT for an unknown channel, or -ENOMEM. */
int tchan_claim_make(u32 portid, const char *name, const struct tchan_claim *claim);
void tchan_claim_drop(u32 portid);

/* Works out the recorder's settings that can be claimed, after any setting has changed. */
void tchan_claims_update_thresholds(void);

void tchan_claims_exit(void);

#endif /* _TCHAN_CLAIM_H */
