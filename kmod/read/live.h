/* SPDX-License-Identifier: GPL-2.0 */
/* Reading the live run. It consumes nothing. May sleep; one caller at a time. */
#ifndef _TCHAN_LIVE_H
#define _TCHAN_LIVE_H

#include "lib/image/batch.h"
#include "lib/text/selection.h"

struct tchan_live;

/* From now, or with @history from the channels' start. @selection must outlive it. */
struct tchan_live *tchan_live_new(const struct tchan_selection *selection, bool history);
void tchan_live_free(struct tchan_live *live);

/* Starts a new file, which goes on from the same records. */
void tchan_live_restart(struct tchan_live *live);

/*
 * Copies the next records, by time. A pass takes one or more such calls, and covers what the
 * rings held when it began. Returns whether it goes on, or -ENOMEM, which changes nothing.
 */
int tchan_live_read_records(struct tchan_live *live, struct tchan_batch *batch);

/* Fills an empty @batch with definitions that have to precede those records, while any are left. */
void tchan_live_read_definitions(struct tchan_live *live, struct tchan_batch *batch);

/* Has each of its rings ring the alarm, when that has gone well past what was read. */
void tchan_live_set_alarms(const struct tchan_live *live);

#endif /* _TCHAN_LIVE_H */
