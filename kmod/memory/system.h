/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a bug report needs to say about the system: the kernel's build id and command line, and
 * the modules that are loaded. Each has a place in the tables, so a reset finds them up to date.
 */
#ifndef _TCHAN_SYSTEM_H
#define _TCHAN_SYSTEM_H

#include "lib/image/batch.h"

/* Called once. May sleep. */
void tchan_system_post_kernel(const u8 *build_id);

/*
 * These two have one caller at a time. The first returns a number for the second, which is
 * never 0. It is negative if there was no room, and the run then counts the module as unlisted.
 */
int tchan_system_add_module(const struct tchan_module_def *module);
void tchan_system_remove_module(int number);

/* Adds the chunks from *@position on, which starts at 0. False if @batch filled up first. */
bool tchan_system_read(unsigned int *position, struct tchan_batch *batch);

/* @area is zero, and at least a block long. */
void tchan_system_set_area(void *area, size_t size);

#endif /* _TCHAN_SYSTEM_H */
