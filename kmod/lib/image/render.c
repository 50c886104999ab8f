// SPDX-License-Identifier: GPL-2.0
#include "lib/text/conversion.h"
#include "render.h"

/* What vsnprintf() limits a '*' to. */
#define STAR_WIDTH_MAX		0x7fffff
#define STAR_PRECISION_MAX	0x7fff

#define IPV4_BYTES	4
#define MAC_BYTES	6

struct arguments {
	const struct tchan_arg *next;
	unsigned int left;
};

static const struct tchan_arg *take(struct arguments *args)
{
	if (!args->left)
		return NULL;
	args->left--;
	return args->next++;
}

static bool take_star(struct arguments *args, s64 *value)
{
	const struct tchan_arg *arg = take(args);

	if (!arg || arg->bytes)
		return false;
	*value = (s32)arg->value;
	return true;
}

/* Takes one argument for each '*', even after a bad one, to keep the rest in step. */
static bool apply_stars(struct tchan_conversion *conversion, struct arguments *args)
{
	bool good = true;
	s64 value = 0;

	if (conversion->flags & TCHAN_FLAG_STAR_WIDTH) {
		good = take_star(args, &value);
		if (value < 0)
			conversion->flags |= TCHAN_FLAG_LEFT;
		conversion->width = tchan_min(value < 0 ? -value : value, STAR_WIDTH_MAX);
	}
	if (conversion->flags & TCHAN_FLAG_STAR_PRECISION) {
		good &= take_star(args, &value);
		/* A negative one is 0, where C ignores it. */
		conversion->precision = value < 0 ? 0 : tchan_min(value, STAR_PRECISION_MAX);
	}
	return good;
}

static void pad(struct tchan_text *text, char c, int count)
{
	if (count > 0)
		tchan_text_fill(text, c, count);
}

static void render_padded(const struct tchan_conversion *conversion, const void *bytes, int length,
			  struct tchan_text *text)
{
	if (!(conversion->flags & TCHAN_FLAG_LEFT))
		pad(text, ' ', conversion->width - length);
	tchan_text_add(text, bytes, length);
	if (conversion->flags & TCHAN_FLAG_LEFT)
		pad(text, ' ', conversion->width - length);
}

/* Casts @value to the conversion's type, and splits it into a magnitude and a prefix. */
static const char *integer_prefix(const struct tchan_conversion *conversion, u64 *value)
{
	unsigned int unused_bits = 64 - 8 * conversion->size;
	u64 top_aligned = *value << unused_bits;

	*value = top_aligned >> unused_bits;
	if (conversion->type == 'd' || conversion->type == 'i') {
		if ((s64)top_aligned < 0) {
			*value = -top_aligned >> unused_bits;
			return "-";
		}
		if (conversion->flags & TCHAN_FLAG_PLUS)
			return "+";
		return conversion->flags & TCHAN_FLAG_SPACE ? " " : "";
	}
	if (!(conversion->flags & TCHAN_FLAG_SPECIAL) || conversion->type == 'u')
		return "";
	if (conversion->type == 'o')
		return *value ? "0" : "";
	return conversion->type == 'x' ? "0x" : "0X";
}

/*
 * Unlike in C, 0 always has a digit and its "0x", a precision does not cancel
 * the '0' flag, and the "0" of octal does not count towards the precision.
 */
static void render_integer(const struct tchan_conversion *conversion, u64 value,
			   struct tchan_text *text)
{
	char buffer[TCHAN_DIGITS_MAX], *end = buffer + sizeof(buffer);
	const char *prefix = integer_prefix(conversion, &value);
	const char *digits = tchan_digits(end, value, conversion->type);
	bool left = conversion->flags & TCHAN_FLAG_LEFT;
	int length = end - digits, zeros = 0, spaces = 0;

	if (conversion->precision > length)
		zeros = conversion->precision - length;
	if (conversion->width > 0)
		spaces = conversion->width - (int)strlen(prefix) - zeros - length;
	if (spaces > 0 && !left) {
		if (conversion->flags & TCHAN_FLAG_ZERO)
			zeros += spaces;
		else
			pad(text, ' ', spaces);
	}
	while (*prefix)
		tchan_text_char(text, *prefix++);
	pad(text, '0', zeros);
	tchan_text_add(text, digits, length);
	if (left)
		pad(text, ' ', spaces);
}

static void add_hex_bytes(const u8 *bytes, size_t count, bool reversed, char separator,
			  struct tchan_text *text)
{
	size_t i;

	for (i = 0; i < count; i++) {
		char pair[] = { '0', '0' };

		if (i && separator)
			tchan_text_char(text, separator);
		tchan_digits(pair + sizeof(pair), bytes[reversed ? count - 1 - i : i], 'x');
		tchan_text_add(text, pair, sizeof(pair));
	}
}

static void add_ipv4(const char *extension, const u8 *bytes, struct tchan_text *text)
{
	bool reversed = extension[2] == 'h' || extension[2] == 'l';
	int i;

	for (i = 0; i < IPV4_BYTES; i++) {
		if (i)
			tchan_text_char(text, '.');
		tchan_text_number(text, bytes[reversed ? IPV4_BYTES - 1 - i : i],
				  extension[0] == 'i' ? 3 : 0, '0');
	}
}

static void add_mac(const char *extension, const u8 *bytes, struct tchan_text *text)
{
	char separator = extension[1] == 'F' ? '-' : ':';

	add_hex_bytes(bytes, MAC_BYTES, extension[1] == 'R', extension[0] == 'M' ? separator : 0,
		      text);
}

static char hex_separator(char suffix)
{
	switch (suffix) {
	case 'C':
		return ':';
	case 'D':
		return '-';
	case 'N':
		return 0;
	default:
		return ' ';
	}
}

static bool render_raw(const struct tchan_conversion *conversion, const struct tchan_arg *blob,
		       struct tchan_text *text)
{
	enum tchan_raw_form form = tchan_conversion_raw_form(conversion);
	char buffer[3 * MAC_BYTES];
	struct tchan_text address = TCHAN_TEXT(buffer);
	size_t length = tchan_blob_length(blob);

	if (form == TCHAN_RAW_HEX) {
		add_hex_bytes(blob->bytes, length, false, hex_separator(conversion->extension[1]),
			      text);
		return true;
	}
	if (form == TCHAN_RAW_IPV4 && length == IPV4_BYTES)
		add_ipv4(conversion->extension, blob->bytes, &address);
	else if (form == TCHAN_RAW_MAC && length == MAC_BYTES)
		add_mac(conversion->extension, blob->bytes, &address);
	else
		return blob->value & TCHAN_BLOB_CUT;

	if (conversion->precision >= 0)
		address.length = tchan_min(address.length, conversion->precision);
	render_padded(conversion, buffer, address.length, text);
	return true;
}

static bool render_blob(const struct tchan_conversion *conversion, const struct tchan_arg *blob,
			struct tchan_text *text)
{
	if (!(blob->value & TCHAN_BLOB_TEXT) && conversion->type != 's')
		return render_raw(conversion, blob, text);

	/* The padding of a cut string is not known, so the message stops before any. */
	if (!(blob->value & (TCHAN_BLOB_TEXT | TCHAN_BLOB_CUT)))
		render_padded(conversion, blob->bytes, tchan_blob_length(blob), text);
	else if ((blob->value & TCHAN_BLOB_TEXT) || (conversion->flags & TCHAN_FLAG_LEFT) ||
		 conversion->width <= (int)tchan_blob_length(blob))
		tchan_text_add(text, blob->bytes, tchan_blob_length(blob));
	return true;
}

static bool render_argument(const struct tchan_conversion *conversion, const struct tchan_arg *arg,
			    struct tchan_text *text)
{
	if (arg->bytes)
		return render_blob(conversion, arg, text);
	if (conversion->type == 's' || conversion->type == 'p')
		return false;
	if (conversion->type == 'c') {
		char c = (char)arg->value;

		render_padded(conversion, &c, 1, text);
	} else {
		render_integer(conversion, arg->value, text);
	}
	return true;
}

/*
 * Most formats are words and plain decimals, which need little of the above. Renders as
 * far as that holds, and returns the rest of @format.
 */
static const char *render_simply(const char *format, struct arguments *args,
				 struct tchan_text *text)
{
	char digits[TCHAN_DIGITS_MAX + TCHAN_SHORT_TEXT] = "", *end = digits + TCHAN_DIGITS_MAX;
	const char *full;
	char *to;

	if (!text->size)
		return format;
	to = text->data + text->length;
	full = text->data + text->size;
	for (;;) {
		const char *type, *start;
		u64 value;

		for (; *format && *format != '%' && to < full; format++)
			*to++ = *format;
		if (*format != '%' || !args->left || args->next->bytes ||
		    full - to < TCHAN_SHORT_TEXT)
			break;
		type = format + 1;
		value = args->next->value;
		if (*type == 'l')
			type += 1 + (type[1] == 'l');
		else
			value = (s32)value;
		if ((*type != 'd' && *type != 'u') || (s64)value < 0)
			break;

		start = tchan_decimal_digits(end, value);
		memcpy(to, start, TCHAN_SHORT_TEXT);
		to += end - start;
		format = type + 1;
		take(args);
	}
	text->length = to - text->data;
	return format;
}

void tchan_render(const char *format, const struct tchan_arg *args, unsigned int nr_args,
		  struct tchan_text *text)
{
	struct arguments rest = { .next = args, .left = nr_args };
	struct tchan_conversion conversion;

	for (;; format = conversion.end) {
		const struct tchan_arg *arg;
		bool good;

		format = render_simply(format, &rest, text);
		if (!*format || !tchan_conversion_next(format, &conversion))
			break;
		tchan_text_add(text, format, conversion.start - format);
		if (!conversion.type)
			return;
		good = apply_stars(&conversion, &rest);
		if (conversion.type == '%') {
			tchan_text_char(text, '%');
			continue;
		}
		arg = take(&rest);
		if (!good || !arg || !render_argument(&conversion, arg, text))
			tchan_text_string(text, "(?)");
		if (arg && arg->bytes && (arg->value & TCHAN_BLOB_CUT)) {
			text->cut = true;
			return;
		}
	}
	if (*format)
		tchan_text_string(text, format);
}
