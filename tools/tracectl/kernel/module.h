/* SPDX-License-Identifier: GPL-2.0 */
/* Loading the kernel module. */
#ifndef TRACECTL_MODULE_H
#define TRACECTL_MODULE_H

#include <stdbool.h>

/* Does what "modprobe -b tracechan" would, or fails with advice. */
void module_load(void);

/* This does not load it. */
bool module_is_loaded(void);

/* Its options from modprobe.d, and then from the kernel's command line. The caller frees them. */
char *module_options(void);

#endif /* TRACECTL_MODULE_H */
