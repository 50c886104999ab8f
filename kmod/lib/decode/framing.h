/* SPDX-License-Identifier: GPL-2.0 */
/* Finding the chunks in bytes that may be damaged or cut off. */
#ifndef _TCHAN_LIB_FRAMING_H
#define _TCHAN_LIB_FRAMING_H

#include "lib/text/platform.h"

/* Offered this many bytes, tchan_framing_next() always makes progress. */
#define TCHAN_FEED_MIN	(128 * 1024)

enum tchan_found {
	TCHAN_FOUND_CHUNK,	/* an intact one */
	TCHAN_FOUND_DAMAGE,
	TCHAN_FOUND_PARTIAL,	/* more bytes are needed; or, after the last, it was cut off */
};

/**
 * struct tchan_framing - starts zeroed
 * @debt: bytes checked, beyond what the bytes taken have paid for
 * @adrift: damage came last, so the next bytes need not be the start of a chunk
 */
struct tchan_framing {
	size_t debt;
	bool adrift;
};

/*
 * Says what @data starts with, and gives its @length: 0 if it needs more bytes. @data is
 * 8-byte aligned. Damage can be of any length, so the caller may have to move the rest.
 */
enum tchan_found tchan_framing_next(struct tchan_framing *framing, const void *data, size_t size,
				    bool last, size_t *length);

#endif /* _TCHAN_LIB_FRAMING_H */
