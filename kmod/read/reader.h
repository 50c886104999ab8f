/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A reader of a run, live or saved. It hands out chunks in batches, and takes about 2M
 * whatever the size of the rings. What is overwritten before its turn shows as lost.
 * May sleep; one caller at a time.
 */
#ifndef _TCHAN_READER_H
#define _TCHAN_READER_H

#include "lib/text/selection.h"
#include "memory/saved.h"

struct tchan_reader;

/*
 * Reads @saved, or if that is NULL the live channels: from now, or with @history from their
 * start. @selection must outlive the reader. NULL if memory is short.
 */
struct tchan_reader *tchan_reader_new(const struct tchan_selection *selection,
				      struct tchan_saved_run *saved, bool history);
void tchan_reader_free(struct tchan_reader *reader);

/*
 * Takes the next batch, once the last is used up. The first batch, and one with @restart,
 * begins a file. Returns 0, or -ENOMEM, after which it can be called again.
 */
int tchan_reader_advance(struct tchan_reader *reader, bool restart);

/* Whether more batches are needed for all that there was when the reader last caught up. */
bool tchan_reader_is_behind(const struct tchan_reader *reader);

/* The batch's next chunk, or NULL. It stays the next until it is popped. */
const struct tchan_chunk *tchan_reader_peek(struct tchan_reader *reader);
void tchan_reader_pop(struct tchan_reader *reader);

/* As tchan_live_set_alarms(). */
void tchan_reader_set_alarms(const struct tchan_reader *reader);

#endif /* _TCHAN_READER_H */
