/* SPDX-License-Identifier: GPL-2.0 */
/* The sink of "tracectl threads", which prints a thread dump once it has the whole image. */
#ifndef TRACECTL_THREADS_SINK_H
#define TRACECTL_THREADS_SINK_H

#include "input/reader.h"
#include "print.h"

/* @reader is the one that will feed the sink. Both arguments must outlive the sink. */
struct sink *threads_sink_new(const struct reader *reader, const struct threads_view *view);

#endif /* TRACECTL_THREADS_SINK_H */
