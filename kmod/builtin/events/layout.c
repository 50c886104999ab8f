// SPDX-License-Identifier: GPL-2.0
#include <linux/slab.h>
#include <uapi/linux/tracechan_image.h>

#include "catalog.h"
#include "layout.h"
#include "print_format.h"

/* Leaves room in a definition for its headers and for the name of a module. */
#define TEXT_MAX	(TCHAN_DEFINITION_MAX - 256)

static_assert(sizeof(struct trace_entry) >= TCHAN_ENTRY_HEADER);

/**
 * struct builder - a layout in the making
 * @layout: the result
 * @text: the site's text so far
 * @end: the offset in the entry at which the last member ends
 * @nr_steps: how many steps there are so far
 */
struct builder {
	struct tchan_event_layout *layout;
	struct tchan_text text;
	unsigned int end;
	unsigned int nr_steps;
};

static __printf(2, 3) void add_text(struct builder *builder, const char *format, ...)
{
	struct tchan_text *text = &builder->text;
	va_list args;

	va_start(args, format);
	/* The buffer has a byte more, for the NUL. */
	tchan_text_claim(text, vsnprintf(text->data + text->length, text->size - text->length + 1,
					 format, args));
	va_end(args);
}

/* Adds all of a descriptor but its type. */
static void add_member(struct builder *builder, const char *kind, const char *name,
		       unsigned int size, unsigned int alignment)
{
	const unsigned int offset = ALIGN(builder->end, alignment);

	add_text(builder, TCHAN_FIELD_START "%s%s" TCHAN_FIELD_UNIT "%u %u ", kind, name, offset,
		 size);
	builder->end = offset + size;
}

/* Of the member that was added last. */
static struct tchan_entry_place place_of(const struct builder *builder,
					 const struct trace_event_fields *field)
{
	return (struct tchan_entry_place){
		.offset = builder->end - field->size - TCHAN_ENTRY_HEADER,
		.base = (str_has_prefix(field->type, "__rel_loc") ? builder->end : 0) -
			TCHAN_ENTRY_HEADER,
	};
}

static void add_step(struct builder *builder, const struct trace_event_fields *field,
		     enum tchan_entry_action action)
{
	const struct tchan_entry_place place = place_of(builder, field);
	const unsigned int end = min_t(unsigned int, place.offset + field->size, TCHAN_ENTRY_MAX);

	/* What lies beyond the largest payload is not stored. */
	if (builder->end - field->size < TCHAN_ENTRY_HEADER + TCHAN_ENTRY_MAX)
		builder->layout->steps[builder->nr_steps++] = (struct tchan_entry_step){
			place, (end - place.offset) / sizeof(u64), action
		};
}

static bool is_char(const char *type, char followed_by)
{
	const size_t length = str_has_prefix(type, "char") ?: str_has_prefix(type, "const char");

	return length && *skip_spaces(type + length) == followed_by;
}

static void add_located(struct builder *builder, const struct trace_event_fields *field)
{
	const char *element = strchr(field->type, ' ') + 1;
	const bool is_text = is_char(element, '[');

	add_member(builder, is_text ? TCHAN_MEMBER_STRING : TCHAN_MEMBER_BYTES, field->name,
		   field->size, field->align);
	add_text(builder, "%s", field->type);
	if (builder->end <= TCHAN_ENTRY_HEADER + TCHAN_ENTRY_MAX) {
		builder->layout->has_locator = true;
		builder->layout->last_locator = place_of(builder, field);
	}
	if (strstr(element, "long") || strstr(element, "64") || strchr(element, '*'))
		add_step(builder, field, TCHAN_HIDE_LOCATED);
}

/* A struct is described as its bytes, and an array of structs as their smallest parts. */
static void add_array(struct builder *builder, const struct trace_event_fields *field)
{
	const char *bracket = strchr(field->type, '[');
	const char *kind = field->is_signed ? TCHAN_MEMBER_SIGNED_ARRAY : TCHAN_MEMBER_ARRAY;

	add_member(builder, is_char(field->type, '[') ? TCHAN_MEMBER_CHARS : kind, field->name,
		   field->size, field->align);
	if (bracket)
		add_text(builder, "%.*s[%u]", (int)(bracket - field->type), field->type,
			 field->size / field->align);
	else
		add_text(builder, "u8[%u]", field->size);
	if (field->align >= sizeof(u64))
		add_step(builder, field, TCHAN_HIDE_WORDS);
}

/* A large negative number looks like an address, and must not be hashed as one. */
static bool is_number(const struct trace_event_fields *field, unsigned int ways)
{
	static const char *const counts[] = {
		"size_t", "sector_t", "ino_t", "pgoff_t", "blkcnt_t"
	};

	if (match_string(counts, ARRAY_SIZE(counts), field->type) >= 0)
		return true;
	return !strchr(field->type, '*') && !(ways & TCHAN_PRINTED_HEX) &&
	       (field->is_signed || ways & TCHAN_PRINTED_SIGNED);
}

static void add_scalar(struct builder *builder, const struct trace_event_fields *field,
		       const char *format)
{
	const bool is_word = field->size == sizeof(u64), is_pointer = strchr(field->type, '*');
	const unsigned int ways = is_word ? tchan_format_prints(format, field->name) : 0;
	const char *kind = is_pointer ? TCHAN_MEMBER_POINTER :
			   field->is_signed ? TCHAN_MEMBER_SIGNED : TCHAN_MEMBER_UNSIGNED;
	enum tchan_entry_action action = TCHAN_HIDE_WORD;

	if (ways & (TCHAN_PRINTED_SYMBOL | TCHAN_PRINTED_PLACE)) {
		kind = TCHAN_MEMBER_SYMBOL;
		action = ways & TCHAN_PRINTED_PLACE ? TCHAN_ADD_PLACE : TCHAN_ADD_SYMBOL;
	} else if (ways & TCHAN_PRINTED_STRING && is_char(field->type, '*')) {
		kind = TCHAN_MEMBER_POINTED;
		action = TCHAN_ADD_STRING;
	}
	add_member(builder, kind, field->name, field->size, field->align);
	add_text(builder, "%s", field->type);
	if (action != TCHAN_HIDE_WORD || (is_word && !is_number(field, ways)))
		add_step(builder, field, action);
}

static int add_fields(struct builder *builder, const struct trace_event_call *call)
{
	const struct trace_event_fields *const fields = call->class->fields_array, *field;

	for (field = fields; field->type; field++)
		;
	builder->layout->steps = kcalloc(field - fields + 1, sizeof(struct tchan_entry_step),
					 GFP_KERNEL);
	if (!builder->layout->steps)
		return -ENOMEM;

	/* Some real-time kernels have a longer header. The rest of it is stored like padding. */
	builder->end = sizeof(struct trace_entry);
	for (field = fields; field->type; field++) {
		if (str_has_prefix(field->type, "__data_loc ") ||
		    str_has_prefix(field->type, "__rel_loc "))
			add_located(builder, field);
		else if (strchr(field->type, '[') || field->size > sizeof(u64) ||
			 !is_power_of_2(field->size))
			add_array(builder, field);
		else
			add_scalar(builder, field, call->print_fmt);
	}
	builder->layout->steps[builder->nr_steps].action = TCHAN_LAST_STEP;
	return 0;
}

/*
 * The values come from user space, and so need no steps. The kernel's own format is of no use,
 * since newer kernels add to it what the arguments point to.
 */
static void add_syscall(struct builder *builder, const struct syscall_metadata *syscall,
			bool is_entry)
{
	int i;

	add_member(builder, TCHAN_MEMBER_SIGNED, "__syscall_nr", sizeof(int), sizeof(int));
	add_text(builder, "int");
	if (!is_entry) {
		add_member(builder, TCHAN_MEMBER_SIGNED, "ret", sizeof(long), sizeof(long));
		add_text(builder, "long");
		add_text(builder, TCHAN_FIELD_START TCHAN_MEMBER_FORMAT "\"0x%%lx\", REC->ret");
		return;
	}

	for (i = 0; i < syscall->nb_args; i++) {
		add_member(builder, TCHAN_MEMBER_UNSIGNED, syscall->args[i], sizeof(long),
			   sizeof(long));
		add_text(builder, "%s", syscall->types[i]);
	}
	add_text(builder, TCHAN_FIELD_START TCHAN_MEMBER_FORMAT "\"");
	for (i = 0; i < syscall->nb_args; i++)
		add_text(builder, "%s%s: 0x%%08lx", i ? ", " : "", syscall->args[i]);
	add_text(builder, "\"");
	for (i = 0; i < syscall->nb_args; i++)
		add_text(builder, ", ((unsigned long)(REC->%s))", syscall->args[i]);
}

/* Without a format that fits, the reader shows the members by their names. */
static void add_format(struct builder *builder, const struct trace_event_call *call,
		       struct tchan_enums *enums)
{
	const struct module *module = tchan_event_module(call);
	struct tchan_text longer = builder->text;

	tchan_text_string(&longer, TCHAN_FIELD_START TCHAN_MEMBER_FORMAT);
	tchan_format_resolve(call->print_fmt, enums, module ? module->name : NULL, &longer);
	if (!longer.cut)
		builder->text = longer;
}

static int build(struct builder *builder, struct trace_event_call *call, struct tchan_enums *enums)
{
	const struct syscall_metadata *syscall = tchan_event_syscall(call);
	struct tchan_event_layout *layout = builder->layout;

	add_text(builder, "%s", trace_event_name(call));
	if (syscall)
		add_syscall(builder, syscall, call == syscall->enter_event);
	else if (add_fields(builder, call))
		return -ENOMEM;
	if (builder->text.cut)
		return -E2BIG;
	if (!syscall && enums)
		add_format(builder, call, enums);

	layout->size = min_t(unsigned int, builder->end - TCHAN_ENTRY_HEADER, TCHAN_ENTRY_MAX);
	layout->text = kmemdup_nul(builder->text.data, builder->text.length, GFP_KERNEL);
	return layout->text ? 0 : -ENOMEM;
}

int tchan_event_layout_init(struct tchan_event_layout *layout, struct trace_event_call *call,
			    struct tchan_enums *enums)
{
	struct builder builder = {
		.layout = layout,
		.text = { .data = kvmalloc(TEXT_MAX + 1, GFP_KERNEL), .size = TEXT_MAX },
		.end = TCHAN_ENTRY_HEADER,
	};
	int err;

	*layout = (struct tchan_event_layout){};
	err = builder.text.data ? build(&builder, call, enums) : -ENOMEM;
	kvfree(builder.text.data);
	if (err)
		tchan_event_layout_free(layout);
	return err;
}

void tchan_event_layout_free(struct tchan_event_layout *layout)
{
	kfree(layout->steps);
	kfree(layout->text);
	*layout = (struct tchan_event_layout){};
}
