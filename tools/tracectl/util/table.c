// SPDX-License-Identifier: GPL-2.0
/* Text in aligned columns. */
#include <stdarg.h>
#include <stdio.h>
#include <sys/param.h>

#include "lib/text/text.h"
#include "message.h"
#include "output.h"
#include "table.h"

#define CELL_SIZE	4096
#define GAP		2

void table_add(struct table *table, const char *format, ...)
{
	char raw[CELL_SIZE], escaped[4 * CELL_SIZE];
	struct tchan_text text = TCHAN_TEXT(escaped);
	va_list args;

	va_start(args, format);
	vsnprintf(raw, sizeof(raw), format, args);
	va_end(args);
	tchan_text_escaped(&text, raw, strlen(raw));
	table->cells = need(reallocarray(table->cells, table->nr_cells + 1, sizeof(char *)));
	table->cells[table->nr_cells++] = need(strndup(text.data, text.length));
}

/* Row 0 holds the titles. */
static const char *cell(const struct table *table, size_t row, size_t column)
{
	if (!row)
		return table->columns[column].title;
	return table->cells[(row - 1) * table->nr_columns + column];
}

static void print_row(const struct table *table, size_t row, const size_t *widths)
{
	/* Spaces wait for the text that follows them, so that no line ends in any. */
	size_t spaces = 0;

	for (size_t column = 0; column < table->nr_columns; column++) {
		const char *text = cell(table, row, column);
		size_t padding = widths[column] - strlen(text);
		bool numeric = table->columns[column].numeric;

		if (!widths[column])
			continue;
		for (spaces += numeric ? padding : 0; spaces && *text; spaces--)
			output_write(" ", 1);
		output_write(text, strlen(text));
		spaces += GAP + (numeric ? 0 : padding);
	}
	output_write("\n", 1);
}

void table_print(struct table *table)
{
	size_t *widths = need(calloc(table->nr_columns, sizeof(*widths)));
	size_t rows = 1 + table->nr_cells / table->nr_columns;

	for (size_t column = 0; column < table->nr_columns; column++) {
		for (size_t row = 1; row < rows; row++)
			widths[column] = MAX(widths[column], strlen(cell(table, row, column)));
		if (widths[column] || !table->columns[column].optional)
			widths[column] = MAX(widths[column], strlen(cell(table, 0, column)));
	}
	for (size_t row = 0; row < rows; row++)
		print_row(table, row, widths);

	for (size_t i = 0; i < table->nr_cells; i++)
		free(table->cells[i]);
	free(table->cells);
	free(widths);
}
