// SPDX-License-Identifier: GPL-2.0
/* Recognises a vmcore, and leads it through the steps that make an image of it. */
#include <elf.h>
#include <unistd.h>

#include "util/progress.h"
#include "util/spool.h"
#include "dump_file.h"
#include "flattened.h"
#include "salvage.h"
#include "vmcore.h"

/* A page takes at least the bytes of its descriptor in a dump, however well it compresses. */
#define MIN_PAGE_COST	24

static bool begins_with(const struct buffer *start, const char *magic)
{
	return start->length >= strlen(magic) && !memcmp(start->data, magic, strlen(magic));
}

bool vmcore_recognise(const struct buffer *start, const char *name)
{
	const Elf64_Ehdr *elf = (const void *)start->data;

	if (begins_with(start, "QEVM") || begins_with(start, "LibvirtQemud"))
		fail("%s is the saved state of a guest, and no vmcore; make one with %s", name,
		     "'virsh dump --memory-only' or QEMU's dump-guest-memory");
	if (begins_with(start, ELFMAG) && start->length >= sizeof(*elf) && elf->e_type != ET_CORE)
		fail("%s is a program, a kernel or a module, and neither an image nor a vmcore",
		     name);
	return begins_with(start, ELFMAG) || begins_with(start, "KDUMP   ") ||
	       begins_with(start, FLATTENED_MAGIC);
}

static bool is_flattened(int fd)
{
	char magic[sizeof(FLATTENED_MAGIC) - 1];

	return pread(fd, magic, sizeof(magic), 0) == sizeof(magic) &&
	       !memcmp(magic, FLATTENED_MAGIC, sizeof(magic));
}

struct image_file {
	int fd;
	off_t size;
};

static void append(const void *bytes, size_t size, void *context)
{
	struct image_file *image = context;

	spool_write_at(image->fd, bytes, size, image->size);
	image->size += (off_t)size;
}

int vmcore_to_image(int fd, const char *name)
{
	const u64 max_pages = lseek(fd, 0, SEEK_END) / MIN_PAGE_COST;
	struct image_file image = { .fd = spool_temporary_descriptor() };
	struct salvage salvage = {};
	struct signpost signpost;
	const char *flaw = NULL;
	struct memory *memory;

	if (is_flattened(fd)) {
		const int rebuilt = spool_temporary_descriptor();

		if (!flattened_rebuild(fd, rebuilt, name))
			flaw = DUMP_CUT_OFF;
		close(fd);
		fd = rebuilt;
	}
	memory = dump_file_open(fd, name, flaw);
	signpost = signpost_find(memory, max_pages);
	salvage_start(&salvage, memory, &signpost);
	salvage_read(&salvage, append, &image);
	progress_hide();
	if (memory->flaw)
		note("warning: %s %s; %u pages of the history are lost", name, memory->flaw,
		     salvage.contents.absent);
	salvage_free(&salvage);
	dump_file_close(memory);
	close(fd);
	return image.fd;
}
