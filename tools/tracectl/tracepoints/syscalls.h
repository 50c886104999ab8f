/* SPDX-License-Identifier: GPL-2.0 */
/* The text of the events of single system calls, for which ftrace ignores the print format. */
#ifndef TRACECTL_SYSCALLS_H
#define TRACECTL_SYSCALLS_H

#include "parse.h"

/* From this version on, ftrace shows small arguments in decimal, and others after "0x". */
#define SYSCALLS_PREFIXED_VERSION	618

/*
 * Returns a print format that gives ftrace's text, to be freed, or NULL if the event @name is
 * not of a system call. @version is the kernel's, as 100 * major + minor.
 */
char *syscall_print_format(struct tchan_word name, const struct definitions *definitions,
			   const char *print_format, unsigned int version);

#endif /* TRACECTL_SYSCALLS_H */
