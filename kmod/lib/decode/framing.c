// SPDX-License-Identifier: GPL-2.0
#include "lib/image/chunk.h"
#include "framing.h"

/*
 * Input that is all false headers would cost a 64 KiB check for every 8 bytes.
 * So each byte taken pays for a few bytes of checking, and a header that would
 * run up too much debt counts as damage. Accidental damage gets nowhere near.
 */
#define CHECKS_PER_BYTE	16
#define DEBT_MAX	(4UL << 20)

/* To get at a misaligned chunk, the caller has to move its input, which adds to the debt. */
#define MOVE_COST	TCHAN_FEED_MIN

#define CHECKED_FROM	offsetof(struct tchan_chunk, type)

struct window {
	const void *data;
	size_t size;
	bool last;
	size_t debt;
};

static bool size_plausible(const struct tchan_chunk *chunk)
{
	return chunk->size >= sizeof(*chunk) && !(chunk->size % TCHAN_CHUNK_ALIGN);
}

static bool afford(struct window *window, size_t offset, size_t bytes)
{
	if (window->debt + bytes > DEBT_MAX + offset * CHECKS_PER_BYTE)
		return false;
	window->debt += bytes;
	return true;
}

/* A copy, since a file that was cut off leaves whatever is joined to it at any alignment. */
static struct tchan_chunk header_at(const struct window *window, size_t offset)
{
	struct tchan_chunk header;

	memcpy(&header, window->data + offset, sizeof(header));
	return header;
}

/* Whether the bytes at @offset begin like a chunk, as far as there are any. */
static bool has_sync(const struct window *window, size_t offset)
{
	const u32 sync = TCHAN_CHUNK_SYNC;
	const u8 *bytes = window->data + offset;

	return *bytes == (u8)sync &&
	       !memcmp(bytes, &sync, tchan_min(window->size - offset, sizeof(sync)));
}

static enum tchan_found probe(struct window *window, size_t offset)
{
	struct tchan_chunk header;
	size_t room;

	if (offset >= window->size)
		return TCHAN_FOUND_PARTIAL;
	room = window->size - offset;
	if (room < sizeof(header))
		return window->last && !has_sync(window, offset) ? TCHAN_FOUND_DAMAGE :
								   TCHAN_FOUND_PARTIAL;
	header = header_at(window, offset);
	if (header.sync != TCHAN_CHUNK_SYNC || !size_plausible(&header))
		return TCHAN_FOUND_DAMAGE;
	if (header.size > room)
		return TCHAN_FOUND_PARTIAL;
	if (afford(window, offset, header.size) &&
	    header.check == tchan_crc(TCHAN_CRC_SEED, window->data + offset + CHECKED_FROM,
				      header.size - CHECKED_FROM))
		return TCHAN_FOUND_CHUNK;
	return TCHAN_FOUND_DAMAGE;
}

/* The offset of the next chunk, or of what may yet become one, or of the cut-off end. */
static size_t scan(struct window *window)
{
	size_t offset, cut_off = window->size;

	for (offset = 0; offset < window->size; offset++) {
		enum tchan_found kind;

		/* The last bytes wait, so that the caller has some to offer at the end. */
		if (!window->last && window->size - offset < sizeof(struct tchan_chunk))
			return offset;
		kind = has_sync(window, offset) ? probe(window, offset) : TCHAN_FOUND_DAMAGE;
		if (kind == TCHAN_FOUND_CHUNK &&
		    (!(offset % TCHAN_CHUNK_ALIGN) || afford(window, offset, MOVE_COST)))
			return offset;
		if (kind == TCHAN_FOUND_PARTIAL && !window->last)
			return offset;
		if (kind == TCHAN_FOUND_PARTIAL)
			cut_off = tchan_min(cut_off, offset);
		if (offset >= TCHAN_FEED_MIN && cut_off == window->size)
			return offset;
	}
	return cut_off;
}

/* Whether an image begins at @offset, and its chunks lead without a gap to the one at @end. */
static bool image_reaches(struct window *window, size_t offset, size_t end)
{
	const size_t start = offset;

	while (offset < end && probe(window, offset) == TCHAN_FOUND_CHUNK) {
		const struct tchan_chunk header = header_at(window, offset);
		const bool is_start = header.type == TCHAN_CHUNK_START;

		if (offset == start ? !is_start : is_start)
			return false;
		offset += header.size;
	}
	return offset == end;
}

/*
 * The length of a damaged chunk, or 0 to wait for more. Traced bytes may look
 * like a chunk, so its own size is trusted if a chunk follows there, unless the
 * check proves that the size is what was damaged, or the chunk that follows
 * belongs to an image that was joined on where this one was cut off.
 */
static size_t skip_chunk(struct window *window)
{
	const struct tchan_chunk *chunk = window->data;
	enum tchan_found following;
	size_t found;

	if (window->size < sizeof(*chunk) || !size_plausible(chunk))
		return scan(window);
	following = probe(window, chunk->size);
	if (following == TCHAN_FOUND_PARTIAL && !window->last)
		return 0;
	found = scan(window);
	if (following != TCHAN_FOUND_CHUNK)
		return found;
	if (found >= sizeof(*chunk) && found < chunk->size &&
	    tchan_chunk_check(chunk, found) == chunk->check)
		return found;
	return image_reaches(window, found, chunk->size) ? found : chunk->size;
}

enum tchan_found tchan_framing_next(struct tchan_framing *framing, const void *data, size_t size,
				    bool last, size_t *length)
{
	struct window window = { .data = data, .size = size, .last = last, .debt = framing->debt };
	enum tchan_found kind = probe(&window, 0);
	const struct tchan_chunk *chunk = data;

	if (kind == TCHAN_FOUND_CHUNK) {
		*length = chunk->size;
	} else if (kind == TCHAN_FOUND_PARTIAL && !last) {
		*length = 0;
	} else {
		*length = framing->adrift ? scan(&window) : skip_chunk(&window);
		kind = *length ? TCHAN_FOUND_DAMAGE : TCHAN_FOUND_PARTIAL;
		if (!*length && last)
			*length = size;
	}
	if (*length) {
		framing->debt = window.debt - tchan_min(window.debt, *length * CHECKS_PER_BYTE);
		framing->adrift = kind == TCHAN_FOUND_DAMAGE;
	}
	return kind;
}
