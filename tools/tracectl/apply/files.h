/* SPDX-License-Identifier: GPL-2.0 */
/* Finding settings files. The paths stay for as long as the process does. */
#ifndef TRACECTL_FILES_H
#define TRACECTL_FILES_H

#include "util/words.h"

#define SETTINGS_DIRECTORY	"/etc/tracechan.d/"

/* Returns the paths of the machine's settings files, in the order of their names' bytes. */
struct words files_of_machine(void);

/* Returns the path of the file or else the profile that @word names, or fails. */
char *files_find(char *word);

/*
 * The name under which a file's settings are kept, however the user has named it. So applying it
 * again replaces what it held before. The caller frees the result.
 */
char *files_identity(const char *path);

#endif /* TRACECTL_FILES_H */
