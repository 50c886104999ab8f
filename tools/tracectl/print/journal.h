/* SPDX-License-Identifier: GPL-2.0 */
/* The sink that writes each event to systemd's journal. */
#ifndef TRACECTL_JOURNAL_H
#define TRACECTL_JOURNAL_H

#include "input/sink.h"

/* Fails if the journal cannot be reached. */
struct sink *journal_sink_new(void);

#endif /* TRACECTL_JOURNAL_H */
