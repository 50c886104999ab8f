// SPDX-License-Identifier: GPL-2.0
/* The selftests compare with a running kernel; these pin the cases where it is not libc. */
#include <limits.h>

#include "lib/image/render.h"
#include "unit.h"

#define INT(n)			{ .value = (u32)(n) }
#define LONG(n)			{ .value = (u64)(n) }
#define BLOB(s, flags)		{ .value = (sizeof(s) - 1) | (flags), .bytes = (const u8 *)(s) }
#define BYTES(s)		BLOB(s, 0)
#define ARGS(...)		((const struct tchan_arg[]){ __VA_ARGS__ })
#define RENDER(format, ...) \
	render(format, ARGS(__VA_ARGS__), sizeof(ARGS(__VA_ARGS__)) / sizeof(struct tchan_arg))

static struct tchan_text text;

static const char *render(const char *format, const struct tchan_arg *args, unsigned int count)
{
	text = unit_text();
	tchan_render(format, args, count, &text);
	return unit_string(&text);
}

static void compare_with_libc(const char *format, long long value)
{
	char expected[64];

	if (strstr(format, "ll"))
		snprintf(expected, sizeof(expected), format, value);
	else
		snprintf(expected, sizeof(expected), format, (int)value);
	assert_string_equal(RENDER(format, LONG(value)), expected);
}

UNIT_TEST(render_integers_like_libc_where_the_kernel_does)
{
	static const char *const layouts[] = {
		"", "+", " ", "#", "7", "-7", "07", "-07", "+07", "#024", "#24", "-#24",
	};
	static const char *const sizes[] = { "hh", "h", "", "ll" };
	static const long long values[] = { 1, -1, 129, 40000, INT_MIN + 1, LLONG_MAX };

	for (size_t i = 0; i < ARRAY_SIZE(layouts) * ARRAY_SIZE(sizes); i++) {
		const char *layout = layouts[i / ARRAY_SIZE(sizes)];
		const char *size = sizes[i % ARRAY_SIZE(sizes)];

		for (const char *type = "diuxXo"; *type; type++) {
			char format[16];

			snprintf(format, sizeof(format), "<%%%s%s%c>", layout, size, *type);
			for (size_t j = 0; j < ARRAY_SIZE(values); j++)
				compare_with_libc(format, values[j]);
		}
	}
	compare_with_libc("%lld", LLONG_MIN);
	compare_with_libc("%9.5d", -42);
	compare_with_libc("%-#9.4x|", 42);
}

UNIT_TEST(render_integers_where_the_kernel_differs)
{
	assert_string_equal(RENDER("%#x %#X %#o", INT(0), INT(0), INT(0)), "0x0 0X0 0");
	assert_string_equal(RENDER("%.0d %.d", INT(0), INT(0)), "0 0");
	assert_string_equal(RENDER("%08.3d", INT(-5)), "-0000005");
	assert_string_equal(RENDER("%#.3o", INT(8)), "0010");
	assert_string_equal(RENDER("%#Lx %zd %td", LONG(1ULL << 32), LONG(-2), LONG(-3)),
			    "0x100000000 -2 -3");
	assert_string_equal(RENDER("%16777219d|%.65538d", INT(1), INT(1)), "  1|01");
}

UNIT_TEST(render_stars)
{
	assert_string_equal(RENDER("%*d|%*d|", INT(3), INT(1), INT(-3), INT(2)), "  1|2  |");
	assert_string_equal(RENDER("%*.*x", INT(5), INT(3), INT(10)), "  00a");
	assert_string_equal(RENDER("%*%%d", INT(5), INT(7)), "%7");
	assert_string_equal(RENDER("<%.*pI4>", INT(-1), BYTES("\1\2\3\4")), "<>");

	assert_int_equal(RENDER("%*d", INT(INT_MIN), INT(7))[0], '7');
	assert_int_equal(text.length, text.size);
	assert_true(text.cut);
}

UNIT_TEST(render_characters_and_strings)
{
	assert_string_equal(RENDER("%3c|%-3c|%03c", INT('a'), INT('b'), INT(0x163)), "  a|b  |  c");
	assert_memory_equal(RENDER("a%cb", INT(0)), "a\0b", 4);
	assert_string_equal(RENDER("%05s|%-5.2s|", BYTES("ab"), BYTES("cd")), "   ab|cd   |");
	assert_string_equal(RENDER("%20pSR!", BLOB("f+0x1", TCHAN_BLOB_TEXT)), "f+0x1!");
	assert_string_equal(RENDER("%pé!", BLOB("f", TCHAN_BLOB_TEXT)), "f\xa9!");
}

UNIT_TEST(render_raw_forms)
{
	static const char *const ipv4[][2] = {
		{ "%pI4", "10.0.200.1" }, { "%pI4n", "10.0.200.1" }, { "%pI4b", "10.0.200.1" },
		{ "%pI4h", "1.200.0.10" }, { "%pi4l", "001.200.000.010" },
		{ "%-7.4pI4|", "10.0   |" }, { "%012pI4", "  10.0.200.1" },
		{ "%4ph", "0a 00 c8 01" }, { "%4phC", "0a:00:c8:01" }, { "%4phD", "0a-00-c8-01" },
		{ "%4.1phN", "0a00c801" },
	};
	static const char *const mac[][2] = {
		{ "%pM", "00:01:02:03:04:ff" }, { "%pMF", "00-01-02-03-04-ff" },
		{ "%pMR", "ff:04:03:02:01:00" }, { "%pmF", "0001020304ff" },
		{ "%pmR", "ff0403020100" }, { "%7.5pM", "  00:01" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(ipv4); i++)
		assert_string_equal(RENDER(ipv4[i][0], BYTES("\x0a\0\xc8\1")), ipv4[i][1]);
	for (size_t i = 0; i < ARRAY_SIZE(mac); i++)
		assert_string_equal(RENDER(mac[i][0], BYTES("\0\1\2\3\4\xff")), mac[i][1]);
	assert_string_equal(RENDER("<%*ph>", INT(0), BYTES("")), "<>");
}

UNIT_TEST(render_stops_early)
{
	assert_string_equal(RENDER("a%db%nc%d", INT(1), INT(2)), "a1b");
	assert_string_equal(RENDER("%d%", INT(1)), "1");
	assert_false(text.cut);
	assert_string_equal(RENDER("%-9s and %d", BLOB("ab", TCHAN_BLOB_CUT), INT(1)), "ab");
	assert_true(text.cut);
	assert_string_equal(RENDER("a%9s", BLOB("bc", TCHAN_BLOB_CUT)), "a");
	assert_true(text.cut);
}

UNIT_TEST(render_marks_arguments_that_do_not_fit)
{
	assert_string_equal(RENDER("%s %d %d %d", INT(1), BYTES("a"), INT(2)), "(?) (?) 2 (?)");
	assert_string_equal(RENDER("%pI4 %pS %p", BYTES("ab"), BYTES("a"), LONG(1)), "(?) (?) (?)");
	assert_string_equal(RENDER("%*d %d", BYTES("a"), INT(1), INT(2)), "(?) 2");
}
