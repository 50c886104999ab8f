/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Accounts for every record number of every ring: each is queued once, as a
 * record or as part of a loss. May sleep.
 */
#ifndef _TCHAN_LIB_LEDGER_H
#define _TCHAN_LIB_LEDGER_H

#include "merge.h"

/**
 * struct tchan_ledger - the rings of one run
 * @store: holds the accounts and the merge's heap
 * @accounts: by channel id and CPU
 * @nr_accounts: how many
 * @merge: their events
 * @freezes: the lane of TCHAN_EVENT_FROZEN, which may lie ahead of other notices
 * @notices: the lane of the other events that belong to no ring
 */
struct tchan_ledger {
	struct tchan_store store;
	struct tchan_node *accounts;
	size_t nr_accounts;
	struct tchan_merge merge;
	struct tchan_lane freezes;
	struct tchan_lane notices;
};

/* Starts a zeroed ledger, or frees a used one and starts it again. */
void tchan_ledger_reset(struct tchan_ledger *ledger, size_t *used);

/* These return 0, -EBADMSG for a damaged chunk, -E2BIG or -ENOMEM. */
int tchan_ledger_block(struct tchan_ledger *ledger, struct tchan_catalog *catalog,
		       const struct tchan_chunk *chunk);
int tchan_ledger_more(struct tchan_ledger *ledger, const struct tchan_chunk *chunk, u64 now_ns);
int tchan_ledger_total(struct tchan_ledger *ledger, struct tchan_catalog *catalog,
		       const struct tchan_chunk *chunk);

/* Queues an event that belongs to no ring. */
int tchan_ledger_notice(struct tchan_ledger *ledger, const struct tchan_notice *notice);

#endif /* _TCHAN_LIB_LEDGER_H */
