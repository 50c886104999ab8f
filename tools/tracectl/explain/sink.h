/* SPDX-License-Identifier: GPL-2.0 */
/* The sink of "tracectl explain". */
#ifndef TRACECTL_EXPLAIN_SINK_H
#define TRACECTL_EXPLAIN_SINK_H

#include "input/reader.h"

enum explain_format {
	EXPLAIN_TEXT,
	EXPLAIN_JSON,
	EXPLAIN_BRIEF,	/* the cause, the suspect and the signature, with no end of line */
};

/* @reader is the one that will feed the sink, and must outlive it. */
struct sink *explain_sink_new(const struct reader *reader, enum explain_format format);

#endif /* TRACECTL_EXPLAIN_SINK_H */
