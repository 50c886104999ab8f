// SPDX-License-Identifier: GPL-2.0
/* The tables of names, the phrases that triggers look for, and the pages of a refuge. */
#include "lib/image/chunk.h"
#include "lib/image/names.h"
#include "lib/image/refuge.h"
#include "lib/match/phrase.h"
#include "unit.h"

#define ROW(text)	text TCHAN_FIELD_ROW

static struct tchan_word word(const char *string)
{
	return (struct tchan_word){ string, string + strlen(string) };
}

static const char *flags_text(const char *table, u64 bits)
{
	struct tchan_text text = unit_text();

	tchan_text_flags(&text, word(table), bits);
	return unit_string(&text);
}

UNIT_TEST(flags_take_the_first_rows_and_leave_the_rest_in_hex)
{
	static const char table[] = ROW("0=NONE") ROW("3=BOTH") ROW("1=READ") ROW("2=WRITE")
				    ROW("8000000000000000=TOP");

	assert_string_equal(flags_text(table, 0), "NONE");
	assert_string_equal(flags_text(table, 2), "WRITE");
	assert_string_equal(flags_text(table, BIT_ULL(63) | 0x13), "BOTH|TOP|0x10");
	assert_string_equal(flags_text("", 5), "0x5");
}

UNIT_TEST(a_table_that_is_cut_anywhere_invents_no_name)
{
	static const char table[] = ROW("1=ONE") ROW("1f=OTHER");

	for (size_t length = 0; length < strlen(table); length++) {
		char *copy = memcpy(malloc(length + !length), table, length);
		const struct tchan_word cut = { copy, copy + length };

		assert_true(tchan_word_empty(tchan_enum_name(cut, 0x1f)));
		free(copy);
	}
	assert_true(tchan_word_is(tchan_enum_name(word(table), 0x1f), "other"));
}

static bool may_come(const char *phrase, const char *format, const char *seen)
{
	const struct tchan_site_def def = { .type = TCHAN_SITE_LOG };
	const struct tchan_site_info site = { .def = &def, .text = format };
	const struct tchan_event event = { .site = &site };
	struct tchan_text message = unit_text();

	tchan_text_string(&message, seen);
	return tchan_phrase_may_come(word(phrase), &event, &message);
}

UNIT_TEST(a_site_is_let_off_only_if_no_value_could_make_the_phrase)
{
	assert_false(may_come("I/O error", "q=%d bytes=%llu", "q=1 bytes=2"));
	assert_false(may_come("dead", "status %u", "status 1"));
	assert_true(may_come("DEAD", "status %x", "status 1"));
	assert_true(may_come("q=-7 Bytes", "q=%d bytes=%llu", "q=1 bytes=2"));
	assert_true(may_come("I/O error", "%s", "fine"));
	assert_true(may_come("z", "key %c", "key a"));
}

/* Returns how many entries of @page give an intact block. */
static int count_refugees(const void *page)
{
	static u64 room[TCHAN_BLOCK_SIZE / sizeof(u64)];
	struct tchan_refugee found;
	int count = 0;

	tchan_for_each_refugee(&found, page)
		count += tchan_refugee_to_block(page, &found, (void *)room) &&
			 tchan_block_intact((void *)room, sizeof(room));
	return count;
}

UNIT_TEST(a_flipped_bit_in_a_refuge_costs_only_its_entry)
{
	const u64 payload = 42;
	const size_t size = sizeof(struct tchan_refuge_entry) + sizeof(payload);
	u8 *page = calloc(1, TCHAN_BLOCK_SIZE), *last = page + TCHAN_BLOCK_SIZE - size;
	struct tchan_refuge_entry entry = { .mark = 7, .site = TCHAN_ID_FIRST_SITE,
					    .size = sizeof(payload) };

	*(struct tchan_refuge_def *)(page + sizeof(struct tchan_chunk)) =
		(struct tchan_refuge_def){ .mark = entry.mark };
	for (u8 *at = last - size; at <= last; at += size) {
		entry.time_ns += 100;
		entry.check = tchan_refuge_check(&entry, &payload);
		memcpy(mempcpy(at, &entry, sizeof(entry)), &payload, sizeof(payload));
	}
	assert_int_equal(count_refugees(page), 2);
	for (size_t bit = 0; bit < 8 * size; bit++) {
		last[bit / 8] ^= 1 << bit % 8;
		assert_int_equal(count_refugees(page), 1);
		last[bit / 8] ^= 1 << bit % 8;
	}
	assert_true(tchan_refuge_cut(page, 100));
	assert_int_equal(count_refugees(page), 1);
	assert_false(tchan_refuge_cut(page, 99));
	free(page);
}
