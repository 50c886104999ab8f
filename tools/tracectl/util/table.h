/* SPDX-License-Identifier: GPL-2.0 */
/* Text in aligned columns. */
#ifndef TRACECTL_TABLE_H
#define TRACECTL_TABLE_H

#include "lib/text/platform.h"

/* An @optional column is left out if all its cells are empty. */
struct column {
	const char *title;
	bool numeric;
	bool optional;
};

/* Set @columns and @nr_columns; the rest starts as zeros. */
struct table {
	const struct column *columns;
	size_t nr_columns;
	char **cells;
	size_t nr_cells;
};

/* Adds the next cell, row by row. It is escaped. */
__printf(2, 3) void table_add(struct table *table, const char *format, ...);

/* Outputs the titles and the rows, and frees them. */
void table_print(struct table *table);

#endif /* TRACECTL_TABLE_H */
