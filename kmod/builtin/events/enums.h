/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The values of enumerators, from BTF. Some print formats name enumerators that their authors
 * have not declared to ftrace, and the reader of an image has no other way to learn them.
 */
#ifndef _TCHAN_ENUMS_H
#define _TCHAN_ENUMS_H

#include <linux/module.h>

#include "lib/text/word.h"

/* The enumerators of the kernel or of one module. The members are private. */
struct tchan_enum_table {
	char object[MODULE_NAME_LEN];
	void *btf;
	const char *strings;
	u32 first_string;
	u32 end_of_strings;
	struct tchan_enumerator *sorted;
	size_t count;
};

/* It starts zeroed, and reads BTF only when that is needed. It then takes several MiB. */
struct tchan_enums {
	struct tchan_enum_table kernel;
	struct tchan_enum_table module;
};

/* @module may be NULL. Returns false if the value is not known, or if there are several. */
bool tchan_enums_find(struct tchan_enums *enums, const char *module, struct tchan_word name,
		      s64 *value);

void tchan_enums_free(struct tchan_enums *enums);

#endif /* _TCHAN_ENUMS_H */
