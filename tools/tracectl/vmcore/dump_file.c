// SPDX-License-Identifier: GPL-2.0
/* The memory in an ELF or kdump-compressed dump, through libkdumpfile. */
#include <libkdumpfile/kdumpfile.h>
#include <sys/param.h>

#include "util/message.h"
#include "cut.h"
#include "dump_file.h"

/* The library unmaps nothing until it has 4G, so it is started afresh after 128M. */
#define MAX_MAPPED_PAGES	32768

/**
 * struct dump_file - an open dump
 * @memory: its interface
 * @fd: the file
 * @context: the library's
 * @frames: a bit for each of the dumped kernel's own pages that is in the file
 * @frame_size: the size of those
 * @start: the address of the stretch of such pages that was last looked up
 * @end: the address after it
 * @cut: from this address on, the file lacks the pages that it lists
 * @is_elf: its pages are not compressed
 * @mapped: how many pages have been read through mappings, or 0 while those are not in use
 */
struct dump_file {
	struct memory memory;
	int fd;
	kdump_ctx_t *context;
	kdump_bmp_t *frames;
	kdump_num_t frame_size;
	u64 start;
	u64 end;
	u64 cut;
	bool is_elf;
	u64 mapped;
};

static void require(const struct dump_file *file, kdump_status status)
{
	if (status)
		fail("%s %s, and cannot be read as a vmcore: %s", file->memory.name,
		     file->memory.flaw ?: "is cut off, damaged or of an unknown kind",
		     kdump_get_err(file->context));
}

static void start_library(struct dump_file *file, kdump_mmap_policy_t policy)
{
	kdump_attr_t frames = { .type = KDUMP_BITMAP };

	if (file->context)
		kdump_free(file->context);
	file->context = need(kdump_new());
	require(file, kdump_set_number_attr(file->context, KDUMP_ATTR_FILE_MMAP_POLICY, policy));
	require(file, kdump_open_fd(file->context, file->fd));
	require(file, kdump_get_typed_attr(file->context, KDUMP_ATTR_FILE_PAGEMAP, &frames));
	file->frames = frames.val.bitmap;
}

/*
 * To go through all of an ELF dump, mappings are twenty times as fast as the library's reads. They
 * would fault beyond the end of a file that is cut off.
 */
static void choose_access(struct dump_file *file)
{
	if (file->memory.in_order && file->is_elf && !file->memory.flaw) {
		if (file->mapped++ % MAX_MAPPED_PAGES == 0)
			start_library(file, KDUMP_MMAP_TRY_ONCE);
	} else if (file->mapped) {
		file->mapped = 0;
		start_library(file, KDUMP_MMAP_NEVER);
	}
}

static bool next_page(struct memory *memory, u64 *address)
{
	struct dump_file *file = (struct dump_file *)memory;
	kdump_addr_t first = *address / file->frame_size, end;

	if (*address >= file->cut)
		return false;
	if (*address >= file->start && *address < file->end)
		return true;
	if (kdump_bmp_find_set(file->frames, &first))
		return false;
	end = first;
	if (kdump_bmp_find_clear(file->frames, &end) ||
	    __builtin_mul_overflow(MAX(end, first + 1), file->frame_size, &file->end))
		return false;
	file->start = first * file->frame_size;
	*address = MAX(*address, file->start);
	return *address < file->end;
}

static bool read_page(struct memory *memory, u64 address, void *to, size_t size)
{
	struct dump_file *file = (struct dump_file *)memory;
	kdump_status status;

	if (address >= file->cut)
		return false;
	choose_access(file);
	status = kdump_read(file->context, KDUMP_MACHPHYSADDR, address, to, &size);
	if (status == KDUMP_ERR_SYSTEM || status == KDUMP_ERR_NOTIMPL)
		fail("cannot read %s: %s", memory->name, kdump_get_err(file->context));
	if (status && status != KDUMP_ERR_NODATA && !memory->flaw)
		memory->flaw = DUMP_DAMAGED;
	return !status;
}

struct memory *dump_file_open(int fd, const char *name, const char *flaw)
{
	struct dump_file *file = need(malloc(sizeof(*file)));
	const char *format;

	*file = (struct dump_file){
		.memory = { .name = name, .flaw = flaw, .next = next_page, .read = read_page },
		.fd = fd,
		.cut = U64_MAX,
	};
	start_library(file, KDUMP_MMAP_NEVER);
	require(file, kdump_get_string_attr(file->context, KDUMP_ATTR_FILE_FORMAT, &format));
	require(file,
		kdump_get_number_attr(file->context, KDUMP_ATTR_PAGE_SIZE, &file->frame_size));
	if (file->frame_size < TCHAN_BLOCK_SIZE)
		fail("%s is damaged: it has pages of %llu bytes", name, (u64)file->frame_size);
	file->is_elf = !strcmp(format, "elf");
	file->cut = file->is_elf ? cut_find_in_elf(fd, &file->memory) :
				   cut_find_in_kdump(fd, &file->memory, file->frame_size);
	if (file->cut != U64_MAX)
		file->cut -= file->cut % file->frame_size;
	return &file->memory;
}

void dump_file_close(struct memory *memory)
{
	kdump_free(((struct dump_file *)memory)->context);
	free(memory);
}
