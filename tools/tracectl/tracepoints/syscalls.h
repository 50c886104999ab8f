/* SPDX-License-Identifier: GPL-2.0 */
/* The text of the events of single system calls, for which ftrace ignores the print format. */
#ifndef TRACECTL_SYSCALLS_H
#define TRACECTL_SYSCALLS_H

#include "parse.h"

/*
 * Returns a print format that gives ftrace's text, to be freed, or NULL if the event @name is
 * not of a system call. @version is the kernel's, as 100 * major + minor.
 */
char *syscall_print_format(struct tchan_word name, const struct definitions *definitions,
			   unsigned int version, bool is_arm64);

#endif /* TRACECTL_SYSCALLS_H */
