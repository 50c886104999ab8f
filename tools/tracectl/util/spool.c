// SPDX-License-Identifier: GPL-2.0
/*
 * Keeps texts until it is their turn to be output. In the temporary file, each text is a chain
 * of pieces, called extents.
 */
#include <unistd.h>

#include "output.h"
#include "spool.h"

#define STAGED_MAX	(4 << 20)

/* The header of an extent. Its @size bytes follow it, and @next is the next extent's offset. */
struct extent {
	off_t next;
	u64 size;
};

static const char *directory(void)
{
	const char *chosen = getenv("TMPDIR");

	/* /tmp is often in memory, which is what the file is meant to spare. */
	return chosen && *chosen ? chosen : "/var/tmp";
}

static void check(bool succeeded)
{
	if (!succeeded)
		fail("cannot use a temporary file in %s: %m; set TMPDIR to a directory with room",
		     directory());
}

int spool_temporary_descriptor(void)
{
	char *path;
	int fd;

	check(asprintf(&path, "%s/tracectl.XXXXXX", directory()) >= 0);
	fd = mkstemp(path);
	check(fd >= 0 && !unlink(path));
	free(path);
	return fd;
}

void spool_write_at(int fd, const void *bytes, size_t size, off_t offset)
{
	for (ssize_t written; size; size -= written, bytes += written, offset += written) {
		written = pwrite(fd, bytes, size, offset);
		check(written > 0);
	}
}

static void write_extent(FILE *file, struct spool_text *text)
{
	const struct extent extent = { .size = text->staged.length };
	off_t offset;

	check(!fseeko(file, 0, SEEK_END));
	offset = ftello(file);
	check(fwrite(&extent, sizeof(extent), 1, file) &&
	      fwrite(text->staged.data, extent.size, 1, file));
	if (text->extents++)
		check(!fseeko(file, text->last, SEEK_SET) &&
		      fwrite(&offset, sizeof(offset), 1, file));
	else
		text->first = offset;
	text->last = offset;
}

static void drop_staged(struct spool *spool)
{
	for (struct spool_text *text = spool->staged; text; text = text->next_staged) {
		free(text->staged.data);
		text->staged = (struct buffer){};
	}
	spool->staged = NULL;
	spool->nr_staged_bytes = 0;
}

void spool_add(struct spool *spool, struct spool_text *text, const void *bytes, size_t size)
{
	if (!size)
		return;
	if (!text->staged.length) {
		text->next_staged = spool->staged;
		spool->staged = text;
	}
	buffer_append(&text->staged, bytes, size);
	text->length += size;
	spool->nr_staged_bytes += size;
	if (spool->nr_staged_bytes < STAGED_MAX)
		return;

	if (!spool->file)
		spool->file = need(fdopen(spool_temporary_descriptor(), "w+"));
	for (text = spool->staged; text; text = text->next_staged)
		write_extent(spool->file, text);
	check(!fflush(spool->file));
	drop_staged(spool);
}

static void output_from_file(FILE *file, off_t offset, u64 size)
{
	char bytes[64 * 1024];

	check(!fseeko(file, offset, SEEK_SET));
	while (size) {
		size_t part = MIN(size, sizeof(bytes));

		check(fread(bytes, part, 1, file));
		output_write(bytes, part);
		size -= part;
	}
}

void spool_output(struct spool *spool, const struct spool_text *text, u64 from, u64 to)
{
	struct extent extent = { .next = text->first };
	u64 at = 0;

	for (u64 i = 0; i < text->extents && from < to; i++, at += extent.size) {
		off_t offset = extent.next;
		u64 end;

		check(!fseeko(spool->file, offset, SEEK_SET) &&
		      fread(&extent, sizeof(extent), 1, spool->file));
		end = MIN(to, at + extent.size);
		if (from >= end)
			continue;
		output_from_file(spool->file, offset + (off_t)(sizeof(extent) + from - at),
				 end - from);
		from = end;
	}
	if (from < to)
		output_write(text->staged.data + (from - at), to - from);
}

void spool_free(struct spool *spool)
{
	drop_staged(spool);
	if (spool->file)
		fclose(spool->file);
	spool->file = NULL;
}
