// SPDX-License-Identifier: GPL-2.0
/* A filter, a NUL, and then a record for it. The filter also serves as a glob. */
#include <stdio.h>

#include "lib/match/predicate.h"
#include "lib/match/selector.h"
#include "lib/text/setting.h"
#include "fuzz.h"

#define MEMBER(kind, name, place) \
	TCHAN_FIELD_START TCHAN_MEMBER_##kind name TCHAN_FIELD_UNIT place

static const char site[] = "event"
	MEMBER(SIGNED, "i", "8 2 short") MEMBER(UNSIGNED, "u", "10 1 u8")
	MEMBER(STRING, "s", "12 4 __data_loc char[]") MEMBER(STRING, "r", "16 4 __rel_loc char[]")
	MEMBER(CHARS, "c", "20 4 char[4]") MEMBER(SYMBOL, "y", "24 8 void *")
	MEMBER(POINTER, "p", "32 8 void *") MEMBER(SIGNED, "l", "40 8 long")
	MEMBER(ARRAY, "a", "48 2 u8[2]");

/* Returns the filter's answer, or -1 if it is refused. */
static int answer(const char *filter, const u8 *payload, size_t size)
{
	static const char comm[TCHAN_OCCASION_COMM] = "sixteen_letters!";
	char room[TCHAN_WHY_SIZE];
	struct tchan_text why = TCHAN_TEXT(room);
	struct tchan_predicate *predicate;
	bool result;

	if (tchan_predicate_compile(filter, site, &predicate, &why)) {
		assert(why.length && !why.cut && fuzz_is_plain(room, why.length));
		return -1;
	}
	assert(!tchan_predicate_check(filter, &why));
	result = tchan_predicate_matches(predicate, payload, size,
					 &(struct tchan_occasion){ 1, 2, comm });
	tchan_free(predicate);
	return result;
}

static void check_as_glob(const char *glob, const char *name)
{
	const struct tchan_selector wide = { .by[TCHAN_BY_FILE] = glob };
	const struct tchan_selector narrow = { .by[TCHAN_BY_FILE] = name };
	const struct tchan_candidate candidate = { .file = name };

	if (tchan_selector_covers(&wide, &narrow) && tchan_selector_matches(&narrow, &candidate))
		assert(tchan_selector_matches(&wide, &candidate));
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	char *filter = strndup((const char *)data, size), *name, opposite[TCHAN_FILTER_MAX + 4];
	const size_t used = tchan_min(strlen(filter) + 1, size);
	const int result = answer(filter, data + used, size - used);

	/* The opposite may be past a limit. */
	snprintf(opposite, sizeof(opposite), "!(%s)", filter);
	assert(result < 0 || answer(opposite, data + used, size - used) != result);

	name = strndup((const char *)data + used, tchan_min(size - used, TCHAN_CRITERION_MAX));
	if (used <= TCHAN_CRITERION_MAX)
		check_as_glob(filter, name);
	free(name);
	free(filter);
	return 0;
}
