// SPDX-License-Identifier: GPL-2.0
#include <linux/uaccess.h>

#include "base/scratch.h"
#include "lib/image/event.h"
#include "pointers.h"

#define STRING_MAX	256
#define STRING_PIECE	32

/* A text is written and padded before it is cut to fit. */
static_assert(TCHAN_ENTRY_MAX + STRING_MAX + sizeof(u64) <= TCHAN_SCRATCH_SIZE);
static_assert(TCHAN_SYMBOL_MAX <= STRING_MAX);

static void hide_words(u64 *words, size_t count)
{
	while (count--)
		tchan_hide_address(words++);
}

static void hide_located(void *payload, size_t size, struct tchan_entry_place place)
{
	const size_t start = tchan_located_start(payload, place);
	const size_t end = min(tchan_located_end(payload, place), size);

	if (start >= end)
		return;
	hide_words(payload + start, (end - start) / sizeof(u64));
	/* The record may have been cut in the middle of an address. */
	if (end == TCHAN_ENTRY_MAX)
		memset(payload + end - (end - start) % sizeof(u64), 0, (end - start) % sizeof(u64));
}

/* Ends a text with zeros, and returns its length with a NUL. The next two return that too. */
static size_t pad(char *text, size_t length)
{
	put_unaligned(0, (u64 *)(text + length));
	return length + 1;
}

static size_t print_symbol(u64 address, enum tchan_entry_action action, char *to)
{
	size_t length;

	if (!tchan_arch_is_kernel_address(address))
		return pad(to, sprintf(to, "0x%llx", address));
	length = scnprintf(to, TCHAN_SYMBOL_MAX, action == TCHAN_ADD_PLACE ? "%pS" : "%ps",
			   (void *)address);
	if (str_has_prefix(to, "0x"))
		return pad(to, sprintf(to, "0x%x", tchan_address_hash(address)));

	length = pad(to, length);
	/* BPF programs come and go without a word to us. */
	if (!str_has_prefix(to, "bpf_prog_"))
		tchan_symbol_add(address, action, to,
				 tchan_text_label(length, tchan_address_hash(address)));
	return length;
}

/*
 * A few tracepoints store the return address of their probe, to name the code that fired them.
 * The function that fills in the entry returns to ours instead. @room is for a symbol.
 */
static bool is_in_probe(u64 address, char *room)
{
	static u64 known;

	if (address == READ_ONCE(known))
		return address;
	if (!within_module(address, THIS_MODULE))
		return false;
	snprintf(room, TCHAN_SYMBOL_MAX, "%ps", (void *)address);
	if (!str_has_prefix(room, "generic_probe"))
		return false;
	WRITE_ONCE(known, address);
	return true;
}

/* ftrace follows such a pointer only when it prints, and with care. So it may lead anywhere. */
static size_t copy_string(u64 address, char *to)
{
	size_t length, piece, found;

	for (length = 0; length < STRING_MAX; length += piece) {
		piece = min_t(size_t, STRING_MAX - length, STRING_PIECE);
		piece = min_t(size_t, piece, PAGE_SIZE - offset_in_page(address + length));
		if (copy_from_kernel_nofault(to + length, (const void *)address + length, piece))
			return pad(to, sprintf(to, "(efault)"));
		found = strnlen(to + length, piece);
		if (found < piece)
			return pad(to, length + found);
	}
	return pad(to, length - 3 + sprintf(to + length - 3, "..."));
}

size_t tchan_pointers_step(const struct tchan_entry_step *step, void *payload, size_t size,
			   unsigned long caller)
{
	u64 *member = payload + step->place.offset;
	size_t length;
	u64 label;

	switch (step->action) {
	case TCHAN_ADD_SYMBOL:
	case TCHAN_ADD_PLACE:
		if (is_in_probe(*member, payload + size))
			*member = caller;
		if (tchan_symbol_copy(*member, step->action, payload + size, &label))
			return tchan_locate_text(member, size, label);
		length = print_symbol(*member, step->action, payload + size);
		break;
	case TCHAN_ADD_STRING:
		if (!*member)
			return size;
		length = copy_string(*member, payload + size);
		break;
	case TCHAN_HIDE_LOCATED:
		hide_located(payload, size, step->place);
		return size;
	default:
		hide_words(member, step->count);
		return size;
	}
	label = tchan_text_label(length, tchan_address_hash(*member));
	return tchan_locate_text(member, size, label);
}
