/* SPDX-License-Identifier: GPL-2.0 */
/* makedumpfile's flattened format, which libkdumpfile reads only from version 0.5.3 on. */
#ifndef TRACECTL_FLATTENED_H
#define TRACECTL_FLATTENED_H

#include <stdbool.h>

#define FLATTENED_MAGIC	"makedumpfile"

/* Writes the dump that @from describes to the empty file @to. Returns false if it is cut off. */
bool flattened_rebuild(int from, int to, const char *name);

#endif /* TRACECTL_FLATTENED_H */
