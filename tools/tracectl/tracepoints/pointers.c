// SPDX-License-Identifier: GPL-2.0
#include <netinet/in.h>
#include <sys/param.h>

#include "lib/image/render.h"
#include "pointers.h"

#define IPV6_WORDS	8
#define UUID_BYTES	16
#define MAC_BYTES	6
#define HEX_BYTES_MAX	64
#define FLOW_INFO_MASK	0x0fffffff

/* What the kernel prints for a pointer that it cannot hash. */
#define NO_HASH		"(____ptrval____)"

static void add_digits(struct tchan_text *text, u64 number, size_t width)
{
	char room[TCHAN_DIGITS_MAX], *end = room + sizeof(room);
	char *start = tchan_digits(end, number, 'x');

	while (start > end - width)
		*--start = '0';
	tchan_text_add(text, start, end - start);
}

void add_hex_bytes(struct tchan_text *text, const u8 *bytes, size_t count, const char *separator)
{
	for (size_t i = 0; i < count && !text->cut; i++) {
		tchan_text_string(text, i ? separator : "");
		add_digits(text, bytes[i], 2);
	}
}

static bool bit_is_set(const struct value *bitmap, size_t bit)
{
	return bitmap->bytes[bit / 8] >> bit % 8 & 1;
}

bool add_bitmap(struct tchan_text *text, const struct value *bitmap, size_t bits)
{
	if (!value_has(bitmap, howmany(bits, 8)))
		return false;
	while (bits && !text->cut) {
		const size_t count = bits % 32 ?: 32;
		u64 chunk;

		bits -= count;
		chunk = tchan_load(bitmap->bytes + bits / 8, howmany(count, 8));
		add_digits(text, chunk & (BIT_ULL(count) - 1), howmany(count, 4));
		tchan_text_string(text, bits ? "," : "");
	}
	return true;
}

static bool add_bit_list(struct tchan_text *text, const struct value *bitmap, size_t bits)
{
	const char *separator = "";

	if (!value_has(bitmap, howmany(bits, 8)))
		return false;
	for (size_t bit = 0; bit < bits && !text->cut; bit++) {
		const size_t first = bit;

		if (!bit_is_set(bitmap, bit))
			continue;
		while (bit + 1 < bits && bit_is_set(bitmap, bit + 1))
			bit++;
		tchan_text_string(text, separator);
		tchan_text_number(text, first, 0, ' ');
		if (bit > first) {
			tchan_text_char(text, '-');
			tchan_text_number(text, bit, 0, ' ');
		}
		separator = ",";
	}
	return true;
}

/* For the forms that ordinary records have too. @extension is at most three characters. */
static bool add_raw(struct tchan_text *text, const char *extension, const struct value *value,
		    size_t length)
{
	const struct tchan_arg blob = { length, value->bytes };
	char format[sizeof("%pI4h")] = "%p";

	if (!value_has(value, length))
		return false;
	strncat(format, extension, sizeof(format) - sizeof("%p"));
	tchan_render(format, &blob, 1, text);
	return true;
}

static void add_ipv4(struct tchan_text *text, const char *extension, const void *bytes)
{
	const struct value address = value_of_region(bytes, sizeof(struct in_addr));

	add_raw(text, extension, &address, address.length);
}

/* Unlike inet_ntop(), the kernel ends in dots for ISATAP too, and never for "::1.2.3.4". */
static void add_short_ipv6(struct tchan_text *text, const struct in6_addr *address)
{
	const u16 *words = address->s6_addr16;
	const bool ends_in_ipv4 = IN6_IS_ADDR_V4MAPPED(address) ||
				  ((ntohs(words[4]) | 0x200) == 0x200 && ntohs(words[5]) == 0x5efe);
	const size_t count = ends_in_ipv4 ? IPV6_WORDS - 2 : IPV6_WORDS;
	size_t gap = count, gap_length = 1, zeros = 0;
	const char *separator = "";

	for (size_t i = 0; i < count; i++) {
		zeros = words[i] ? 0 : zeros + 1;
		if (zeros > gap_length) {
			gap_length = zeros;
			gap = i + 1 - zeros;
		}
	}
	for (size_t i = 0; i < count; i++) {
		tchan_text_string(text, i == gap ? "::" : separator);
		separator = i == gap ? "" : ":";
		if (i == gap)
			i += gap_length - 1;
		else
			add_digits(text, ntohs(words[i]), 0);
	}
	if (ends_in_ipv4) {
		tchan_text_string(text, separator);
		add_ipv4(text, "I4", &words[count]);
	}
}

static void add_ipv6(struct tchan_text *text, const char *extension, const void *bytes)
{
	struct in6_addr address;

	memcpy(&address, bytes, sizeof(address));
	if (*extension == 'I' && strchr(extension, 'c')) {
		add_short_ipv6(text, &address);
		return;
	}
	for (size_t i = 0; i < IPV6_WORDS; i++) {
		tchan_text_string(text, i && *extension == 'I' ? ":" : "");
		add_digits(text, ntohs(address.s6_addr16[i]), 4);
	}
}

static void add_part(struct tchan_text *text, bool wanted, char separator, u32 number)
{
	if (!wanted)
		return;
	tchan_text_char(text, separator);
	tchan_text_number(text, number, 0, ' ');
}

static bool add_socket_address(struct tchan_text *text, const char *extension,
			       const struct value *value)
{
	const char *options = extension + 2, *order = strpbrk(options, "hlnb");
	const bool in_brackets = strpbrk(options, "pfs");
	union {
		struct sockaddr_in v4;
		struct sockaddr_in6 v6;
	} address = {};

	if (!value_has(value, sizeof(sa_family_t)))
		return false;
	memcpy(&address, value->bytes, MIN(value->length, sizeof(address)));
	if (address.v4.sin_family == AF_INET) {
		add_ipv4(text, (char []){ *extension, '4', order ? *order : 0, 0 },
			 &address.v4.sin_addr);
		add_part(text, strchr(options, 'p'), ':', ntohs(address.v4.sin_port));
		return value_has(value, offsetof(struct sockaddr_in, sin_zero));
	}
	if (address.v6.sin6_family != AF_INET6) {
		tchan_text_string(text, "(einval)");
		return true;
	}
	tchan_text_string(text, in_brackets ? "[" : "");
	add_ipv6(text, extension, &address.v6.sin6_addr);
	tchan_text_string(text, in_brackets ? "]" : "");
	add_part(text, strchr(options, 'p'), ':', ntohs(address.v6.sin6_port));
	add_part(text, strchr(options, 'f'), '/', ntohl(address.v6.sin6_flowinfo) & FLOW_INFO_MASK);
	add_part(text, strchr(options, 's'), '%', address.v6.sin6_scope_id);
	return value_has(value, sizeof(address.v6));
}

static bool add_ip(struct tchan_text *text, const char *extension, const struct value *value)
{
	if (extension[1] == 'S')
		return add_socket_address(text, extension, value);
	if (extension[1] == '4')
		return add_raw(text, extension, value, sizeof(struct in_addr));
	if (extension[1] != '6' || !value_has(value, sizeof(struct in6_addr)))
		return false;
	add_ipv6(text, extension, value->bytes);
	return true;
}

static bool add_uuid(struct tchan_text *text, char style, const struct value *value)
{
	/* A GUID's first three numbers are little-endian. */
	static const u8 guid_order[] = { 3, 2, 1, 0, 5, 4, 7, 6 };
	const bool is_guid = style == 'l' || style == 'L';
	const size_t start = text->length;

	if (!value_has(value, UUID_BYTES))
		return false;
	for (size_t i = 0; i < UUID_BYTES; i++) {
		const size_t place = is_guid && i < sizeof(guid_order) ? guid_order[i] : i;

		tchan_text_string(text, i >= 4 && i <= 10 && i % 2 == 0 ? "-" : "");
		add_digits(text, value->bytes[place], 2);
	}
	for (size_t i = start; i < text->length && (style == 'B' || style == 'L'); i++)
		text->data[i] = (char)toupper(text->data[i]);
	return true;
}

/* As for an address of memory or of a device, or for a network device's features. */
static bool add_wide_number(struct tchan_text *text, const struct value *value)
{
	if (!value_has(value, sizeof(u64)))
		return false;
	tchan_text_string(text, "0x");
	add_digits(text, tchan_load(value->bytes, sizeof(u64)), 2 * sizeof(u64));
	return true;
}

/* The kernel has hashed the pointer already. Its zeros in front tell it from an address. */
static void add_hash(struct tchan_text *text, int width, const struct value *value)
{
	if (!value || value->kind == VALUE_REGION)
		tchan_text_string(text, NO_HASH);
	else
		add_digits(text, value->number, width < 0 ? 2 * sizeof(u64) : 0);
}

static bool add_symbol(struct tchan_text *text, const struct value *value)
{
	if (value->kind == VALUE_SYMBOL) {
		tchan_text_add(text, value->bytes, value->length);
		return !value->cut;
	}
	if (value->kind == VALUE_NUMBER && !value->number)
		tchan_text_hex(text, 0);
	else
		add_hash(text, -1, value);
	return true;
}

static void apply_layout(struct tchan_text *text, size_t start,
			 const struct tchan_conversion *conversion)
{
	const bool has_zeros = conversion->flags & TCHAN_FLAG_ZERO && shows_address(conversion);
	size_t length = text->length - start, added;

	if (conversion->precision >= 0 && !shows_address(conversion))
		length = MIN(length, (size_t)conversion->precision);
	text->length = start + length;
	if (conversion->width <= (int)length)
		return;
	tchan_text_fill(text, ' ', conversion->width - length);
	if (conversion->flags & TCHAN_FLAG_LEFT)
		return;
	added = text->length - start - length;
	memmove(text->data + start + added, text->data + start, length);
	memset(text->data + start, has_zeros ? '0' : ' ', added);
}

bool shows_address(const struct tchan_conversion *conversion)
{
	return conversion->type == 'p' &&
	       (conversion->extension == conversion->end || strchr("Kx", *conversion->extension));
}

static bool add_pointee(struct tchan_text *text, const char *extension, const struct value *value)
{
	switch (*extension) {
	case 'S':
	case 's':
	case 'B':
		return add_symbol(text, value);
	case 'I':
	case 'i':
		return add_ip(text, extension, value);
	case 'M':
	case 'm':
		return add_raw(text, extension, value, MAC_BYTES);
	case 'U':
		return add_uuid(text, extension[1], value);
	case 'a':
		return add_wide_number(text, value);
	case 'N':
		return extension[1] == 'F' && add_wide_number(text, value);
	default:
		return false;
	}
}

bool add_pointer(struct tchan_text *text, const struct tchan_conversion *conversion,
		 const struct value *value)
{
	const size_t start = text->length;
	const int width = conversion->width;
	char extension[16] = "";

	memcpy(extension, conversion->extension,
	       MIN((size_t)(conversion->end - conversion->extension), sizeof(extension) - 1));
	if (!value && !shows_address(conversion))
		return false;
	/* For these two, the width is the size of what is pointed to. */
	if (value && *extension == 'h')
		return add_raw(text, extension, value, width < 0 ? 1 : MIN(width, HEX_BYTES_MAX));
	if (value && *extension == 'b')
		return extension[1] == 'l' ? add_bit_list(text, value, MAX(width, 0)) :
					     add_bitmap(text, value, MAX(width, 0));

	if (!value || shows_address(conversion))
		add_hash(text, width, value);
	else if (!add_pointee(text, extension, value))
		return false;
	apply_layout(text, start, conversion);
	return true;
}
