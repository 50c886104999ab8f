// SPDX-License-Identifier: GPL-2.0
/* Keeps the lists of an explanation, and prints as much of them as fits on about one screen. */
#include <stdarg.h>
#include <stdio.h>

#include "util/output.h"
#include "page.h"

struct entry {
	char *text;
	char *json;
};

/* A list without a @title continues the one before it. Text shows up to @shown entries. */
static const struct {
	const char *key;
	const char *title;
	size_t shown;
} lists[NR_LISTS] = {
	[LIST_EVIDENCE] = { "evidence", "Evidence", 8 },
	[LIST_STACK] = { "frames", NULL, 8 },
	[LIST_VARIABLES] = { "variables", "Variables, from the registers", 8 },
	[LIST_CHAIN] = { "chain", "Who blocked whom", 6 },
	[LIST_BLOCKED] = { "blocked", "Blocked tasks", 4 },
	[LIST_CPUS] = { "cpus", "CPUs", 4 },
	[LIST_SCOPES] = { "scopes", "Open scopes", 4 },
	[LIST_RECORDS] = { "records", "Last records", 6 },
	[LIST_ERRORS] = { "errors", "Last errors", 4 },
	[LIST_DECISIONS] = { "decisions", "Last decisions", 4 },
	[LIST_MODULES] = { "modules", "Modules loaded or unloaded shortly before", 1 },
	[LIST_UNKNOWN] = { "unknown", "Not known", 6 },
};

static size_t count_of(const struct page *page, enum list list)
{
	return page->lists[list].length / sizeof(struct entry);
}

static const struct entry *entry_of(const struct page *page, enum list list, size_t index)
{
	return (const struct entry *)page->lists[list].data + index;
}

void page_begin_entry(void)
{
	jsonl_begin_value();
	jsonl_open_object(NULL);
}

void page_end_entry(struct page *page, enum list list, const char *format, ...)
{
	struct entry entry;
	va_list args;

	va_start(args, format);
	if (vasprintf(&entry.text, format, args) < 0)
		fail("out of memory");
	va_end(args);
	jsonl_string("text", entry.text);
	jsonl_close_object();
	entry.json = jsonl_take_value();
	buffer_append(&page->lists[list], &entry, sizeof(entry));
}

void page_lacks(struct page *page, const char *what, const char *command)
{
	page_begin_entry();
	jsonl_string_or_null("command", command);
	page_end_entry(page, LIST_UNKNOWN, "%s%s%s", what, command ? " Next time: " : "",
		       command ?: "");
}

void page_print(const struct page *page)
{
	for (enum list list = 0; list < NR_LISTS; list++) {
		const size_t count = count_of(page, list);
		/* To say that one is left out would take as much room as to show it. */
		const size_t shown = count > lists[list].shown + 1 ? lists[list].shown : count;

		if (count && lists[list].title)
			output_printf("\n%s\n", lists[list].title);
		for (size_t i = 0; i < shown; i++) {
			output_printf("  ");
			output_escaped(entry_of(page, list, i)->text);
			output_printf("\n");
		}
		if (shown < count)
			output_printf("  %s(%zu more in --json)\n", lists[list].title ? "" : "  ",
				      count - shown);
	}
}

void page_write_json(const struct page *page)
{
	for (enum list list = 0; list < NR_LISTS; list++) {
		jsonl_open_array(lists[list].key);
		for (size_t i = 0; i < count_of(page, list); i++) {
			const char *json = entry_of(page, list, i)->json;

			jsonl_literal(NULL, json, strlen(json));
		}
		jsonl_close_array();
	}
}

void page_free(struct page *page)
{
	for (enum list list = 0; list < NR_LISTS; list++) {
		for (size_t i = 0; i < count_of(page, list); i++) {
			free(entry_of(page, list, i)->text);
			free(entry_of(page, list, i)->json);
		}
		free(page->lists[list].data);
	}
}
