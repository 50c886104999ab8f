// SPDX-License-Identifier: GPL-2.0
/*
 * A listing as text, which libsmartcols lays out, or as JSON Lines. The JSON goes through
 * jsonl.c, since libsmartcols writes one document and not a line for each row.
 */
#include <libsmartcols.h>
#include <stdarg.h>

#include "lib/text/text.h"
#include "buffer.h"
#include "human.h"
#include "output.h"
#include "table.h"

#define CELL_SIZE	4096

/*
 * libsmartcols measures text by the locale, and version 2.38 never returns from a byte that the
 * locale cannot decode. So it is given only ASCII: this character stands in for every other
 * byte, and for itself, and the real bytes are put back in the finished text.
 */
#define STAND_IN	'?'

/* A cell of the row that is being set. @value counts only if @has_value, since NULL is null. */
struct cell {
	char *text;
	bool has_value;
	char *value;
};

/**
 * struct table - a listing that is being printed
 * @listing: its columns
 * @text: the rows so far, or NULL if the table prints JSON
 * @replaced: the byte behind each STAND_IN in @text, in the order of the output
 * @row: a cell for each column
 */
struct table {
	const struct listing *listing;
	struct libscols_table *text;
	struct buffer replaced;
	struct cell row[];
};

/* Returns the index of the column that is at @position in the text, counting from the left. */
static size_t column_at(const struct listing *listing, size_t position)
{
	size_t index = 0;

	if (listing->text_order)
		return listing->text_order[position];
	while (!listing->columns[index].title || position--)
		index++;
	return index;
}

static void check(int err)
{
	if (err)
		fail("cannot lay out a table: %s", strerror(-err));
}

/* The titles are an ordinary line, since libsmartcols prints no headings for an empty table. */
static void start_text(struct table *table)
{
	const struct listing *listing = table->listing;
	struct libscols_line *titles;
	size_t nr_titles = 0;

	table->text = need(scols_new_table());
	scols_table_enable_noheadings(table->text, true);
	/* The cells are escaped already, no line ends in padding, and no cell is cut to fit. */
	scols_table_enable_noencoding(table->text, true);
	scols_table_enable_minout(table->text, true);
	scols_table_set_termforce(table->text, SCOLS_TERMFORCE_NEVER);
	check(scols_table_set_column_separator(table->text, "  "));

	for (size_t i = 0; i < listing->nr_columns; i++)
		nr_titles += !!listing->columns[i].title;
	for (size_t i = 0; i < nr_titles; i++) {
		const struct column *column = &listing->columns[column_at(listing, i)];

		need(scols_table_new_column(table->text, column->title, 0,
					    (column->numeric ? SCOLS_FL_RIGHT : 0) |
					    (column->optional ? SCOLS_FL_HIDDEN : 0)));
	}
	titles = need(scols_table_new_line(table->text, NULL));
	for (size_t i = 0; i < nr_titles; i++)
		check(scols_line_set_data(titles, i,
					  listing->columns[column_at(listing, i)].title));
}

struct table *table_new(const struct listing *listing, bool json)
{
	struct table *table = need(calloc(1, sizeof(*table) +
					  listing->nr_columns * sizeof(*table->row)));

	table->listing = listing;
	if (!json)
		start_text(table);
	return table;
}

void table_set_text(struct table *table, size_t column, const char *format, ...)
{
	char raw[CELL_SIZE], escaped[4 * CELL_SIZE];
	struct tchan_text text = TCHAN_TEXT(escaped);
	va_list args;

	if (!table->text || !table->listing->columns[column].title)
		return;
	va_start(args, format);
	vsnprintf(raw, sizeof(raw), format, args);
	va_end(args);
	tchan_text_escaped(&text, raw, strlen(raw));
	free(table->row[column].text);
	table->row[column].text = need(strndup(text.data, text.length));
}

void table_set_json(struct table *table, size_t column, char *value)
{
	struct cell *cell = &table->row[column];

	if (table->text || !table->listing->columns[column].key) {
		free(value);
		return;
	}
	free(cell->value);
	cell->value = value;
	cell->has_value = true;
}

void table_set_bool(struct table *table, size_t column, bool value)
{
	jsonl_begin_value();
	jsonl_bool(NULL, value);
	table_set_json(table, column, jsonl_take_value());
}

void table_set_string(struct table *table, size_t column, const char *string)
{
	if (table->text) {
		table_set_text(table, column, "%s", string ?: "-");
		return;
	}
	jsonl_begin_value();
	if (string)
		jsonl_string(NULL, string);
	else
		jsonl_null(NULL);
	table_set_json(table, column, jsonl_take_value());
}

void table_set_optional(struct table *table, size_t column, const char *string)
{
	if (string)
		table_set_string(table, column, string);
	else
		table_set_json(table, column, NULL);
}

void table_set_number(struct table *table, size_t column, u64 number)
{
	if (table->text) {
		table_set_text(table, column, "%llu", number);
		return;
	}
	jsonl_begin_value();
	jsonl_number(NULL, number);
	table_set_json(table, column, jsonl_take_value());
}

void table_set_duration(struct table *table, size_t column, u64 ns)
{
	if (table->text)
		table_set_string(table, column, human_duration(ns).text);
	else
		table_set_number(table, column, ns);
}

static void put_stand_ins(struct table *table, char *text)
{
	for (; *text; text++) {
		if (isascii(*text) && *text != STAND_IN)
			continue;
		buffer_append(&table->replaced, text, 1);
		*text = STAND_IN;
	}
}

static void end_text_row(struct table *table)
{
	struct libscols_line *line = need(scols_table_new_line(table->text, NULL));

	for (size_t i = 0; i < scols_table_get_ncols(table->text); i++) {
		const size_t index = column_at(table->listing, i);
		char *text = table->row[index].text;

		if (!text)
			continue;
		if (*text && table->listing->columns[index].optional) {
			struct libscols_column *column = scols_table_get_column(table->text, i);

			scols_column_set_flags(column,
					       scols_column_get_flags(column) & ~SCOLS_FL_HIDDEN);
		}
		put_stand_ins(table, text);
		check(scols_line_refer_data(line, i, text));
	}
}

static void end_json_row(const struct table *table, const char *type)
{
	jsonl_begin(type);
	for (size_t i = 0; i < table->listing->nr_columns; i++) {
		const char *key = table->listing->columns[i].key;
		const struct cell *cell = &table->row[i];

		if (cell->value)
			jsonl_literal(key, cell->value, strlen(cell->value));
		else if (cell->has_value)
			jsonl_null(key);
		free(cell->value);
	}
	jsonl_end();
}

void table_end_row(struct table *table, const char *type)
{
	if (table->text)
		end_text_row(table);
	else
		end_json_row(table, type);
	memset(table->row, 0, table->listing->nr_columns * sizeof(*table->row));
}

static void print_text(const struct table *table)
{
	char *text, *at;

	check(scols_print_table_to_string(table->text, &text));
	at = text;
	for (size_t i = 0; i < table->replaced.length; i++) {
		at = strchr(at, STAND_IN);
		*at++ = table->replaced.data[i];
	}
	output_write(text, strlen(text));
	output_write("\n", 1);
	free(text);
}

void table_finish(struct table *table)
{
	if (table->text)
		print_text(table);
	scols_unref_table(table->text);
	free(table->replaced.data);
	free(table);
}
