/* SPDX-License-Identifier: GPL-2.0 */
/* The sink that writes each event to systemd's journal. */
#ifndef TRACECTL_JOURNAL_H
#define TRACECTL_JOURNAL_H

#include "input/position.h"
#include "input/sink.h"

/* Fails if the journal cannot be reached. @position is that of the reader, or NULL. */
struct sink *journal_sink_new(struct position *position);

#endif /* TRACECTL_JOURNAL_H */
