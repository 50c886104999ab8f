/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The lists of an explanation. Each entry is made once, as a line of text and as a JSON object that
 * has this text among its members.
 */
#ifndef TRACECTL_EXPLAIN_PAGE_H
#define TRACECTL_EXPLAIN_PAGE_H

#include "util/jsonl.h"

enum list {
	LIST_EVIDENCE,
	LIST_STACK,
	LIST_VARIABLES,
	LIST_CHAIN,
	LIST_BLOCKED,
	LIST_CPUS,
	LIST_SCOPES,
	LIST_RECORDS,
	LIST_ERRORS,
	LIST_DECISIONS,
	LIST_MODULES,
	LIST_UNKNOWN,
	NR_LISTS
};

/* It starts as all zeros. */
struct page {
	struct buffer lists[NR_LISTS];
};

/* Between these two, the caller writes the entry's other members with jsonl_*(). */
void page_begin_entry(void);
__printf(3, 4) void page_end_entry(struct page *page, enum list list, const char *format, ...);

/* Adds an entry that has only its text. */
#define page_say(page, list, ...) \
	(page_begin_entry(), page_end_entry(page, list, __VA_ARGS__))

/* Adds what is not known, with the @command that would record it next time, or NULL. */
void page_lacks(struct page *page, const char *what, const char *command);

/* Outputs the first entries of each list, under its title. */
void page_print(const struct page *page);

/* Writes each list as a member of the open JSON object. */
void page_write_json(const struct page *page);

void page_free(struct page *page);

#endif /* TRACECTL_EXPLAIN_PAGE_H */
