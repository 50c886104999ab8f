/* SPDX-License-Identifier: GPL-2.0 */
/* From a place in the kernel's code to its place in the source, through debug files. */
#ifndef TRACECTL_DEBUGINFO_H
#define TRACECTL_DEBUGINFO_H

#include "lib/image/event.h"

#define DEBUGINFO_MAX_PLACES	32

/* A place in the source. The strings last as long as the process. */
struct source_place {
	const char *function;
	const char *file;
	unsigned int line;
};

/* @offset bytes into the symbol @name, which the kernel took to have @size bytes. */
struct code_place {
	const struct tchan_object_info *object;
	const char *name;
	u64 offset;
	u64 size;
};

/*
 * Fills @places with the inlined functions at @code, innermost first, and then with
 * the function that holds them. Returns how many: 0 unless a file has the object's
 * build id and leaves no doubt.
 */
size_t debuginfo_places(const struct code_place *code,
			struct source_place places[static DEBUGINFO_MAX_PLACES]);

#endif /* TRACECTL_DEBUGINFO_H */
