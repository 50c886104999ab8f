/* SPDX-License-Identifier: GPL-2.0 */
/* The memory in an ELF or kdump-compressed dump, through libkdumpfile. */
#ifndef TRACECTL_DUMP_FILE_H
#define TRACECTL_DUMP_FILE_H

#include "memory.h"

/* Fails if the file cannot be read at all. @fd must stay open. @flaw is what is known already. */
struct memory *dump_file_open(int fd, const char *name, const char *flaw);
void dump_file_close(struct memory *memory);

#endif /* TRACECTL_DUMP_FILE_H */
