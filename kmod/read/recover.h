/* SPDX-License-Identifier: GPL-2.0 */
/* Reading a saved run: all of it that is intact, and how much was not. May sleep. */
#ifndef _TCHAN_RECOVER_H
#define _TCHAN_RECOVER_H

#include "channel/selection.h"
#include "memory/batch.h"
#include "memory/saved.h"

struct tchan_recovery;

/* NULL if memory is short. @saved and @selection must outlive it. */
struct tchan_recovery *tchan_recovery_new(struct tchan_saved_run *saved,
					  const struct tchan_selection *selection);
void tchan_recovery_free(struct tchan_recovery *recovery);

/* Goes back to the start of the file. */
void tchan_recovery_rewind(struct tchan_recovery *recovery);

/* Adds the next chunks to @batch. Returns whether there are more. */
bool tchan_recovery_read(struct tchan_recovery *recovery, struct tchan_batch *batch);

#endif /* _TCHAN_RECOVER_H */
