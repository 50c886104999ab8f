/* SPDX-License-Identifier: GPL-2.0 */
/* From a place in the kernel's code to its place in the source, through debug files. */
#ifndef TRACECTL_DEBUGINFO_H
#define TRACECTL_DEBUGINFO_H

#include <elfutils/libdwfl.h>

#include "lib/image/event.h"

#define DEBUGINFO_MAX_PLACES	32

/* A place in the source. The strings last as long as the process. */
struct source_place {
	const char *function;
	const char *file;
	unsigned int line;
};

/* A place in the code of a debug file. @address is as in the DWARF of @unit. */
struct code_place {
	Dwfl_Module *module;
	Dwarf_Die *unit;
	Dwarf_Addr address;
	Dwarf_Addr bias;
	const char *symbol;
};

/*
 * Finds the code of @frame, which is a return address unless it is @exact. Returns false unless
 * a file has the build id of the frame's object, and leaves no doubt.
 */
bool debuginfo_locate(const struct tchan_frame_info *frame, bool exact, struct code_place *code);

/* Sets *@scopes to the scopes around @code, innermost first, to be freed. Returns how many. */
int debuginfo_scopes(const struct code_place *code, Dwarf_Die **scopes);

/*
 * Fills @places with the inlined functions at @code, innermost first, and then with the function
 * that holds them. Returns how many, which is 0 if the file has no line for it.
 */
size_t debuginfo_places(const struct code_place *code,
			struct source_place places[static DEBUGINFO_MAX_PLACES]);

/* Returns the number that is the attribute @name of @die, or @otherwise. */
Dwarf_Word debuginfo_number(Dwarf_Die *die, unsigned int name, Dwarf_Word otherwise);

#endif /* TRACECTL_DEBUGINFO_H */
