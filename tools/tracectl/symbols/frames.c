// SPDX-License-Identifier: GPL-2.0
/* Expands recorded frames into the functions that they stand for, and prints them. */

#include "util/buffer.h"
#include "util/map.h"
#include "util/output.h"
#include "debuginfo.h"
#include "frames.h"
#include "hidden_frames.h"

/**
 * struct expansion - what one recorded frame stands for
 * @symbol: the frame as it was recorded; this and the next two members are the key
 * @build_id: the build id of the kernel or module that the frame is in
 * @exact: the frame is where the code was interrupted, and not a return address
 * @count: how many @frames there are, which is at least 1
 * @frames: the inlined functions, innermost first, and then the symbol's own function
 */
struct expansion {
	const char *symbol;
	u8 build_id[TCHAN_BUILD_ID_SIZE];
	bool exact;
	size_t count;
	struct frame *frames;
};

static bool show_hidden;

void frames_show_hidden(void)
{
	show_hidden = true;
}

static const char *copy_until(const char *string, const char *stops)
{
	return need(strndup(string, strcspn(string, stops)));
}

static size_t find_places(const struct tchan_frame_info *info, bool exact,
			  struct source_place *places)
{
	struct code_place code;

	return debuginfo_locate(info, exact, &code) ? debuginfo_places(&code, places) : 0;
}

/* Only the kernel's functions are hidden by name, since a module may use any name. */
static bool is_the_kernels(const struct frame *frame)
{
	return !frame->module || (frame->file && strstr(frame->file, "include/linux/"));
}

/* Fills in @expansion, of which only the key is set. */
static void expand(struct expansion *expansion, const struct tchan_frame_info *info)
{
	struct source_place places[DEBUGINFO_MAX_PLACES] = {};
	const size_t count = find_places(info, expansion->exact, places) ?: 1;
	const char *bracket = strchr(expansion->symbol, '[');
	struct frame own = {
		.function = copy_until(expansion->symbol, "+."),
		.symbol = need(strdup(expansion->symbol)),
		.module = bracket ? copy_until(bracket + 1, " ]") : NULL,
	};

	own.hidden = is_hidden_function(own.function, own.module);
	expansion->frames = need(calloc(count, sizeof(*expansion->frames)));
	expansion->symbol = own.symbol;
	expansion->count = count;
	for (size_t i = count; i--;) {
		struct frame *frame = &expansion->frames[i];

		*frame = own;
		frame->file = places[i].file;
		frame->line = places[i].line;
		if (i == count - 1)
			continue;
		frame->inlined = true;
		frame->function = places[i].function;
		/* A function that is inlined into a hidden one is hidden too. */
		frame->hidden = frame[1].hidden ||
				(is_the_kernels(frame) &&
				 is_hidden_function(frame->function, NULL));
	}
}

static int compare_expansions(const void *left, const void *right)
{
	const struct expansion *a = left, *b = right;

	return strcmp(a->symbol, b->symbol) ?: a->exact - b->exact ?:
	       memcmp(a->build_id, b->build_id, sizeof(a->build_id));
}

static const struct map_type expansion_map = {
	.item_size = sizeof(struct expansion),
	.compare = compare_expansions,
};

static const struct expansion *expansion_of(const struct tchan_frame_info *info, bool exact)
{
	static struct map cache;
	struct expansion key = { .symbol = tchan_frame_symbol(info), .exact = exact };
	struct expansion *expansion;

	if (info->object)
		memcpy(key.build_id, info->object->build_id, sizeof(key.build_id));
	expansion = map_find_or_add(&cache, &expansion_map, &key);
	if (!expansion->count)
		expand(expansion, info);
	return expansion;
}

/* Whether the frame after this one is where x86 took an interrupt or an exception. */
static bool is_entry(const char *symbol)
{
	return !strncmp(symbol, "asm_", strlen("asm_"));
}

static struct frames collect(const struct tchan_stack_info *stack, bool exact, bool hide)
{
	struct buffer all = {};
	struct frames frames;
	size_t first = 0;

	for (unsigned int i = 0; stack && i < stack->nr_frames; i++) {
		const struct expansion *expansion = expansion_of(stack->frames[i], exact);

		for (size_t j = 0; j < expansion->count; j++) {
			const struct frame *frame = &expansion->frames[j];

			buffer_append(&all, &frame, sizeof(void *));
		}
		exact = is_entry(expansion->symbol);
	}
	frames = (struct frames){ .items = (void *)all.data, .count = all.length / sizeof(void *) };
	if (!frames.count)
		return frames;

	while (first < frames.count && frames.items[first]->hidden)
		first++;
	if (first == frames.count)
		first = 0;
	frames.caller = frames.items[first];
	if (hide) {
		buffer_consume(&all, first * sizeof(void *));
		frames.count -= first;
	}
	return frames;
}

struct frames frames_of(const struct tchan_stack_info *stack)
{
	return collect(stack, false, !show_hidden);
}

struct frames frames_of_interrupted(const struct tchan_stack_info *stack)
{
	return collect(stack, true, false);
}

/* Whether the stack of @event starts at an instruction that trapped, or was interrupted. */
static bool is_trap(const struct tchan_event *event)
{
	const char *group;

	if (!event->mask || strcmp(event->channel->name, "exceptions"))
		return false;
	group = event->channel->groups[__builtin_ctzll(event->mask)] ?: "";
	return !strcmp(group, "oops") || !strcmp(group, "bug") || !strcmp(group, "warn") ||
	       !strcmp(group, "lockup") || !strcmp(group, "stall");
}

struct frames frames_of_event(const struct tchan_event *event)
{
	return is_trap(event) ? frames_of_interrupted(event->stack) : frames_of(event->stack);
}

bool frames_share_module(const struct frames *a, const struct frames *b)
{
	for (size_t i = 0; i < a->count; i++) {
		const struct frame *frame = a->items[i];

		for (size_t j = 0; j < b->count && frame->module && !frame->hidden; j++)
			if (!strcmp(frame->module, b->items[j]->module ?: ""))
				return true;
	}
	return false;
}

void frames_free(struct frames *frames)
{
	free(frames->items);
	*frames = (struct frames){};
}

void frame_print(const struct frame *frame)
{
	const char *name = frame->inlined ? frame->function : frame->symbol;
	char cut[TCHAN_SYMBOL_MAX + 1] = "";
	const size_t length = strnlen(name, TCHAN_SYMBOL_MAX);

	output_escaped(memcpy(cut, name, length));
	if (name[length])
		output_printf(" [truncated]");
	if (frame->file) {
		output_printf(" (");
		output_escaped(frame->file);
		output_printf(":%u%s)", frame->line, frame->inlined ? ", inlined" : "");
	} else if (frame->inlined) {
		output_printf(" (inlined)");
	}
}

void frame_print_line(const struct frame *frame)
{
	output_write("    at ", strlen("    at "));
	frame_print(frame);
	output_write("\n", 1);
}

void frame_write_members(const struct frame *frame, bool with_symbol)
{
	jsonl_string("function", frame->function);
	if (with_symbol)
		jsonl_string("symbol", frame->symbol);
	if (frame->module)
		jsonl_string("module", frame->module);
	if (frame->file) {
		jsonl_string("file", frame->file);
		jsonl_number("line", frame->line);
	}
	if (frame->inlined)
		jsonl_bool("inlined", true);
}

void frames_to_json(const struct frames *frames, bool with_symbols)
{
	jsonl_open_array("frames");
	for (size_t i = 0; i < frames->count; i++) {
		jsonl_open_object(NULL);
		frame_write_members(frames->items[i], with_symbols);
		jsonl_close_object();
	}
	jsonl_close_array();
}
