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
	u8 unused[428];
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

static u64 found_at(u64 address, struct memory *memory, const char *flaw)
{
	memory->flaw = memory->flaw ?: flaw;
	return address;
}

u64 cut_find_in_elf(int fd, struct memory *memory)
{
	const u64 file_size = lseek(fd, 0, SEEK_END);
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
	return first == U64_MAX ? first : found_at(first, memory, DUMP_CUT_OFF);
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

/* What lies beyond the end reads as zeros. */
static void read_at(int fd, const struct memory *memory, void *to, size_t size, u64 offset)
{
	memset(to, 0, size);
	if (pread(fd, to, size, (off_t)offset) < 0)
		fail("cannot read %s: %m", memory->name);
}

u64 cut_find_in_kdump(int fd, struct memory *memory, u64 frame_size)
{
	const u64 file_size = lseek(fd, 0, SEEK_END);
	static struct descriptor frames[4096];
	struct kdump_header header;
	u64 at;

	read_at(fd, memory, &header, sizeof(header), 0);
	at = (1ULL + header.sub_header_blocks + header.bitmap_blocks) * header.block_size;
	if (at >= file_size)
		return found_at(0, memory, DUMP_CUT_OFF);
	for (u64 address = 0, i = 0; memory->next(memory, &address); address += frame_size, i++) {
		const char *flaw;

		if (i % ARRAY_SIZE(frames) == 0)
			read_at(fd, memory, frames, sizeof(frames), at + i * sizeof(*frames));
		flaw = flaw_of(&frames[i % ARRAY_SIZE(frames)], frame_size, file_size);
		if (flaw)
			return found_at(address, memory, flaw);
	}
	return U64_MAX;
}
