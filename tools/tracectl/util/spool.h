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
 * struct spool_text - one text in a spool; it starts as all zeros
 * @length: how many bytes have been added in all
 * @staged: the end of the text, which is still in memory
 * @next_staged: the next text that has bytes in memory
 * @extents: how many pieces are in the file
 * @first: the offset of the first piece
 * @last: the offset of the last piece
 */
struct spool_text {
	u64 length;
	struct buffer staged;
	struct spool_text *next_staged;
	u64 extents;
	off_t first;
	off_t last;
};

/* A spool that is all zeros is empty. @staged lists the texts that have bytes in memory. */
struct spool {
	FILE *file;
	struct spool_text *staged;
	size_t nr_staged_bytes;
};

/* Opens a file in $TMPDIR that has no name, and so vanishes when it is closed. */
int spool_temporary_descriptor(void);

/* Writes to such a file, or fails. */
void spool_write_at(int fd, const void *bytes, size_t size, off_t offset);

void spool_add(struct spool *spool, struct spool_text *text, const void *bytes, size_t size);

/* Outputs the bytes of @text from offset @from up to @to. */
void spool_output(struct spool *spool, const struct spool_text *text, u64 from, u64 to);

/* The texts must still exist when this is called. @spool can then be used for new texts. */
void spool_free(struct spool *spool);

#endif /* TRACECTL_SPOOL_H */
