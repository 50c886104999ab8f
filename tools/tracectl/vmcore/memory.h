/* SPDX-License-Identifier: GPL-2.0 */
/* The physical memory of a machine, as far as a dump has it. A page is TCHAN_BLOCK_SIZE bytes. */
#ifndef TRACECTL_MEMORY_H
#define TRACECTL_MEMORY_H

#include "lib/text/platform.h"

#define DUMP_CUT_OFF	"is cut off"
#define DUMP_DAMAGED	"is damaged"

/**
 * struct memory - the first member of each kind of memory
 * @name: names the dump in messages
 * @flaw: NULL if the dump is whole. Otherwise it says what is wrong, as in "is cut off".
 * @next: moves *@address on to the first page from there that the dump lists. Returns false if
 *	there is none.
 * @read: copies the first @size bytes of a page. Returns false if the dump lacks them.
 * @in_order: the user sets this while it reads every page, from the first to the last
 */
struct memory {
	const char *name;
	const char *flaw;
	bool (*next)(struct memory *memory, u64 *address);
	bool (*read)(struct memory *memory, u64 address, void *to, size_t size);
	bool in_order;
};

#endif /* TRACECTL_MEMORY_H */
