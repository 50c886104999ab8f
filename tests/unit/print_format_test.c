// SPDX-License-Identifier: GPL-2.0
/* The text of tracepoints: C's arithmetic, the kernel's helpers, and formats that are hostile. */
#include "tracepoints/tracepoints.h"
#include "tracepoint.h"

static const struct entry {
	u64 header;
	int a, b, minus;
	short small;
	u8 byte, zero;
	u64 wide, pointer;
	u32 symbol[2], pointed[2], null[2];
	u32 string, list, beyond;
	char comm[4];
	u8 ip6[16];
	u16 socket[14];
	int box[4];
	char texts[24];
	u32 numbers[2];
} entry = {
	.a = 10, .b = 3, .minus = -5, .small = -1, .byte = 200,
	.wide = 0xfedcba9876543210, .pointer = 0xa1b2c3d4,
	.symbol = { LOCATOR(struct entry, texts, 12), 0x1234 },
	.pointed = { LOCATOR(struct entry, texts[12], 4), 0x5678 },
	.string = LOCATOR(struct entry, texts[16], 5),
	.list = LOCATOR(struct entry, numbers, 8),
	.beyond = LOCATOR(struct entry, numbers[1], 100),
	.comm = "full",
	.ip6 = { 0xfe, 0x80, [8] = 0x0a, 0xbc, [12] = 192, 168, 0, 1 },
	.socket = { 10, 0x5000, [9] = 0xffff, 0x007f, 0x0100 },
	.box = { 1, 2, 11, 22 },
	.texts = "fn+0x1/0x20\0rcu\0eth0",
	.numbers = { 0x1f, 0x41414141 },
}, *const REC = &entry;

#define MEMBERS										\
	MEMBER(SIGNED, "a", "8 4 int") MEMBER(SIGNED, "b", "12 4 int")			\
	MEMBER(SIGNED, "minus", "16 4 int") MEMBER(SIGNED, "small", "20 2 short")	\
	MEMBER(UNSIGNED, "byte", "22 1 u8") MEMBER(UNSIGNED, "zero", "23 1 u8")		\
	MEMBER(UNSIGNED, "wide", "24 8 u64") MEMBER(POINTER, "pointer", "32 8 void *")	\
	MEMBER(SYMBOL, "symbol", "40 8 unsigned long")					\
	MEMBER(POINTED, "pointed", "48 8 const char *")					\
	MEMBER(POINTED, "null", "56 8 const char *")					\
	MEMBER(STRING, "string", "64 4 __data_loc char[]")				\
	MEMBER(BYTES, "list", "68 4 __data_loc u32[]")					\
	MEMBER(STRING, "beyond", "72 4 __data_loc char[]")				\
	MEMBER(CHARS, "comm", "76 4 char[4]") MEMBER(ARRAY, "ip6", "80 16 u8[16]")	\
	MEMBER(ARRAY, "socket", "96 28 u8[28]") MEMBER(SIGNED_ARRAY, "box", "124 16 int[4]") \
	MEMBER(SIGNED, "outside", "4000 4 int")

/* Returns NULL if the text is only "member=value". The payload is where ASan guards it. */
static const char *text_of(const char *release, const char *definition)
{
	static const struct tchan_site_def def = { .type = TCHAN_SITE_TRACEPOINT };
	const size_t size = offsetof(struct entry, numbers[2]) - TCHAN_ENTRY_HEADER;
	const struct tchan_site_info site = { .def = &def, .text = definition };
	u8 *payload = memcpy(malloc(size), &entry.a, size);
	const struct tchan_event event = {
		.site = &site, .pid = 77, .nr_args = 1, .args = { { size, payload } },
	};
	struct tchan_run run = { .hz = 250, .machine = "x86_64" };
	struct tchan_text text = unit_text();
	bool is_known;

	snprintf(run.release, sizeof(run.release), "%s", release);
	tracepoints_take_run(&run);
	is_known = tracepoint_text(&event, &text);
	if (text.cut && text.length < text.size)
		tchan_text_string(&text, TCHAN_CUT_MARK);
	text.length = tchan_min(text.length, TCHAN_MESSAGE_MAX);
	tracepoints_forget();
	free(payload);
	return is_known ? unit_string(&text) : NULL;
}

static const char *print(const char *format)
{
	const char *text;
	char *definition;

	assert_true(asprintf(&definition, "test" MEMBERS PRINT_FORMAT "%s", format) > 0);
	text = text_of("6.12.1", definition);
	free(definition);
	return text ?: "(members)";
}

#define prints(expected, ...)	assert_string_equal(print(#__VA_ARGS__), expected)
#define falls_back(...)		prints("(members)", __VA_ARGS__)

/* The compiler says what is right. */
#define as_in_c(...) do {					\
	char expected[128];					\
	snprintf(expected, sizeof(expected), __VA_ARGS__);	\
	assert_string_equal(print(#__VA_ARGS__), expected);	\
} while (0)

#pragma GCC diagnostic ignored "-Wparentheses"
#pragma GCC diagnostic ignored "-Wsign-compare"

UNIT_TEST(print_format_groups_operators_as_c_does)
{
	as_in_c("%d %d %d", REC->a - REC->b - 1, REC->a * (REC->b + 1), REC->a / 2 * 5);
	as_in_c("%d %d", REC->a + REC->b * 4 << 2 | 1, REC->a - REC->b * 2 + 1 ^ 6 & 3);
	as_in_c("%d %d", REC->a * -REC->b + ~REC->a, !REC->a + !!REC->b - (-1));
	as_in_c("%d", REC->zero || REC->b == 3 ? REC->a > 10 ? 1 : 2 : REC->b ? 3 : 4);
	as_in_c("%d %d", REC->zero ? 1 : REC->zero ? 2 : REC->box[1] + 1, REC->a && REC->b < 3);
	as_in_c("%d %d", REC->box[REC->b - 1] % 4, *(REC->box + 3) - (REC)->a);
}

UNIT_TEST(print_format_has_the_types_of_c)
{
	as_in_c("%d %u %lld %hd", REC->small, REC->small, (long long)REC->minus, REC->small);
	as_in_c("%d %d %d", REC->minus < 0, REC->minus < 1U, REC->minus < 0x80000000);
	as_in_c("%d %u %d %d", REC->minus / 2, REC->minus / 2U, REC->minus >> 1, REC->minus % 3);
	as_in_c("%d %d %d", (s8)REC->byte, (u8)(REC->byte + 100), (bool)(REC->a << 8));
	as_in_c("%llx %lx", REC->wide >> 60, (unsigned long)(REC->zero ? 1U : REC->minus));
	as_in_c("%lu %ld %d", -1UL, 2147483648 * -1, (int)REC->wide);
	as_in_c("%zu %zu %zu", sizeof(u16), sizeof(REC->box), sizeof(REC->box[0]));
	as_in_c("%c%c %x", 'A' + REC->b, '\x41', *(const u16 *)&REC->wide);
	prints("   fn|", "%*.*pS|", 5, 2, REC->symbol);
	as_in_c("%*d|%-6s|%.*s|%s", REC->a, 1, "abc", REC->b, "12345", "\"\\\101,");
}

UNIT_TEST(print_format_knows_the_helpers)
{
	prints("B|0x8 B,D -", "%s %s %s-", __print_flags(REC->a, "|", { 1, "A" }, { 2, "B" }),
	       __print_flags(REC->a, ",", { 1 << 1, "B" }, { (gfp_t)~-9, "D" }),
	       __print_flags(REC->zero, "|", { 1, "A" }));
	prints("EIO 0xa", "%s %s", __print_symbolic(REC->minus, { -5, "EIO" }),
	       __print_symbolic(REC->a, { 1, "A" }, { -1, ((void *)0) }, { 10, "late" }));
	prints("fe 80 fe8000", "%s %s", __print_hex(REC->ip6, 2), __print_hex_str(REC->ip6, 3));
	prints("{0x1f,0x41414141} 8", "%s %u", __print_array(__get_dynamic_array(list), 2, 4),
	       __get_dynamic_array_len(list));
	prints("41414141,0000001f", "%s", __get_bitmask(list));
	prints("40 on 0x0", "%u %s %#x", jiffies_to_msecs(REC->a), str_on_off(REC->b), REC->zero);
	prints("10 2", "%d %d", drm_rect_width((const struct drm_rect *)REC->box),
	       ((struct drm_rect *)REC->box)->y1);
	prints("77 task", "%d %s", REC->ent.pid, (REC->common_flags & 0x18) ? "irq" : "task");
	prints("age=? 3", "age=%lu %d", (jiffies - REC->a) / 250, REC->b);
}

UNIT_TEST(print_format_shows_strings_and_pointers)
{
	prints("eth0 full rcu (null) none", "%s %s %s %s %s", __get_str(string), REC->comm,
	       REC->pointed, REC->null, REC->null ? REC->null : "none");
	prints("3 AAAA [truncated]", "%d %s %d", REC->b, __get_str(beyond), REC->a);
	prints("00000000a1b2c3d4 fn+0x1/0x20 0000000000001234", "%p %pS %p", REC->pointer,
	       (void *)REC->symbol, (void *)REC->symbol);
	prints("(____ptrval____) (____ptrval____)", "%p %p",
	       (struct page *)vmemmap_base + REC->a, REC->pointer + 1);
	prints("fe80::abc:0:c0a8:1 192.168.0.1 fe:80:00:00:00:00", "%pI6c %pI4 %pM", REC->ip6,
	       &REC->ip6[12], REC->ip6);
	prints("[::ffff:127.0.0.1]:80 (einval)", "%pISpc %pISpc", REC->socket, REC->ip6);
	prints("000080fe-0000-0000-0abc-0000c0a80001", "%pUl", REC->ip6);
	prints("fe-80-00 1-7 0xfedcba9876543210", "%*phD %*pbl %pad", 3, REC->ip6, 12, REC->ip6,
	       &REC->wide);
	assert_string_equal(print("\"a=\"%d\", b=\"%d\"\n\", REC->a, REC->b"), "a=\"10\", b=\"3\"");
}

UNIT_TEST(print_format_never_guesses)
{
	falls_back("%d", REC->a & SOME_ENUM);
	falls_back("%s", __print_symbolic(REC->a, { SOME_ENUM, "A" }, { 10, "B" }));
	falls_back("%s", some_function(p, REC->a));
	falls_back("%d", (some_type_t)REC->a);
	falls_back("%s", REC->pointer);
	falls_back("%pV", REC->pointer);
	falls_back("%d %d", REC->a);
	falls_back("%d", ({ int x = 1; x; }));
	prints("ten", "%s", REC->a ? "ten" : some_function(REC->a));
}

/* Returns "%d" with @before and @after each @count times around a member. */
static const char *print_nested(const char *before, const char *after, size_t count)
{
	static char format[1 << 20];
	char *at = stpcpy(format, "\"%d\", ");

	for (size_t i = 0; i < count; i++)
		at = stpcpy(at, before);
	at = stpcpy(at, "REC->a");
	for (size_t i = 0; i < count; i++)
		at = stpcpy(at, after);
	return print(format);
}

UNIT_TEST(print_format_survives_hostile_input)
{
	static const char *const nestings[][2] = {
		{ "(", ")" }, { "~", "" }, { "(u8)", "" }, { "f(", ")" }, { "", "+1" },
		{ "0?0:", "" }, { "1?", ":0" }, { "REC->ip6[", "]" },
	};

	falls_back("%d", REC->a % 0);
	falls_back("%d", REC->a / REC->zero);
	falls_back("%d", REC->a << 32);
	falls_back("%d", REC->outside);
	falls_back("%d", REC->box[4]);
	falls_back("%d", REC->box[REC->minus]);
	falls_back("%s", __print_flags(REC->missing, "|", { 1, "A" }));
	falls_back("%s", __print_hex(REC->ip6, 17));
	falls_back("%s", __print_array(REC->ip6, 0x40000000, 4));
	falls_back("%pI6", REC->comm);
	prints("0", "%ld", (-9223372036854775807L - 1) % REC->small);
	assert_int_equal(strlen(print("\"%*d%*pS\", 2000000000, 1, 2000000000, REC->symbol")),
			 TCHAN_MESSAGE_MAX);
	assert_string_equal(print("\"%s\", \"unclosed"), "(members)");
	assert_string_equal(print_nested("(", ")", 20), "10");
	for (size_t i = 0; i < ARRAY_SIZE(nestings); i++)
		for (size_t count = 2500; count <= 40000; count *= 4)
			assert_string_equal(print_nested(nestings[i][0], nestings[i][1], count),
					    "(members)");
}

UNIT_TEST(print_format_of_a_system_call_is_ftraces)
{
#define NUMBER	MEMBER(SIGNED, "__syscall_nr", "8 4 int")
	static const char enter[] = "sys_enter_read" NUMBER MEMBER(UNSIGNED, "fd", "56 8 int")
		MEMBER(POINTER, "buf", "32 8 char *") PRINT_FORMAT "\"unused\"";
	static const char leave[] = "sys_exit_read" NUMBER MEMBER(SIGNED, "ret", "32 8 long")
		PRINT_FORMAT "\"0x%lx\", REC->ret";
	static const char open[] = "sys_enter_openat" NUMBER MEMBER(UNSIGNED, "dfd", "56 8 int")
		MEMBER(UNSIGNED, "filename", "56 8 char *") MEMBER(UNSIGNED, "flags", "22 1 int")
		MEMBER(UNSIGNED, "mode", "8 4 umode_t") PRINT_FORMAT;

	const char *const opened =
		"sys_openat(dfd: 0, filename: 0, flags: O_RDONLY|O_CREAT|O_EXCL|0x8, mode: 0012)";

	assert_string_equal(text_of("7.3", open), opened);
	assert_string_equal(text_of("6.12.1", enter), "sys_read(fd: 0, buf: a1b2c3d4)");
	assert_string_equal(text_of("7.3-rc1", enter), "sys_read(fd: 0, buf: 0xa1b2c3d4)");
	assert_string_equal(text_of("6.1.0", leave), "sys_read -> 0xa1b2c3d4");
}
