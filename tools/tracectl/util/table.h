/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A listing: rows that are printed either as aligned text or as JSON Lines. One array of
 * columns gives both the titles of the text and the keys of the JSON.
 *
 * A caller sets the cells of a row in any order, and then ends the row. A cell that was not
 * set is blank in text, and is left out of the JSON.
 */
#ifndef TRACECTL_TABLE_H
#define TRACECTL_TABLE_H

#include "jsonl.h"

/**
 * struct column - one column of a listing
 * @title: its title in text, or NULL if only the JSON has this column
 * @key: its key in JSON, or NULL if only the text has this column
 * @numeric: the text is aligned to the right
 * @optional: the text leaves the column out if all its cells are blank
 */
struct column {
	const char *title;
	const char *key;
	bool numeric;
	bool optional;
};

/**
 * struct listing - the columns of a table
 * @columns: in the order of the JSON keys. The setters take an index into this array.
 * @nr_columns: how many there are
 * @text_order: the index of each column that has a title, from left to right. If it is NULL,
 *	the text has the same order as the JSON.
 */
struct listing {
	const struct column *columns;
	size_t nr_columns;
	const size_t *text_order;
};

/* @listing must outlive the table. */
struct table *table_new(const struct listing *listing, bool json);

/*
 * Each of these sets a cell for both text and JSON. JSON has a duration in nanoseconds, and null
 * for a @string that is NULL.
 */
void table_set_string(struct table *table, size_t column, const char *string);
void table_set_number(struct table *table, size_t column, u64 number);
void table_set_duration(struct table *table, size_t column, u64 ns);

/* As table_set_string(), but the text of a @string that is NULL is blank. */
void table_set_optional(struct table *table, size_t column, const char *string);

/* Sets a cell for the text only, in place of what it had. The text is escaped. */
__printf(3, 4) void table_set_text(struct table *table, size_t column, const char *format, ...);

/*
 * Each of these sets a cell for the JSON only. The table takes over @value, which comes from
 * jsonl_take_value(); NULL is null.
 */
void table_set_json(struct table *table, size_t column, char *value);
void table_set_bool(struct table *table, size_t column, bool value);

/* In JSON, this outputs the row at once, as an object whose "type" is @type. */
void table_end_row(struct table *table, const char *type);

/* Outputs the text, which had to wait for the widths of the columns, and frees @table. */
void table_finish(struct table *table);

#endif /* TRACECTL_TABLE_H */
