// SPDX-License-Identifier: GPL-2.0
#include <byteswap.h>

#include "lib/image/render.h"
#include "functions.h"
#include "pointers.h"
#include "storage.h"

#define NS_PER_SECOND	1000000000

#define FUNCTION(name)								\
	static bool name(const struct node *call, const struct value *operands,	\
			 struct evaluation *evaluation, struct value *result)

static bool add_flags(struct tchan_text *text, u64 flags, struct tchan_word delimiter,
		      const struct label *labels, size_t nr_labels)
{
	for (size_t i = 0; i < nr_labels && flags; i++) {
		if (!labels[i].is_known)
			return false;
		if ((flags & labels[i].number) != labels[i].number)
			continue;
		flags &= ~labels[i].number;
		tchan_text_string(text, labels[i].name);
		if (flags)
			tchan_text_word(text, delimiter);
	}
	if (flags)
		tchan_text_hex(text, flags);
	return true;
}

FUNCTION(print_flags)
{
	const size_t start = evaluation->scratch.length;
	struct tchan_word delimiter = {};

	if (operands[1].kind == VALUE_REGION)
		value_string(&operands[1], &delimiter);
	return add_flags(&evaluation->scratch, operands[0].number, delimiter, call->labels,
			 call->nr_labels) &&
	       return_text(evaluation, start, result);
}

FUNCTION(print_symbolic)
{
	const size_t start = evaluation->scratch.length;

	for (size_t i = 0; i < call->nr_labels; i++) {
		const struct label *label = &call->labels[i];

		if (!label->is_known)
			return false;
		if (label->number != operands[0].number)
			continue;
		/* The kernel takes an empty name for a miss. */
		if (!*label->name)
			break;
		*result = value_of_region(label->name, strlen(label->name));
		return true;
	}
	tchan_text_hex(&evaluation->scratch, operands[0].number);
	return return_text(evaluation, start, result);
}

static bool print_bytes(const struct value *operands, const char *separator,
			struct evaluation *evaluation, struct value *result)
{
	const size_t start = evaluation->scratch.length;
	const size_t count = (s32)operands[1].number < 0 ? 0 : (u32)operands[1].number;

	if (!value_has(&operands[0], count))
		return false;
	add_hex_bytes(&evaluation->scratch, operands[0].bytes, count, separator);
	return return_text(evaluation, start, result);
}

FUNCTION(print_hex)
{
	return print_bytes(operands, " ", evaluation, result);
}

FUNCTION(print_hex_str)
{
	return print_bytes(operands, "", evaluation, result);
}

FUNCTION(print_array)
{
	struct tchan_text *text = &evaluation->scratch;
	const u64 count = (u32)operands[1].number, size = operands[2].number;
	const size_t start = text->length;

	if ((size != 1 && size != 2 && size != 4 && size != 8) ||
	    !value_has(&operands[0], count * size))
		return false;
	tchan_text_char(text, '{');
	for (size_t i = 0; i < count && !text->cut; i++) {
		tchan_text_string(text, i ? "," : "");
		tchan_text_hex(text, tchan_load_integer(operands[0].bytes + i * size, size, false));
	}
	tchan_text_char(text, '}');
	return return_text(evaluation, start, result);
}

FUNCTION(print_dynamic_array)
{
	const u64 size = operands[1].number;
	const struct value all[] = {
		operands[0], value_of_number(size ? operands[0].length / size : 0), operands[1],
	};

	return !operands[0].cut && print_array(call, all, evaluation, result);
}

FUNCTION(get_bitmask)
{
	const size_t start = evaluation->scratch.length;

	return !operands[0].cut &&
	       add_bitmap(&evaluation->scratch, &operands[0], 8 * operands[0].length) &&
	       return_text(evaluation, start, result);
}

/* The kernel has no such function. It is for the format that syscalls.c makes for openat(). */
FUNCTION(print_mode)
{
	const size_t start = evaluation->scratch.length;

	tchan_render(", mode: 0%03o", &(struct tchan_arg){ .value = operands[0].number }, 1,
		     &evaluation->scratch);
	return return_text(evaluation, start, result);
}

FUNCTION(writer_pid)
{
	result->number = evaluation->pid;
	return true;
}

FUNCTION(in_interrupt)
{
	result->number = evaluation->in_interrupt;
	return true;
}

FUNCTION(first_operand)
{
	*result = operands[0];
	return true;
}

/* Both branches that this chooses between give the same value. */
FUNCTION(constant_p)
{
	return true;
}

FUNCTION(swap_bytes)
{
	result->number = bswap_64(operands[0].number) >> (64 - 8 * call->type.size);
	return true;
}

FUNCTION(load_pointee)
{
	if (!value_has(&operands[0], call->type.size))
		return false;
	result->number = tchan_load(operands[0].bytes, call->type.size);
	return true;
}

FUNCTION(whole_seconds)
{
	result->number = operands[0].number / NS_PER_SECOND;
	return true;
}

FUNCTION(without_seconds)
{
	result->number = operands[0].number % NS_PER_SECOND;
	return true;
}

FUNCTION(jiffies_to_msecs)
{
	const unsigned int hz = evaluation->hz;

	if (hz)
		result->number = ((__uint128_t)operands[0].number * 1000 + hz - 1) / hz;
	return hz;
}

/* A struct drm_rect is x1, y1, x2 and y2. */
static bool rectangle_side(const struct value *rectangle, size_t first, struct value *result)
{
	u32 corners[4];

	if (!value_has(rectangle, sizeof(corners)))
		return false;
	memcpy(corners, rectangle->bytes, sizeof(corners));
	result->number = corners[first + 2] - corners[first];
	return true;
}

FUNCTION(rectangle_width)
{
	return rectangle_side(&operands[0], 0, result);
}

FUNCTION(rectangle_height)
{
	return rectangle_side(&operands[0], 1, result);
}

/* @operands has a letter for each: 'i' for an integer, and 'p' for anything. */
static const struct {
	const char *name;
	const char *operands;
	struct type type;
	function_t *function;
} functions[] = {
	{ "__print_flags", "ip", TYPE_BYTES, print_flags },
	{ "__print_flags_u64", "ip", TYPE_BYTES, print_flags },
	{ "__print_symbolic", "i", TYPE_BYTES, print_symbolic },
	{ "__print_symbolic_u64", "i", TYPE_BYTES, print_symbolic },
	{ "__print_hex", "pi", TYPE_BYTES, print_hex },
	{ "__print_hex_str", "pi", TYPE_BYTES, print_hex_str },
	{ "__print_array", "pii", TYPE_BYTES, print_array },
	{ "__print_dynamic_array", "pi", TYPE_BYTES, print_dynamic_array },
	{ "__print_mode", "i", TYPE_BYTES, print_mode },
	{ "__print_ns_to_secs", "i", TYPE_ULONG, whole_seconds },
	{ "__print_ns_without_secs", "i", TYPE_UNSIGNED, without_seconds },
	{ "__get_bitmask", "p", TYPE_BYTES, get_bitmask },
	{ "__get_cpumask", "p", TYPE_BYTES, get_bitmask },
	{ "__get_rel_bitmask", "p", TYPE_BYTES, get_bitmask },
	{ "__get_rel_cpumask", "p", TYPE_BYTES, get_bitmask },
	{ "__builtin_expect", "ii", TYPE_LONG, first_operand },
	{ "__builtin_constant_p", "p", TYPE_INT, constant_p },
	{ "__builtin_bswap16", "i", { .size = 2 }, swap_bytes },
	{ "__builtin_bswap32", "i", TYPE_UNSIGNED, swap_bytes },
	{ "__builtin_bswap64", "i", TYPE_ULONG, swap_bytes },
	{ "__fswab16", "i", { .size = 2 }, swap_bytes },
	{ "__fswab32", "i", TYPE_UNSIGNED, swap_bytes },
	{ "__fswab64", "i", TYPE_ULONG, swap_bytes },
	{ "__le16_to_cpup", "p", { .size = 2 }, load_pointee },
	{ "__le32_to_cpup", "p", TYPE_UNSIGNED, load_pointee },
	{ "jiffies_to_msecs", "i", TYPE_UNSIGNED, jiffies_to_msecs },
	{ "drm_rect_width", "p", TYPE_INT, rectangle_width },
	{ "drm_rect_height", "p", TYPE_INT, rectangle_height },
	{ "scsi_trace_parse_cdb", "pi", TYPE_BYTES, scsi_command },
	{ "nvme_trace_parse_nvm_cmd", "ip", TYPE_BYTES, nvme_command },
	{ "nvme_trace_disk_name", "p", TYPE_BYTES, nvme_disk_name },
	/* These two stand for what the screen knows of the entry's header. */
	{ "ent", "", TYPE_INT, writer_pid },
	{ "common_flags", "", TYPE_INT, in_interrupt },
};

/* These give a pointer to a dynamic array. */
static const char *const getters[] = {
	"__get_str", "__get_dynamic_array", "__get_sockaddr",
	"__get_rel_str", "__get_rel_dynamic_array", "__get_rel_sockaddr",
};

/* The helpers of <linux/string_choices.h>. */
static const struct {
	const char *name;
	const char *yes;
	const char *no;
} choices[] = {
	{ "str_yes_no", "yes", "no" },
	{ "str_on_off", "on", "off" },
	{ "str_true_false", "true", "false" },
	{ "str_read_write", "read", "write" },
	{ "str_up_down", "up", "down" },
	{ "str_enable_disable", "enable", "disable" },
	{ "str_enabled_disabled", "enabled", "disabled" },
};

bool function_takes_member(struct tchan_word name)
{
	return (!strncmp(name.start, "__get_", strlen("__get_")) && !is_word(name, "__get_buf")) ||
	       is_word(name, "__print_dynamic_array");
}

static bool operands_fit(const struct call *call, const char *letters)
{
	if (call->nr_operands != strlen(letters))
		return false;
	for (size_t i = 0; letters[i]; i++)
		if (letters[i] == 'i' && call->operands[i]->type.is_pointer)
			return false;
	return true;
}

/* These macros and functions are expressions that need no call. */
static const struct node *expand(struct obstack *memory, const struct call *call)
{
	const struct node *operand = call->operands[0];

	if (is_word(call->name, "sizeof") && operand->operation == OP_MEMBER)
		return node_size(memory, operand->member.size);
	if (is_word(call->name, "sizeof") && operand->operation == OP_LOAD)
		return node_size(memory, operand->type.size);
	if (is_word(call->name, "__get_dynamic_array_len") ||
	    is_word(call->name, "__get_rel_dynamic_array_len"))
		return node_length(memory, operand);
	for (size_t i = 0; i < ARRAY_SIZE(getters); i++)
		if (is_word(call->name, getters[i]) && operand->type.is_pointer)
			return strstr(getters[i], "_str") ? operand :
			       node_cast(memory, (struct type)TYPE_BYTES, operand);
	for (size_t i = 0; i < ARRAY_SIZE(choices); i++)
		if (is_word(call->name, choices[i].name))
			return node_choice(memory, operand, node_string(memory, choices[i].yes),
					   node_string(memory, choices[i].no));
	return &unknown_node;
}

const struct node *node_call(struct obstack *memory, const struct call *call)
{
	struct node node = { OP_CALL, .labels = call->labels, .nr_labels = call->nr_labels };

	for (size_t i = 0; i < ARRAY_SIZE(functions); i++) {
		if (!is_word(call->name, functions[i].name) ||
		    !operands_fit(call, functions[i].operands))
			continue;
		node.type = functions[i].type;
		node.function = functions[i].function;
		memcpy(node.operands, call->operands, sizeof(node.operands));
		return node_add(memory, node);
	}
	return call->nr_operands == 1 ? expand(memory, call) : &unknown_node;
}
