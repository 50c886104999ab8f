// SPDX-License-Identifier: GPL-2.0
/* Filters in ftrace's syntax, globs, and the selectors of tracepoints and sites. */
#include "choose/pattern.h"
#include "lib/match/predicate.h"
#include "lib/match/wildcard.h"
#include "unit.h"

#define MEMBER(kind, name, place) \
	TCHAN_FIELD_START TCHAN_MEMBER_##kind name TCHAN_FIELD_UNIT place

static const char site[] = "event"
	MEMBER(SIGNED, "error", "8 4 int") MEMBER(UNSIGNED, "bytes", "12 4 unsigned int")
	MEMBER(UNSIGNED, "sector", "16 8 u64") MEMBER(SIGNED, "delta", "24 8 s64")
	MEMBER(CHARS, "comm", "32 8 char[8]") MEMBER(STRING, "name", "40 4 __data_loc char[]")
	MEMBER(SIGNED, "small", "44 1 s8") MEMBER(ARRAY, "pair", "46 2 u8[2]")
	MEMBER(SYMBOL, "function", "48 8 void *") MEMBER(POINTER, "skb", "56 8 void *");

struct payload {
	s32 error;
	u32 bytes;
	u64 sector;
	s64 delta;
	char comm[8];
	u16 name[2];
	s8 small;
	u8 pair[3];
	u16 function[4];
	u64 skb;
	char text[24];
};

static const struct payload sample = {
	.error = -5, .bytes = 4096, .sector = U64_MAX - 1, .delta = -1, .small = -128,
	.comm = { 'p', 'o', 's', 't', 'g', 'r', 'e', 's' },
	.name = { 64, 8 }, .function = { 72, 16 }, .text = "a && b)\0vmstat+0x4/0x10",
};

/* The copy has no byte to spare, so that the sanitizer sees any read beyond it. */
static bool holds_for(const char *filter, const struct payload *payload, size_t size)
{
	static const char comm[TCHAN_OCCASION_COMM] = "kworker/0:1";
	struct tchan_text why = unit_text();
	struct tchan_predicate *predicate = NULL;
	void *copy = memcpy(malloc(size ?: 1), payload, size);
	bool result;

	if (tchan_predicate_check(filter, &why) ||
	    tchan_predicate_compile(filter, site, &predicate, &why))
		fail_msg("%s: %s", filter, unit_string(&why));
	result = tchan_predicate_matches(predicate, copy, size,
					 &(struct tchan_occasion){ 42, 3, comm });
	tchan_free(predicate);
	free(copy);
	return result;
}

static void expect_all(bool expected, const char *const *filters)
{
	for (; *filters; filters++)
		if (holds_for(*filters, &sample, sizeof(sample)) != expected)
			fail_msg("%s is not %s", *filters, expected ? "true" : "false");
}

#define EXPECT_ALL(expected, ...) expect_all(expected, (const char *const []){ __VA_ARGS__, NULL })

UNIT_TEST(match_numbers_by_their_sign_and_width)
{
	EXPECT_ALL(true, "error == -5", "error==0xfffffffb", "error<0", "error >= -5", "error != 5",
		   "bytes == 0x1000", "bytes == 010000", "bytes = +4096", "bytes == '4096'",
		   "bytes & 0x1001", "bytes > -1", "bytes < 5000000000", "bytes >= 0",
		   "sector > 0x8000000000000000", "sector == -2", "delta < 0", "small <= -128",
		   "delta < 0xffffffffffffffff", "delta >= -9223372036854775808", "skb == 0",
		   "comm != x && small < 0 && cpu == 3 && pid > -1", "\tBYTES\r\n== 4096 ");
	EXPECT_ALL(false, "error > 0", "error < -5", "error > -5", "bytes & 0xfff", "bytes & 0",
		   "bytes < 0", "bytes <= -1", "bytes > 4096", "sector < 1", "small > -128",
		   "delta < -9223372036854775808", "delta > 0xffffffffffffffff", "small == 127",
		   "sector > 18446744073709551615");
}

UNIT_TEST(match_every_order_of_small_numbers)
{
	static const char *const operators[] = { "<", "<=", ">", ">=" };
	static const int bounds[] = { -129, -128, -127, -1, 0, 1, 126, 127, 128 };
	struct payload payload = sample;
	char filter[32];

	for (int value = -128; value < 128; value += 51) {
		payload.small = (s8)value;
		for (size_t i = 0; i < ARRAY_SIZE(bounds) * 4; i++) {
			const int bound = bounds[i / 4];
			const bool truths[] = {
				(value < bound), value <= bound, (value > bound), value >= bound,
			};

			snprintf(filter, sizeof(filter), "small %s %d", operators[i % 4], bound);
			assert_int_equal(holds_for(filter, &payload, sizeof(payload)),
					 truths[i % 4]);
		}
	}
}

UNIT_TEST(match_text_and_the_task)
{
	EXPECT_ALL(true, "comm == postgres", "comm == \"postgres\"", "comm ~ 'post*'",
		   "comm ~ *gre?", "comm ~ '[n-q]*[!x]'", "comm ~ '!x*'", "comm != post",
		   "name == 'a && b)'", "function == vmstat", "function.function == vmstat",
		   "function ~ 'vm*+0x4/*'", "common_pid == 42", "pid == 42", "cpu == 3", "CPU < 4",
		   "COMM == kworker/0:1", "common_comm ~ kworker*", "name != ''");
	EXPECT_ALL(false, "comm == post", "comm == Postgres", "comm == postgresql", "comm ~ gres",
		   "comm ~ '!post*'", "function == vm", "name == a", "pid != 42",
		   "COMM == postgres");
}

/* Appends a random expression, and returns its value. @level is 0 for ||, and 1 for &&. */
static bool add_expression(struct tchan_text *text, int level, int *budget, unsigned int *seed)
{
	bool value;

	if (level < 2) {
		value = add_expression(text, level + 1, budget, seed);
		while (*budget > 0 && rand_r(seed) % 2) {
			bool next;

			tchan_text_string(text, level ? "&&" : " || ");
			next = add_expression(text, level + 1, budget, seed);
			value = level ? value && next : value || next;
		}
		return value;
	}
	if (--*budget > 0 && rand_r(seed) % 2) {
		const bool negated = rand_r(seed) % 2;

		tchan_text_string(text, negated ? "!(" : "(");
		value = add_expression(text, 0, budget, seed) != negated;
		tchan_text_char(text, ')');
		return value;
	}
	value = rand_r(seed) % 2;
	tchan_text_string(text, value ? "cpu==3" : "!cpu==3");
	return value;
}

UNIT_TEST(match_combines_as_c_does)
{
	for (unsigned int round = 0, seed = 1; round < 5000; round++) {
		struct tchan_text text = unit_text();
		int budget = 16;
		const bool expected = add_expression(&text, 0, &budget, &seed);
		char *filter = strdup(unit_string(&text));

		if (holds_for(filter, &sample, sizeof(sample)) != expected)
			fail_msg("%s", filter);
		free(filter);
	}
}

UNIT_TEST(match_trusts_no_size_and_no_locator)
{
	struct payload wild = sample;

	for (size_t size = 0; size <= sizeof(sample); size++) {
		assert_int_equal(holds_for("error < 0", &sample, size), size >= 4);
		assert_int_equal(holds_for("bytes != 1", &sample, size), size >= 8);
		assert_int_equal(holds_for("comm != x", &sample, size), size >= 32);
		assert_int_equal(holds_for("name ~ '*)'", &sample, size), size >= 63);
	}
	wild.name[0] = 0xfff0;
	assert_false(holds_for("name ~ * || name != x", &wild, sizeof(wild)));
	wild.name[0] = 4;
	assert_false(holds_for("name ~ * || name != x", &wild, sizeof(wild)));
}

static void expect_refusal(const char *filter, bool for_any_site, const char *cause)
{
	struct tchan_text why = unit_text(), unused = {};
	struct tchan_predicate *predicate;

	assert_int_equal(tchan_predicate_compile(filter, site, &predicate, &why), -EINVAL);
	if (!strstr(unit_string(&why), cause))
		fail_msg("%s: %s", filter, unit_string(&why));
	assert_int_equal(!!tchan_predicate_check(filter, &unused), for_any_site);
}

UNIT_TEST(match_names_the_mistake_in_a_filter)
{
	expect_refusal("byte == 1", false, "'byte' is not a member; there are: error bytes sector");
	expect_refusal("bytes == many", false, "'many' is not a number");
	expect_refusal("bytes == 09", false, "'09' is not a number");
	expect_refusal("small == 256", false, "'256' is too wide for the member small");
	expect_refusal("small == -129", false, "too wide");
	expect_refusal("bytes ~ 4*", false, "~ is for text");
	expect_refusal("comm > 1", false, "'comm' is text");
	expect_refusal("pair == 1", false, "neither a number nor text");
	expect_refusal("skb & 4", false, "is a pointer");
	expect_refusal(" ", true, "empty");
	expect_refusal("bytes > 4K", true, "'4K' is not a number");
	expect_refusal("bytes > 18446744073709551616", true, "wider than 64 bits");
	expect_refusal("bytes", true, "expected ==, !=");
	expect_refusal("bytes && cpu == 1", true, "expected ==, !=");
	expect_refusal("1 == bytes", true, "the name of a member where '1 == bytes' begins");
	expect_refusal("cpu == 1 and pid == 2", true, "expected && or || where 'and");
	expect_refusal("cpu == 1 ||", true, "at the end");
	expect_refusal("(cpu == 1", true, "&&, || or )");
	expect_refusal("cpu == 1)", true, "where ')' begins");
	expect_refusal("comm == 'a", true, "not closed");
	expect_refusal("comm == \u201ca\u201d", true, "straight quotes");
}

static const char *repeat(const char *before, const char *middle, const char *after, int count)
{
	static char filter[4096];
	char *end = filter;

	for (int i = 0; i <= 2 * count; i++)
		end = stpcpy(end, i < count ? before : i == count ? middle : after);
	return filter;
}

UNIT_TEST(match_takes_a_filter_up_to_its_limits)
{
	EXPECT_ALL(true, repeat("(", "cpu==3", ")", 16));
	expect_refusal(repeat("(", "cpu==3", ")", 17), true, "16 deep");
	EXPECT_ALL(true, repeat("cpu==1||", "cpu==3", "", 63));
	expect_refusal(repeat("cpu==1||", "cpu==3", "", 64), true, "64 comparisons");
	EXPECT_ALL(false, repeat("!", "cpu==3", "", TCHAN_FILTER_MAX - 6));
	expect_refusal(repeat("!", "cpu==3", "", TCHAN_FILTER_MAX - 5), true, "1023 bytes");
	EXPECT_ALL(true, repeat("", "comm!=", "x", 255));
	expect_refusal(repeat("", "comm!=", "x", 256), true, "255 bytes");
}

static char *random_text(char *text, const char *const *pieces, size_t count, unsigned int *seed)
{
	char *end = text;

	*end = '\0';
	for (int left = rand_r(seed) % 5; left; left--)
		end = stpcpy(end, pieces[rand_r(seed) % count]);
	return text;
}

static const char *const glob_pieces[] = {
	"a", "b", "/", "*", "?", "[ab]", "[!a]", "[.-0]", "\\*",
};

static const char *const name_pieces[] = { "a", "b", "/", "*" };

#define RANDOM(text, pieces, seed)	random_text(text, pieces, ARRAY_SIZE(pieces), seed)

UNIT_TEST(match_globs_as_the_c_library_does)
{
	char glob[32], name[8];

	for (unsigned int round = 0, seed = 1; round < 50000; round++)
		if (tchan_wildcard_matches_name(RANDOM(glob, glob_pieces, &seed),
						RANDOM(name, name_pieces, &seed)) !=
		    !fnmatch(glob, name, 0))
			fail_msg("'%s' and '%s'", glob, name);
	assert_true(tchan_wildcard_matches_name("XHCI-[G-I]cd", "xhci_hcd"));
}

/* A wrong answer of either would drop a choice that still counts. */
UNIT_TEST(match_never_errs_in_what_covers_or_cannot_overlap)
{
	static const enum tchan_criterion criteria[] = {
		TCHAN_BY_EITHER, TCHAN_BY_SYSTEM, TCHAN_BY_NAME, TCHAN_BY_FILE, TCHAN_BY_FORMAT,
	};
	char globs[2][32], names[2][8];
	unsigned int covered = 0;

	for (unsigned int round = 0, seed = 1; round < 300000; round++) {
		const struct tchan_candidate candidate = {
			.system = RANDOM(names[0], name_pieces, &seed),
			.name = RANDOM(names[1], name_pieces, &seed),
			.file = names[0],
			.format = names[1],
		};
		struct tchan_selector pair[2] = {};

		for (int i = 0; i < 2; i++)
			pair[i].by[criteria[rand_r(&seed) % ARRAY_SIZE(criteria)]] =
				RANDOM(globs[i], glob_pieces, &seed);
		if (!tchan_selector_matches(&pair[1], &candidate))
			continue;
		covered += tchan_selector_covers(&pair[0], &pair[1]);
		if (tchan_selector_matches(&pair[0], &candidate) ?
		    !tchan_selectors_overlap(&pair[0], &pair[1]) :
		    tchan_selector_covers(&pair[0], &pair[1]))
			fail_msg("'%s' and '%s' on %s:%s", globs[0], globs[1], names[0], names[1]);
	}
	assert_true(covered > 1000);
}

static bool selects(int criterion, const char *list, const struct tchan_candidate *candidate)
{
	struct choices choices = {};
	char *copy = strdup(list);
	bool found = false;

	if (criterion == TCHAN_BY_EITHER)
		pattern_add_events(&choices, copy);
	else
		pattern_add_sites(&choices, criterion, copy);
	for (size_t i = 0; i < choices.count; i++)
		found |= tchan_selector_matches(&choices.items[i].selector, candidate);
	free(choices.items);
	free(copy);
	return found;
}

static void expect_selection(const struct tchan_candidate *candidate, int criterion, bool expected,
			     const char *const *lists)
{
	for (; *lists; lists++)
		if (selects(criterion, *lists, candidate) != expected)
			fail_msg("%s", *lists);
}

#define EXPECT_SELECTION(candidate, by, expected, ...)		\
	expect_selection(&(candidate), TCHAN_BY_##by, expected,	\
			 (const char *const []){ __VA_ARGS__, NULL })

UNIT_TEST(match_patterns_as_people_type_them)
{
	const struct tchan_candidate event = { .system = "xhci-hcd", .name = "xhci_urb_enqueue" };
	const struct tchan_candidate message = {
		.module = "xhci_hcd", .file = "drivers/usb/host/xhci-ring.c", .line = 120,
		.function = "xhci_irq", .format = "Port %d, link down\n",
	};

	EXPECT_SELECTION(event, EITHER, true, "xhci-hcd:*", "XHCI_HCD", "xhci_urb_enqueue", "*urb*",
			 "xhci-hcd/xhci_urb_enqueue", "xhci-hcd:", ":xhci_urb_*", "events.xhci-hcd",
			 "block, xhci_hcd:*enqueue\r\n", "*");
	EXPECT_SELECTION(event, EITHER, false, "xhci", "xhci_urb_enqueue:", ":xhci-hcd", "a,b:*");
	EXPECT_SELECTION(message, MODULE, true, "XHCI-HCD", "e1000e,xhci*", "xhci-hcd.ko.xz",
			 "debug.xhci_hcd");
	EXPECT_SELECTION(message, FUNCTION, true, "xhci_irq()", "*irq");
	EXPECT_SELECTION(message, FILE, true, "xhci-ring.c", "host/xhci-ring.c:120",
			 "xhci*:100-120", "./drivers/usb/*", "usb/*.c");
	EXPECT_SELECTION(message, FILE, false, "ring.c", "xhci-ring.c:12", "xhci-ring.c:121-130",
			 "ost/xhci-ring.c");
	EXPECT_SELECTION(message, FORMAT, true, "%d, LINK", "link down\\n");
	EXPECT_SELECTION(message, FORMAT, false, "link*", "up,link");
}
