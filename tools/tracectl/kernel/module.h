/* SPDX-License-Identifier: GPL-2.0 */
/* Loading the kernel module. */
#ifndef TRACECTL_MODULE_H
#define TRACECTL_MODULE_H

#include <stdbool.h>

/* Does what "modprobe -b tracechan" would, or fails with advice. */
void module_load(void);

/* Whether the module is loaded. Asking does not load it. */
bool module_is_loaded(void);

/*
 * Returns the module's options: those of modprobe.d, and then those of the kernel's command
 * line. The caller frees the string.
 */
char *module_options(void);

#endif /* TRACECTL_MODULE_H */
