/* SPDX-License-Identifier: GPL-2.0 */
/* Finds the debug file of the kernel or of a module, on local disks only. */
#ifndef TRACECTL_DEBUGFILE_H
#define TRACECTL_DEBUGFILE_H

#include <elfutils/libdwfl.h>

#include "lib/image/event.h"

/* Searches @path, a directory or one file, before the installed debug files. */
void debugfile_add_path(const char *path);

/* Returns a file that has DWARF and the build id of @object, or NULL. The file stays open. */
Dwfl_Module *debugfile_open(const struct tchan_object_info *object);

#endif /* TRACECTL_DEBUGFILE_H */
