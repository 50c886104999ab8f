// SPDX-License-Identifier: GPL-2.0
/* Evaluates the arguments, and leaves the printing to the printf of ordinary records. */
#include <sys/param.h>

#include "lib/image/render.h"
#include "format.h"
#include "pointers.h"

/* The longest format of a stock kernel has about a third of this. */
#define MAX_SOURCE	32768
#define MAX_ATTEMPTS	8

/* One argument. @conversion is that which takes it, and @is_star says if only as a '*' of it. */
struct argument {
	const struct node *node;
	struct tchan_conversion conversion;
	bool is_star;
};

struct format {
	const char *literal;
	size_t nr_arguments;
	struct argument arguments[];
};

static size_t count_stars(const struct tchan_conversion *conversion)
{
	return !!(conversion->flags & TCHAN_FLAG_STAR_WIDTH) +
	       !!(conversion->flags & TCHAN_FLAG_STAR_PRECISION);
}

/* Gives each argument its conversion. Returns false unless their numbers agree. */
static bool assign(struct format *format, const struct node **nodes, size_t count)
{
	struct tchan_conversion conversion = { .end = format->literal };

	while (tchan_conversion_next(conversion.end, &conversion)) {
		size_t stars = count_stars(&conversion);

		if (conversion.type == '%' && !stars)
			continue;
		if (!conversion.type || conversion.type == '%')
			return false;
		do {
			const size_t index = format->nr_arguments++;

			if (index >= count ||
			    (nodes[index] == &unknown_node && !shows_address(&conversion)))
				return false;
			format->arguments[index] = (struct argument){
				nodes[index], conversion, .is_star = stars,
			};
		} while (stars--);
	}
	return true;
}

/* Probes and synthetic events escape their quotes. The line's end is not part of the text. */
static const char *copy_literal(struct obstack *memory, const char *start, const char *end)
{
	end -= end > start && end[-1] == '\n';
	for (; start < end; start++)
		if (*start != '\\' || start + 1 == end || start[1] != '"')
			obstack_1grow(memory, *start);
	obstack_1grow(memory, '\0');
	return obstack_finish(memory);
}

/* Takes @quote as the end of the literal that starts @source. */
static const struct format *try_format(struct obstack *memory,
				       const struct definitions *definitions, const char *source,
				       const char *quote)
{
	const struct node *nodes[MAX_ARGUMENTS];
	const char *literal = copy_literal(memory, source + 1, quote);
	const int count = parse_arguments(memory, definitions, quote + 1 + !!quote[1], nodes);
	struct format *format;

	if (count >= 0) {
		format = obstack_alloc(memory, sizeof(*format) + count * sizeof(struct argument));
		*format = (struct format){ .literal = literal };
		if (assign(format, nodes, count))
			return format;
	}
	obstack_free(memory, (void *)literal);
	return NULL;
}

const struct format *format_new(struct obstack *memory, const struct definitions *definitions,
				const char *source)
{
	const struct format *format = NULL;
	const char *quote = source;
	unsigned int attempts = 0;

	if (*source != '"' || strlen(source) > MAX_SOURCE)
		return NULL;
	/* The kernel does not escape the quotes in the literal, so any of them may be its end. */
	while (!format && attempts < MAX_ATTEMPTS) {
		quote = strchr(quote + 1, '"');
		if (!quote)
			break;
		if (quote[1] && quote[1] != ',')
			continue;
		format = try_format(memory, definitions, source, quote);
		attempts++;
	}
	return format;
}

/* Returns the conversion with the numbers that stand for its stars. They are the last @stars. */
static struct tchan_conversion without_stars(const struct argument *argument, const s32 stars[2])
{
	struct tchan_conversion conversion = argument->conversion;

	if (conversion.flags & TCHAN_FLAG_STAR_PRECISION)
		conversion.precision = MAX(stars[1], 0);
	if (conversion.flags & TCHAN_FLAG_STAR_WIDTH) {
		const s64 width = stars[conversion.flags & TCHAN_FLAG_STAR_PRECISION ? 0 : 1];

		conversion.flags |= width < 0 ? TCHAN_FLAG_LEFT : 0;
		conversion.width = (int)MIN(llabs(width), TCHAN_BLOB_LENGTH);
	}
	return conversion;
}

static bool pass_string(int precision, const struct value *value, struct tchan_arg *arg)
{
	struct tchan_word string;
	size_t length;

	if (!value_string(value, &string))
		return false;
	length = MIN(tchan_word_length(string), TCHAN_BLOB_LENGTH);
	arg->bytes = (const u8 *)string.start;
	if (precision >= 0 && (size_t)precision <= length)
		arg->value = precision;
	else
		arg->value = length | (value->cut && length == value->length ? TCHAN_BLOB_CUT : 0);
	return true;
}

static bool pass_pointer(struct tchan_conversion conversion, const struct value *value,
			 struct tchan_text *scratch, struct tchan_arg *arg)
{
	const size_t start = scratch->length;

	if (!add_pointer(scratch, &conversion, value))
		return false;
	arg->bytes = (const u8 *)scratch->data + start;
	arg->value = (scratch->length - start) | TCHAN_BLOB_TEXT |
		     (scratch->cut ? TCHAN_BLOB_CUT : 0);
	return true;
}

static bool pass(const struct argument *argument, struct evaluation *evaluation, s32 stars[2],
		 struct tchan_arg *arg)
{
	const char type = argument->conversion.type;
	struct value value;
	bool is_known;

	if (!argument->node) {
		*arg = (struct tchan_arg){ 1 | TCHAN_BLOB_TEXT, (const u8 *)"?" };
		return !argument->is_star;
	}
	is_known = evaluate(argument->node, evaluation, &value);
	if (type == 'p' && !argument->is_star)
		return pass_pointer(without_stars(argument, stars), is_known ? &value : NULL,
				    &evaluation->scratch, arg);
	if (!is_known)
		return false;
	if (type == 's' && !argument->is_star)
		return pass_string(without_stars(argument, stars).precision, &value, arg);
	stars[0] = stars[1];
	stars[1] = (s32)value.number;
	*arg = (struct tchan_arg){ .value = value.number };
	return value.kind != VALUE_REGION;
}

bool format_print(const struct format *format, struct evaluation *evaluation,
		  struct tchan_text *text)
{
	struct tchan_arg args[MAX_ARGUMENTS];
	s32 stars[2] = {};

	for (size_t i = 0; i < format->nr_arguments; i++)
		if (!pass(&format->arguments[i], evaluation, stars, &args[i]))
			return false;
	tchan_render(format->literal, args, format->nr_arguments, text);
	return true;
}
