// SPDX-License-Identifier: GPL-2.0
/* A listing, as text and as JSON. */
#include "util/output.h"
#include "util/table.h"
#include "unit.h"

enum { NAME, ID, COUNT, UNUSED, NOTE };

static const struct column columns[] = {
	[NAME] = { .title = "NAME", .key = "name" },
	[ID] = { .key = "id" },
	[COUNT] = { .title = "N", .key = "count", .numeric = true },
	[UNUSED] = { .title = "UNUSED", .optional = true },
	[NOTE] = { .title = "NOTE", .optional = true },
};

static const struct listing listing = {
	.columns = columns,
	.nr_columns = ARRAY_SIZE(columns),
	.text_order = (const size_t[]){ COUNT, NAME, UNUSED, NOTE },
};

/* Lists @names, which NULL ends. Only the first row has a note. */
static void expect_rows(bool json, const char *const *names, const char *expected)
{
	struct table *table = table_new(&listing, json);
	struct buffer printed = {};

	output_divert(&printed);
	for (size_t i = 0; names[i]; i++) {
		table_set_string(table, NOTE, i ? "" : "why?");
		table_set_number(table, COUNT, 9 + i);
		table_set_string(table, NAME, names[i]);
		if (i)
			table_set_json(table, ID, NULL);
		table_end_row(table, "row");
	}
	table_finish(table);
	output_divert(NULL);
	buffer_append(&printed, "", 1);
	assert_string_equal(printed.data, expected);
	free(printed.data);
}

UNIT_TEST(table_gives_text_and_json)
{
	static const char *const names[] = { "a", "bcdef", NULL };

	expect_rows(false, names, " N  NAME   NOTE\n 9  a      why?\n10  bcdef\n");
	expect_rows(true, names, "{\"type\":\"row\",\"name\":\"a\",\"count\":9}\n"
		    "{\"type\":\"row\",\"name\":\"bcdef\",\"id\":null,\"count\":10}\n");
}

UNIT_TEST(table_without_rows_has_titles)
{
	expect_rows(false, (const char *const[]){ NULL }, "N  NAME\n");
}

/* libsmartcols would hang on the first name, and escape the second one's backslashes again. */
UNIT_TEST(table_takes_any_bytes)
{
	expect_rows(false, (const char *const[]){ "?\xc3\xa9", "\033\xff", NULL },
		    " N  NAME      NOTE\n 9  ?\xc3\xa9       why?\n10  \\x1b\\xff\n");
}
