/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Any number of texts that grow at once and are output later. They share a few
 * megabytes of memory, and beyond that one temporary file.
 */
#ifndef TRACECTL_SPOOL_H
#define TRACECTL_SPOOL_H

#include <stdio.h>

#include "buffer.h"

/**
 * struct spool_text - starts as all zeros
 * @length: all that was added
 * @staged: the end of it, which is not in the file
 * @next_staged: in the spool's list
 * @extents: how many pieces are in the file
 * @first: the offset of the first piece
 * @last: and of the last
 */
struct spool_text {
	u64 length;
	struct buffer staged;
	struct spool_text *next_staged;
	u64 extents;
	off_t first;
	off_t last;
};

/* Starts as all zeros. */
struct spool {
	FILE *file;
	struct spool_text *staged;
	size_t nr_staged_bytes;
};

/* A file without a name, in $TMPDIR. */
FILE *spool_temporary_file(void);

void spool_add(struct spool *spool, struct spool_text *text, const void *bytes, size_t size);

/* Outputs the bytes of @text from offset @from up to @to. */
void spool_output(struct spool *spool, const struct spool_text *text, u64 from, u64 to);

/* Call it while the texts still exist. @spool can then be used for new ones. */
void spool_free(struct spool *spool);

#endif /* TRACECTL_SPOOL_H */
