/* SPDX-License-Identifier: GPL-2.0 */
/* Recognising a compressed file. */
#ifndef TRACECTL_COMPRESSION_H
#define TRACECTL_COMPRESSION_H

#include "util/buffer.h"

/* Fails, naming the compressor, if @start is the beginning of a compressed file. */
void compression_refuse(const struct buffer *start, const char *origin);

#endif /* TRACECTL_COMPRESSION_H */
