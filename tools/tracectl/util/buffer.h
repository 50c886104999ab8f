/* SPDX-License-Identifier: GPL-2.0 */
/* Bytes in memory that grows as needed. */
#ifndef TRACECTL_BUFFER_H
#define TRACECTL_BUFFER_H

#include <sys/param.h>

#include "message.h"

/* A buffer that is all zeros is empty. @data is aligned well enough to hold chunks. */
struct buffer {
	u8 *data;
	size_t length;
	size_t size;
};

/* Makes room for @length more bytes, and returns where they go. */
static inline void *buffer_reserve(struct buffer *buffer, size_t length)
{
	if (!buffer->data || length > buffer->size - buffer->length) {
		buffer->size = MAX(2 * buffer->size, buffer->length + length + 1);
		buffer->data = need(realloc(buffer->data, buffer->size));
	}
	return buffer->data + buffer->length;
}

static inline void buffer_append(struct buffer *buffer, const void *bytes, size_t length)
{
	memcpy(buffer_reserve(buffer, length), bytes, length);
	buffer->length += length;
}

/* Removes the first @length bytes. */
static inline void buffer_consume(struct buffer *buffer, size_t length)
{
	if (!length)
		return;
	buffer->length -= length;
	memmove(buffer->data, buffer->data + length, buffer->length);
}

#endif /* TRACECTL_BUFFER_H */
