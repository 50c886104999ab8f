// SPDX-License-Identifier: GPL-2.0
#include <linux/slab.h>

#include "base/trouble.h"
#include "lib/text/word.h"
#include "names.h"

/* With its text and its place, a site then still fits in TCHAN_DEFINITION_MAX. */
#define ROWS_SIZE	SZ_8K

/* The text of a site with its tables written out, and the text that it was compiled with. */
struct expansion {
	struct rcu_head rcu;
	const char *original;
	char text[];
};

/* A bit such as 1 << 31 is a negative int, and stands for no bit above itself. */
static u64 value_of(const struct tchan_name *row, bool is_flags)
{
	return is_flags && row->value < 0 && row->value >= S32_MIN ? (u32)row->value : row->value;
}

static void add_row(struct tchan_text *text, const struct tchan_name *row, bool is_flags)
{
	char room[TCHAN_DIGITS_MAX], *const end = room + sizeof(room);
	const char *digits = tchan_digits(end, value_of(row, is_flags), 'x'), *name;

	tchan_text_add(text, digits, end - digits);
	tchan_text_char(text, '=');
	/* The separators are control characters. */
	for (name = row->name; *name; name++)
		tchan_text_char(text, (u8)*name < ' ' ? ' ' : *name);
	tchan_text_string(text, TCHAN_FIELD_ROW);
}

/* Takes what it adds from the bytes that are @left. Returns the number of rows that do not fit. */
static size_t add_table(struct tchan_text *text, const struct __tchan_table *table, bool is_flags,
			size_t *left)
{
	struct tchan_text rows = { .data = text->data + text->length, .size = *left };
	size_t i, whole = 0;

	tchan_text_string(&rows, TCHAN_FIELD_UNIT);
	for (i = 0; i < table->count; i++) {
		if (table->names[i].name)
			add_row(&rows, &table->names[i], is_flags);
		if (rows.cut)
			break;
		whole = rows.length;
	}
	text->length += whole;
	*left -= whole;
	return table->count - i;
}

/* Returns the number of rows that do not fit. */
static size_t add_descriptors(struct tchan_text *text, const struct tchan_site *site)
{
	const struct __tchan_table *table = site->tables;
	size_t left = ROWS_SIZE, left_out = 0;
	const char *at, *end;

	for (at = site->text; *at; at = end) {
		const bool is_flags = str_has_prefix(at, TCHAN_FIELD_START TCHAN_FIELD_FLAGS);

		end = strchrnul(at + 1, *TCHAN_FIELD_START);
		tchan_text_add(text, at, end - at);
		if (table->names &&
		    (is_flags || str_has_prefix(at, TCHAN_FIELD_START TCHAN_FIELD_ENUM)))
			left_out += add_table(text, table++, is_flags, &left);
	}
	return left_out;
}

/* A site keeps its tables only if it has a text of ours. Without one, its values are numbers. */
static void expand(struct tchan_site *site)
{
	const size_t size = strlen(site->text) + ROWS_SIZE;
	struct tchan_text text = { .data = kmalloc(size, GFP_KERNEL), .size = size };
	const size_t left_out = text.data ? add_descriptors(&text, site) : 0;
	struct expansion *expanded = NULL;

	if (text.data)
		expanded = kzalloc(struct_size(expanded, text, text.length + 1), GFP_KERNEL);
	if (expanded) {
		expanded->original = site->text;
		site->text = memcpy(expanded->text, text.data, text.length);
	} else {
		site->tables = NULL;
	}
	kfree(text.data);
	if ((!expanded || left_out) && !(site->flags & __TCHAN_SITE_UNLISTED))
		tchan_trouble("%s:%u: there is no room for %s of its names", kbasename(site->file),
			      site->line, expanded ? "some" : "any");
}

void tchan_names_expand(const struct tchan_site_table *table)
{
	struct tchan_site *site;

	tchan_for_each_site(site, table)
		if (site->tables)
			expand(site);
}

/* A module's code may still run after its last notification. */
void tchan_names_free(const struct tchan_site_table *table)
{
	struct tchan_site *site;

	tchan_for_each_site(site, table) {
		struct expansion *expanded;

		if (!site->tables)
			continue;
		expanded = (void *)site->text - offsetof(struct expansion, text);
		WRITE_ONCE(site->text, expanded->original);
		kfree_rcu(expanded, rcu);
	}
}
