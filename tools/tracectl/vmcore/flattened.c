// SPDX-License-Identifier: GPL-2.0
/*
 * A flattened dump is a list of the writes that would have made an ordinary one, so that it can go
 * through a pipe. After a header, each write is its offset, its size and its bytes. The numbers
 * are big-endian, and the offset -1 ends the list.
 */
#include <endian.h>
#include <unistd.h>

#include "util/progress.h"
#include "util/spool.h"
#include "flattened.h"

#define HEADER_SIZE	4096

struct piece {
	u64 offset;
	u64 size;
};

struct source {
	int fd;
	const char *name;
	off_t position;
	off_t size;
};

/* Returns how many bytes it has read, which is fewer than @size only at the end. */
static size_t take(struct source *source, void *bytes, size_t size)
{
	const ssize_t got = pread(source->fd, bytes, size, source->position);

	if (got < 0)
		fail("cannot read %s: %m", source->name);
	source->position += got;
	return got;
}

static bool copy_piece(struct source *source, int to, struct piece piece)
{
	static u8 bytes[256 * 1024];

	while (piece.size) {
		const size_t got = take(source, bytes, MIN(piece.size, sizeof(bytes)));

		if (!got)
			return false;
		spool_write_at(to, bytes, got, (off_t)piece.offset);
		piece.offset += got;
		piece.size -= got;
		progress_show("unpacked", source->position, source->size);
	}
	return true;
}

bool flattened_rebuild(int from, int to, const char *name)
{
	struct source source = { from, name, HEADER_SIZE, lseek(from, 0, SEEK_END) };
	struct piece piece;

	while (take(&source, &piece, sizeof(piece)) == sizeof(piece)) {
		piece = (struct piece){ be64toh(piece.offset), be64toh(piece.size) };
		if (piece.offset == U64_MAX)
			return true;
		/* No machine has this much RAM, and no write is empty. */
		if (!piece.size || (piece.offset | piece.size) >> 44)
			fail("%s is a flattened vmcore that is damaged at byte %lld", name,
			     (long long)source.position - (long long)sizeof(piece));
		if (!copy_piece(&source, to, piece))
			return false;
	}
	return false;
}
