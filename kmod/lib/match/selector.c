// SPDX-License-Identifier: GPL-2.0
#include "selector.h"
#include "wildcard.h"

typedef bool compare_fn(const char *glob, const char *name);

/* A glob of stars also matches what is not known. */
static bool name_matches(const char *glob, const char *name)
{
	return !glob || tchan_wildcard_matches_name(glob, name ?: "");
}

/* A star is the only wildcard that can stand for another one, and it cannot split a set. */
static bool name_covers(const char *wide, const char *narrow)
{
	narrow = narrow ?: "*";
	if (!wide || (*wide && !wide[strspn(wide, "*")]) || !strcmp(wide, narrow))
		return true;
	if (tchan_has_wildcard(narrow) && (strpbrk(wide, "?[\\") || strpbrk(narrow, "[\\")))
		return false;
	return name_matches(wide, narrow);
}

static bool holds_for_a_tail(compare_fn *compare, const char *glob, const char *path)
{
	while (!compare(glob, path)) {
		/* A slash within a set does not end a directory. */
		path = path ? strpbrk(path, compare == name_covers ? "/[" : "/") : NULL;
		if (!path || *path++ != '/')
			return false;
	}
	return true;
}

static bool contains(const char *text, const char *part)
{
	const size_t length = part ? strlen(part) : 0;

	for (; length && text && *text; text++)
		if (!strncasecmp(text, part, length))
			return true;
	return !length;
}

static bool has_line(const struct tchan_selector *selector, u32 line)
{
	return !selector->last_line ||
	       (line >= selector->first_line && line <= selector->last_line);
}

bool tchan_selector_matches(const struct tchan_selector *selector,
			    const struct tchan_candidate *candidate)
{
	const char *const *by = selector->by;

	return name_matches(by[TCHAN_BY_SYSTEM], candidate->system) &&
	       name_matches(by[TCHAN_BY_NAME], candidate->name) &&
	       (name_matches(by[TCHAN_BY_EITHER], candidate->system) ||
		name_matches(by[TCHAN_BY_EITHER], candidate->name)) &&
	       name_matches(by[TCHAN_BY_MODULE], candidate->module) &&
	       name_matches(by[TCHAN_BY_FUNCTION], candidate->function) &&
	       has_line(selector, candidate->line) &&
	       holds_for_a_tail(name_matches, by[TCHAN_BY_FILE], candidate->file) &&
	       contains(candidate->format, by[TCHAN_BY_FORMAT]);
}

static bool lines_cover(const struct tchan_selector *wide, const struct tchan_selector *narrow)
{
	return !wide->last_line || (narrow->last_line && has_line(wide, narrow->first_line) &&
				    has_line(wide, narrow->last_line));
}

bool tchan_selector_covers(const struct tchan_selector *wide, const struct tchan_selector *narrow)
{
	const char *either = wide->by[TCHAN_BY_EITHER];
	unsigned int i;

	for (i = TCHAN_BY_SYSTEM; i <= TCHAN_BY_FUNCTION; i++)
		if (!name_covers(wide->by[i], narrow->by[i]))
			return false;
	return (name_covers(either, narrow->by[TCHAN_BY_EITHER]) ||
		name_covers(either, narrow->by[TCHAN_BY_SYSTEM]) ||
		name_covers(either, narrow->by[TCHAN_BY_NAME])) &&
	       holds_for_a_tail(name_covers, wide->by[TCHAN_BY_FILE], narrow->by[TCHAN_BY_FILE]) &&
	       lines_cover(wide, narrow) &&
	       contains(narrow->by[TCHAN_BY_FORMAT], wide->by[TCHAN_BY_FORMAT]);
}

static bool excludes(const char *glob, const char *other)
{
	return other && !tchan_has_wildcard(other) && !name_matches(glob, other);
}

bool tchan_selectors_overlap(const struct tchan_selector *a, const struct tchan_selector *b)
{
	unsigned int i;

	for (i = TCHAN_BY_SYSTEM; i <= TCHAN_BY_FUNCTION; i++)
		if (excludes(a->by[i], b->by[i]) || excludes(b->by[i], a->by[i]))
			return false;
	return true;
}
