/* SPDX-License-Identifier: GPL-2.0 */
/* Where a reader's bytes come from: the kernel or a file. */
#ifndef TRACECTL_SOURCE_H
#define TRACECTL_SOURCE_H

#include "kernel/kernel.h"
#include "feed.h"

/* --previous and --kept. Its input is an enum tchan_source, which starts as live. */
extern const struct argp source_argp;

/* Checks the names on the command line, and has the kernel open a reader. */
void source_open(struct reader *reader, enum tchan_source source, bool history);

/* Each runs @reader from start to finish. A @path of "-" is stdin. */
void source_run_snapshot(struct reader *reader, enum tchan_source source);
void source_run_file(struct reader *reader, const char *path);

#endif /* TRACECTL_SOURCE_H */
