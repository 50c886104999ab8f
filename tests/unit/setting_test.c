// SPDX-License-Identifier: GPL-2.0
#include "lib/text/setting.h"
#include "unit.h"

#define REFUSED "refused: "

static const char *const nic_groups[TCHAN_MAX_GROUPS] = { "rx", "tx", [63] = "power" };

static void unescape(char *to, const char *from)
{
	for (; *from; from++) {
		if (*from != '\\') {
			*to++ = *from;
			continue;
		}
		from++;
		*to++ = *from == 'n' ? '\n' : *from == 'r' ? '\r' : '\t';
	}
	*to = '\0';
}

static void expect_mask(const char *form, const char *expected)
{
	struct tchan_text why = unit_text();
	struct tchan_mask_edit edit;
	char input[256], result[32];

	unescape(input, form);
	if (!tchan_parse_mask(input, nic_groups, &edit, &why)) {
		snprintf(result, sizeof(result), "0x%llx", (0x1 & edit.keep) | edit.set);
		if (strcmp(result, expected) != 0)
			fail_msg("'%s' gave %s, not %s", form, result, expected);
	} else if (strstr(expected, REFUSED) != expected ||
		   !strstr(unit_string(&why), expected + strlen(REFUSED))) {
		fail_msg("'%s' gave \"%s\", not %s", form, unit_string(&why), expected);
	}
}

UNIT_TEST(mask_forms)
{
	FILE *file = fopen("../data/mask-forms.tsv", "r");
	unsigned int forms = 0;
	char line[256];

	assert_non_null(file);
	while (fgets(line, sizeof(line), file)) {
		char *rest = line;
		const char *form = strsep(&rest, "\t");

		if (*form == '#')
			continue;
		assert_non_null(rest);
		expect_mask(form, strsep(&rest, "\n"));
		forms++;
	}
	fclose(file);
	assert_true(forms > 0);
}

UNIT_TEST(mask_name_may_look_like_hex)
{
	static const char *const groups[TCHAN_MAX_GROUPS] = { "ff", [5] = "face" };
	struct tchan_text why = unit_text();
	struct tchan_mask_edit edit;

	assert_int_equal(tchan_parse_mask("FACE,ff,0x300", groups, &edit, &why), 0);
	assert_int_equal(edit.keep, 0);
	assert_int_equal(edit.set, 0x21);
	assert_int_equal(edit.dropped, 0x300);
	assert_int_equal(tchan_parse_mask("-1", groups, &edit, &why), 0);
	assert_int_equal(edit.dropped, 0);
}

UNIT_TEST(mask_longest_cause_fits_and_is_escaped)
{
	const char *groups[TCHAN_MAX_GROUPS];
	char buffer[TCHAN_WHY_SIZE], input[1000] = "a-";
	struct tchan_text why = TCHAN_TEXT(buffer);
	struct tchan_mask_edit edit;

	for (size_t i = 0; i < TCHAN_MAX_GROUPS; i++)
		groups[i] = "a_name_of_thirty_one_characters";
	memset(input + 2, '\033', sizeof(input) - 3);
	assert_int_equal(tchan_parse_mask(input, groups, &edit, &why), -EINVAL);
	assert_false(why.cut);
	assert_null(memchr(buffer, '\033', why.length));
}

UNIT_TEST(mask_names_end_with_unnamed_bits)
{
	struct tchan_text text = unit_text();

	tchan_mask_names(0, nic_groups, &text);
	tchan_mask_names(BIT_ULL(63) | 0x31, nic_groups, &text);
	assert_string_equal(unit_string(&text), "rx,power,0x30");
}

UNIT_TEST(level_forms)
{
	static const struct {
		const char *input;
		enum tchan_level level;
	} good[] = {
		{ "off", TCHAN_OFF }, { "0\n", TCHAN_OFF }, { "Error", TCHAN_ERR },
		{ "err", TCHAN_ERR }, { "3", TCHAN_ERR }, { "WARNING", TCHAN_WARN },
		{ "notice", TCHAN_NOTICE }, { "'info'", TCHAN_INFO }, { " Debug\r\n", TCHAN_DEBUG },
		{ "verbose", TCHAN_VERBOSE }, { "8", TCHAN_VERBOSE },
	};
	static const char *const bad[] = { "1", "2", "9", "4294967299", "-3", "3x", "deb", "\n" };
	struct tchan_text why = unit_text();
	enum tchan_level level;

	for (size_t i = 0; i < ARRAY_SIZE(good); i++) {
		assert_int_equal(tchan_parse_level(good[i].input, &level, &why), 0);
		assert_int_equal(level, good[i].level);
	}
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++) {
		why = unit_text();
		assert_int_equal(tchan_parse_level(bad[i], &level, &why), -EINVAL);
		assert_non_null(strstr(unit_string(&why), "debug (7)"));
	}
}

UNIT_TEST(size_forms)
{
	static const struct {
		const char *input;
		u64 bytes;
	} good[] = {
		{ "4096\n", 4096 }, { "0B", 0 }, { "64k", 64 << 10 }, { "64 KiB\r\n", 64 << 10 },
		{ "2Mb", 2 << 20 }, { "8G", 8ULL << 30 }, { "0x1000", 4096 },
		{ "1.5M", 3 << 19 }, { ".5 KiB", 512 }, { "0.1k", 102 }, { "1T", 1ULL << 40 },
		{ "0b11k", 3072 }, { "15.999999999999999999999999E", U64_MAX },
	};
	static const char *const bad[][2] = {
		{ "", "empty" }, { "K", "not a number" }, { "-1", "not a number" },
		{ "1.5", "needs a unit" }, { "1X", "K, M or G" }, { "010", "ambiguous" },
		{ "1M1K", "K, M or G" }, { "0x1.8M", "K, M or G" }, { ".M", "not a number" },
		{ "17179869184G", "wider than 64 bits" },
	};
	struct tchan_text why = unit_text();
	u64 bytes;

	for (size_t i = 0; i < ARRAY_SIZE(good); i++) {
		assert_int_equal(tchan_parse_size(good[i].input, &bytes, &why), 0);
		assert_int_equal(bytes, good[i].bytes);
	}
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++) {
		why = unit_text();
		assert_int_equal(tchan_parse_size(bad[i][0], &bytes, &why), -EINVAL);
		assert_non_null(strstr(unit_string(&why), bad[i][1]));
	}
}

UNIT_TEST(duration_forms)
{
	static const struct {
		const char *input;
		u64 ns;
	} good[] = {
		{ "250\n", 250 }, { "0x10 US", 16000 }, { "1.5ms", 1500000 }, { "2µs", 2000 },
		{ "1h05m", 3900000000000 }, { "1 day .5 seconds", 86400500000000 },
		{ "0.0000000019s", 1 }, { "18446744073709551615ns", U64_MAX },
	};
	static const char *const bad[][2] = {
		{ "", "not a number" }, { "-1s", "not a number" }, { "0.5", "needs a unit" },
		{ "1h30", "unit" }, { "1 2s", "unit" }, { "1K", "unit" },
		{ "213504d", "wider than 64 bits" }, { "213503d 24h", "wider than 64 bits" },
		{ "1s1s1s1s1s1s1s1s", "too many" },
	};
	u64 ns;

	for (size_t i = 0; i < ARRAY_SIZE(good); i++) {
		struct tchan_text why = unit_text();

		assert_int_equal(tchan_parse_duration(good[i].input, &ns, &why), 0);
		assert_int_equal(ns, good[i].ns);
	}
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++) {
		struct tchan_text why = unit_text();

		assert_int_equal(tchan_parse_duration(bad[i][0], &ns, &why), -EINVAL);
		assert_non_null(strstr(unit_string(&why), bad[i][1]));
	}
}

UNIT_TEST(names_are_validated)
{
	static const char *const groups[] = { "", "Rx", "0a", "a-b", "all", "none", "off" };
	static const char *const channels[] = {
		"", ".", "..", "a/b", "a=", "a;", "a,", "a*", "a b", "a\n", "µ",
	};
	char name[TCHAN_NAME_SIZE + 1] = {};

	assert_true(tchan_group_name_valid("rx_2"));
	assert_true(tchan_channel_name_valid("nic.0000:01:00.0"));
	for (size_t i = 0; i < ARRAY_SIZE(groups); i++)
		assert_false(tchan_group_name_valid(groups[i]));
	for (size_t i = 0; i < ARRAY_SIZE(channels); i++)
		assert_false(tchan_channel_name_valid(channels[i]));
	for (size_t length = 1; length < sizeof(name); length++) {
		name[length - 1] = 'a';
		assert_int_equal(tchan_group_name_valid(name), length < TCHAN_GROUP_SIZE);
		assert_int_equal(tchan_channel_name_valid(name), length < TCHAN_NAME_SIZE);
	}
}

UNIT_TEST(names_match_by_glob_or_base)
{
	assert_true(tchan_channel_matches("nic", "nic"));
	assert_true(tchan_channel_matches("nic", "nic.0"));
	assert_true(tchan_channel_matches("n?c*", "nic.0"));
	assert_true(tchan_channel_matches("a[0]", "a[0]"));
	assert_false(tchan_channel_matches("nic", "nic2"));
	assert_false(tchan_channel_matches("nic.0", "nic"));
}
