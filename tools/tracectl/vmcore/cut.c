// SPDX-License-Identifier: GPL-2.0
/*
 * libkdumpfile does not notice the end of a file. It reads what lies beyond as zeros, and its
 * version 0.5.1 crashes on a page's descriptor that is all zeros. So it is never asked for those.
 */
#include <gelf.h>
#include <sys/param.h>
#include <unistd.h>

#include "util/arith.h"
#include "util/message.h"
#include "cut.h"

/* The flags of a descriptor for zlib, LZO, snappy and zstd. */
#define COMPRESSED	0x27

/* The start of a kdump-compressed file. The descriptors follow its sub-header and its bitmaps. */
struct kdump_header {
	char magic[sizeof(KDUMP_MAGIC) - 1];
	u8 unused[420];
	u32 block_size;
	u32 sub_header_blocks;
	u32 bitmap_blocks;
};

/* There is one for each frame in the file, in the order of their addresses. */
struct descriptor {
	u64 offset;
	u32 size;
	u32 flags;
	u64 page_flags;
};

static u64 find_in_elf(int fd, u64 file_size)
{
	u64 first = U64_MAX;
	size_t count = 0;
	Elf *elf;

	elf_version(EV_CURRENT);
	elf = elf_begin(fd, ELF_C_READ, NULL);
	if (elf_getphdrnum(elf, &count) || !count)
		first = 0;
	for (size_t i = 0; first && i < count; i++) {
		GElf_Phdr segment;
		u64 held;

		if (!gelf_getphdr(elf, (int)i, &segment)) {
			first = 0;
			continue;
		}
		held = file_size - MIN(file_size, segment.p_offset);
		if (held < segment.p_filesz)
			first = MIN(first, segment.p_type == PT_LOAD ? segment.p_paddr + held : 0);
	}
	elf_end(elf);
	return first;
}

/* Returns NULL if the frame can be read. */
static const char *flaw_of(const struct descriptor *frame, u64 frame_size, u64 file_size)
{
	if (!frame->size || frame->offset > file_size || frame->size > file_size - frame->offset)
		return DUMP_CUT_OFF;
	if (frame->flags & COMPRESSED ? frame->size > frame_size : frame->size != frame_size)
		return DUMP_DAMAGED;
	return NULL;
}

static u64 find_in_kdump(int fd, struct memory *memory, u64 frame_size, u64 file_size,
			 const struct kdump_header *header)
{
	static struct descriptor frames[4096];
	u64 at = (1ULL + header->sub_header_blocks + header->bitmap_blocks) * header->block_size;

	if (at >= file_size)
		return 0;
	for (u64 address = 0, i = 0; memory->next(memory, &address); address += frame_size, i++) {
		const char *flaw;

		if (i % ARRAY_SIZE(frames) == 0) {
			memset(frames, 0, sizeof(frames));
			if (pread(fd, frames, sizeof(frames),
				  (off_t)(at + i * sizeof(*frames))) < 0)
				fail("cannot read %s: %m", memory->name);
		}
		flaw = flaw_of(&frames[i % ARRAY_SIZE(frames)], frame_size, file_size);
		if (flaw) {
			memory->flaw = memory->flaw ?: flaw;
			return address;
		}
	}
	return U64_MAX;
}

u64 cut_find(int fd, struct memory *memory, u64 frame_size)
{
	const u64 file_size = lseek(fd, 0, SEEK_END);
	struct kdump_header header = {};
	u64 first;

	if (pread(fd, &header, sizeof(header), 0) < 0)
		fail("cannot read %s: %m", memory->name);
	first = memcmp(header.magic, KDUMP_MAGIC, sizeof(header.magic)) ?
		find_in_elf(fd, file_size) :
		find_in_kdump(fd, memory, frame_size, file_size, &header);
	if (first == U64_MAX)
		return first;
	memory->flaw = memory->flaw ?: DUMP_CUT_OFF;
	return first - first % frame_size;
}
