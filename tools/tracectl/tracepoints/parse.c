// SPDX-License-Identifier: GPL-2.0
/*
 * The library groups operators wrongly: "a - b - c" as "a - (b - c)", for one. But it keeps their
 * order. So each tree is laid out as a row of operands and operators, which is grouped again.
 */
#include <event-parse.h>
#include <stdio.h>

#include "util/buffer.h"
#include "functions.h"
#include "parse.h"
#include "screen.h"

#define MAX_DEPTH	256
#define MAX_TYPE_WORDS	6

/* The library parses only whole format files, but need not know the members. */
#define PREAMBLE							\
	"name: event\nID: 1\nformat:\n"					\
	"\tfield:u16 common_type;\toffset:0;\tsize:2;\tsigned:0;\n\n"	\
	"\nprint fmt: \"-\""

/**
 * struct parser - the state of a translation
 * @memory: takes the nodes
 * @definitions: of the tracepoint
 * @source: the original text, which marks point into
 * @depth: of the recursion
 * @uses_jiffies: the current argument does
 */
struct parser {
	struct obstack *memory;
	const struct definitions *definitions;
	const char *source;
	unsigned int depth;
	bool uses_jiffies;
};

/* An operand, and the operator after it. That is "" after the last. */
struct term {
	const struct tep_print_arg *operand;
	const char *sign;
};

/* The terms of one list, of which those from @next on are still to be taken. */
struct row {
	struct buffer terms;
	const struct term *next;
};

static const struct node *take_choice(struct parser *parser, struct row *row);

static void lay_out(struct buffer *terms, const struct tep_print_arg *tree, const char *sign)
{
	for (; tree->type == TEP_PRINT_OP; tree = tree->op.right)
		lay_out(terms, tree->op.left, tree->op.op);
	buffer_append(terms, &(struct term){ tree, sign }, sizeof(struct term));
}

/* Two empty terms end the row, so that it is safe to look ahead. */
static struct row row_of(const struct tep_print_arg *list)
{
	static const struct tep_print_arg nothing = { .type = TEP_PRINT_NULL };
	struct row row = {};

	if (list->type == TEP_PRINT_FUNC)
		lay_out(&row.terms, list->func.args, "");
	lay_out(&row.terms, &nothing, "");
	lay_out(&row.terms, &nothing, "");
	row.next = (const struct term *)row.terms.data;
	return row;
}

static const struct tep_print_arg *take_term(struct row *row)
{
	const struct tep_print_arg *operand = row->next->operand;

	row->next += operand->type != TEP_PRINT_NULL;
	return operand;
}

/* The operator after the term that was taken last. */
static const char *sign_of(const struct row *row)
{
	return row->next == (const struct term *)row->terms.data ? "" : row->next[-1].sign;
}

static bool is_mark(const struct tep_print_arg *operand, enum mark letter)
{
	return operand->type == TEP_PRINT_ATOM && *operand->atom.atom == (char)letter;
}

static struct token marked(const struct parser *parser, const struct tep_print_arg *mark)
{
	return token_at(parser->source + strtoul(mark->atom.atom + 1, NULL, 10));
}

static struct type type_at(const struct parser *parser, struct token token)
{
	struct tchan_word words[MAX_TYPE_WORDS];
	struct type type;
	size_t count = 0;

	for (; token.kind == TOKEN_NAME && count < MAX_TYPE_WORDS; token = token_after(token))
		words[count++] = token.word;
	type = type_named(words, count, parser->definitions->char_is_signed);
	for (; token_is(token, "*"); token = token_after(token))
		type = type_pointer_to(type);
	return token_is(token, ")") ? type : (struct type){};
}

/* A dynamic array and another member may have the same name. */
static const struct node *member_named(const struct parser *parser, struct tchan_word name,
				       bool is_dynamic)
{
	const struct definitions *definitions = parser->definitions;

	for (size_t i = 0; i < definitions->nr_members; i++) {
		const struct tchan_member *member = &definitions->members[i];

		/* The locator of a symbol, or of a string that was pointed to, is wider. */
		if (same_word(member->name, name) &&
		    is_dynamic == (member->is_located && member->size == sizeof(u32)))
			return node_member(parser->memory, member, definitions->char_is_signed);
	}
	return &unknown_node;
}

static const struct node *number(const struct parser *parser, int value)
{
	return node_number(parser->memory, (struct type)TYPE_INT, value);
}

static const struct node *value_of(struct parser *parser, struct token token)
{
	if (token_is(token, "true") || token_is(token, "false"))
		return number(parser, token_is(token, "true"));
	parser->uses_jiffies |= token_is(token, "jiffies");
	return node_literal(parser->memory, token);
}

static const struct node *translate(struct parser *parser, const struct tep_print_arg *operand);

/* Returns the mark of a name that stands alone in @list, or NULL. */
static const struct tep_print_arg *bare_name(const struct tep_print_arg *list)
{
	return list->type == TEP_PRINT_FUNC && is_mark(list->func.args, MARK_VALUE) ?
	       list->func.args : NULL;
}

/* If the argument @list is "{ number, name }", adds it to @labels. No name ends the table. */
static bool take_label(struct parser *parser, const struct tep_print_arg *list,
		       struct buffer *labels)
{
	struct row row = row_of(list->type == TEP_PRINT_FUNC ? list->func.args : list);
	const struct tep_print_arg *brace = take_term(&row);
	const bool is_label = is_mark(brace, MARK_CALL) && token_is(marked(parser, brace), "{");

	if (is_label) {
		const bool is_empty = !*sign_of(&row);
		const struct node *key = translate(parser, take_term(&row));
		const struct node *name = translate(parser, take_term(&row));
		struct label label = { .name = "" };

		if (is_empty || (name->operation == OP_CONSTANT && !name->constant.bytes))
			label.name = NULL;
		else if (key->operation == OP_CONSTANT && name->operation == OP_CONSTANT)
			label = (struct label){ key->constant.number,
						(const char *)name->constant.bytes, true };
		buffer_append(labels, &label, sizeof(label));
	}
	free(row.terms.data);
	return is_label;
}

static const struct node *take_call(struct parser *parser, struct row *row)
{
	struct call call = { .name = marked(parser, take_term(row)).word };
	struct buffer labels = {};

	while (*sign_of(row)) {
		const struct tep_print_arg *list = take_term(row), *name = bare_name(list);
		const struct node *operand;

		if (take_label(parser, list, &labels))
			continue;
		/* That is the buffer which the kernel's helpers print into. */
		if (name && token_is(marked(parser, name), "p") &&
		    !function_takes_member(call.name))
			continue;
		if (name && !call.nr_operands && function_takes_member(call.name))
			operand = member_named(parser, marked(parser, name).word, true);
		else
			operand = translate(parser, list);
		if (call.nr_operands++ < MAX_OPERANDS)
			call.operands[call.nr_operands - 1] = operand;
	}
	if (labels.length)
		call.labels = obstack_copy(parser->memory, labels.data, labels.length);
	while (call.nr_labels < labels.length / sizeof(struct label) &&
	       call.labels[call.nr_labels].name)
		call.nr_labels++;
	free(labels.data);
	return node_call(parser->memory, &call);
}

static const struct node *translate(struct parser *parser, const struct tep_print_arg *operand)
{
	const struct node *node;
	struct row row;

	if (operand->type == TEP_PRINT_FIELD)
		return member_named(parser, token_at(operand->field.name).word, false);
	if (is_mark(operand, MARK_VALUE))
		return value_of(parser, marked(parser, operand));
	if (is_mark(operand, MARK_SIZE))
		return node_size(parser->memory, type_at(parser, marked(parser, operand)).size);
	if (operand->type != TEP_PRINT_FUNC)
		return &unknown_node;
	row = row_of(operand);
	node = is_mark(row.next->operand, MARK_CALL) ? take_call(parser, &row) :
						       take_choice(parser, &row);
	free(row.terms.data);
	return node;
}

static const struct node *element(const struct parser *parser, const struct node *array,
				  const struct node *index)
{
	return node_load(parser->memory, node_binary(parser->memory, OP_ADD, array, index));
}

static const struct node *corner(const struct parser *parser, const struct node *pointer,
				 struct token name)
{
	static const char *const corners[] = { "x1", "y1", "x2", "y2" };
	const struct type integers = type_pointer_to((struct type)TYPE_INT);

	for (size_t i = 0; i < ARRAY_SIZE(corners) && pointer->type.is_rectangle; i++)
		if (token_is(name, corners[i]))
			return element(parser, node_cast(parser->memory, integers, pointer),
				       number(parser, (int)i));
	return &unknown_node;
}

static const struct node *take_postfix(struct parser *parser, struct row *row)
{
	const struct node *node = translate(parser, take_term(row));

	for (;;) {
		if (is_mark(row->next->operand, MARK_ARROW)) {
			node = corner(parser, node, marked(parser, take_term(row)));
		} else if (is_mark(row->next->operand, MARK_INDEX)) {
			take_term(row);
			node = element(parser, node, translate(parser, take_term(row)));
		} else {
			return node;
		}
	}
}

static const struct node *apply_unary(const struct parser *parser, char sign,
				      const struct node *operand)
{
	struct obstack *memory = parser->memory;

	switch (sign) {
	case '+':
		return node_binary(memory, OP_ADD, number(parser, 0), operand);
	case '-':
		return node_binary(memory, OP_SUBTRACT, number(parser, 0), operand);
	case '~':
		return node_binary(memory, OP_XOR, number(parser, -1), operand);
	case '!':
		return node_choice(memory, operand, number(parser, 0), number(parser, 1));
	case '*':
		return node_load(memory, operand);
	default:
		return node_address(memory, operand);
	}
}

static const struct node *take_unary(struct parser *parser, struct row *row)
{
	const struct tep_print_arg *first = row->next->operand;
	const struct node *node;

	if (++parser->depth > MAX_DEPTH)
		return &unknown_node;
	if (is_mark(first, MARK_UNARY) || is_mark(first, MARK_CAST)) {
		const struct token token = marked(parser, take_term(row));

		node = take_unary(parser, row);
		node = is_mark(first, MARK_UNARY) ? apply_unary(parser, *token.word.start, node) :
		       node_cast(parser->memory, type_at(parser, token), node);
	} else {
		node = take_postfix(parser, row);
	}
	parser->depth -= parser->depth <= MAX_DEPTH;
	return node;
}

static const struct node *take_binary(struct parser *parser, struct row *row, unsigned int rank)
{
	const struct node *node = take_unary(parser, row);

	while (parser->depth <= MAX_DEPTH) {
		const struct token sign = token_at(sign_of(row));
		const struct binary_operator *operator = binary_operator(sign.word);

		if (!operator || operator->rank < rank)
			break;
		node = node_binary(parser->memory, operator->operation, node,
				   take_binary(parser, row, operator->rank + 1));
	}
	return node;
}

static const struct node *take_choice(struct parser *parser, struct row *row)
{
	const struct node *condition = take_binary(parser, row, 1), *yes, *no;

	if (*sign_of(row) != '?' || ++parser->depth > MAX_DEPTH)
		return condition;
	yes = take_choice(parser, row);
	no = take_choice(parser, row);
	parser->depth -= parser->depth <= MAX_DEPTH;
	return node_choice(parser->memory, condition, yes, no);
}

/* The library wants a function for the list, but is never asked to print. */
static unsigned long long list_function(struct trace_seq *output, unsigned long long *arguments)
{
	return 0;
}

static int translate_all(struct parser *parser, const struct tep_print_arg *list,
			 const struct node **arguments)
{
	int count = 0;

	for (; list && count < MAX_ARGUMENTS; list = list->next) {
		const struct node *node;

		parser->uses_jiffies = false;
		node = translate(parser, list);
		arguments[count++] = parser->uses_jiffies ? NULL : node;
	}
	/* Once the depth is past its limit, it stays there. */
	return list || parser->depth ? -1 : count;
}

int parse_arguments(struct obstack *memory, const struct definitions *definitions,
		    const char *source, const struct node *arguments[MAX_ARGUMENTS])
{
	struct parser parser = { .memory = memory, .definitions = definitions, .source = source };
	char *screened = screen_arguments(source), *file;
	struct tep_event *event = NULL;
	struct tep_handle *library;
	int count = -1, length;

	if (!screened)
		return -1;
	length = asprintf(&file, PREAMBLE "%s\n", screened);
	if (length < 0)
		fail("out of memory");
	tep_set_loglevel(TEP_LOG_NONE);
	library = need(tep_alloc());
	if (!tep_register_print_function(library, list_function, TEP_FUNC_ARG_LONG, SCREEN_LIST,
					 TEP_FUNC_ARG_LONG, TEP_FUNC_ARG_VOID) &&
	    !tep_parse_format(library, &event, file, length - 1, "events"))
		count = translate_all(&parser, event->print_fmt.args, arguments);
	tep_free(library);
	free(file);
	free(screened);
	return count;
}
