/* SPDX-License-Identifier: GPL-2.0 */
/* A reader's input is where its bytes come from: a run in the kernel, or a file. */
#ifndef TRACECTL_INPUT_H
#define TRACECTL_INPUT_H

#include "feed.h"

/* Checks the names on the command line, and has the kernel open a reader. */
void input_open_run(struct reader *reader, enum tchan_source which_run, bool history);

/* Each runs @reader from start to finish. A @path of "-" is stdin. */
void input_read_run(struct reader *reader, enum tchan_source which_run);
void input_read_file(struct reader *reader, const char *path);

#endif /* TRACECTL_INPUT_H */
