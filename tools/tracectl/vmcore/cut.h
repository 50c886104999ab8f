/* SPDX-License-Identifier: GPL-2.0 */
/* Finding where a dump is cut off, as by a full disk or a broken copy. */
#ifndef TRACECTL_CUT_H
#define TRACECTL_CUT_H

#include "memory.h"

/*
 * Each returns the first address that the file @fd lists and does not hold, or U64_MAX. @memory is
 * that file's, and has frames of @frame_size bytes. They set its flaw if there is one.
 */
u64 cut_find_in_elf(int fd, struct memory *memory);
u64 cut_find_in_kdump(int fd, struct memory *memory, u64 frame_size);

#endif /* TRACECTL_CUT_H */
