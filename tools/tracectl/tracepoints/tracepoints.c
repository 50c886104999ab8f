// SPDX-License-Identifier: GPL-2.0
#include <stdint.h>

#include "util/arith.h"
#include "util/map.h"
#include "format.h"
#include "syscalls.h"
#include "tracepoints.h"

#define MAX_MEMBERS	256
/* All formats of a stock kernel take a third of this. Further ones are not parsed. */
#define MAX_MEMORY	(64 << 20)
#define RECENT_SITES	1021

#define obstack_chunk_alloc	malloc
#define obstack_chunk_free	free

/* From this version on, the kernel's char is unsigned on x86 too. */
#define UNSIGNED_CHAR_VERSION	602

/**
 * struct tracepoint - a parsed definition
 * @site: the address of the decoder's definition, which is the key
 * @name: the event's
 * @definitions: its members are NULL if they are too many
 * @format: NULL if it cannot be used, or has not been asked for
 * @has_namesakes: two members have the same name
 * @is_parsed: @format has been asked for
 */
struct tracepoint {
	u64 site;
	struct tchan_word name;
	struct definitions definitions;
	const struct format *format;
	bool has_namesakes;
	bool is_parsed;
};

static const struct map_type tracepoint_map = {
	.item_size = sizeof(struct tracepoint),
	.compare = compare_leading_u64,
};

/* @recent saves the search in @all for most records. @memory is valid while @all has items. */
static struct {
	struct map all;
	struct tracepoint *recent[RECENT_SITES];
	struct obstack memory;
} known;

/* @version is 100 * major + minor. */
static struct {
	unsigned int version;
	unsigned int hz;
	bool is_arm64;
} kernel;

void tracepoints_take_run(const struct tchan_run *run)
{
	char release[sizeof("999.999")] = "", *dot;

	memcpy(release, run->release, sizeof(release) - 1);
	kernel.version = 100 * strtoul(release, &dot, 10);
	kernel.version += *dot ? strtoul(dot + 1, NULL, 10) : 0;
	kernel.hz = run->hz;
	kernel.is_arm64 = !strncmp(run->machine, "aarch64", sizeof(run->machine));
}

void tracepoints_forget(void)
{
	if (!known.all.count)
		return;
	map_clear(&known.all, &tracepoint_map);
	obstack_free(&known.memory, NULL);
	memset(known.recent, 0, sizeof(known.recent));
}

static bool has_room(void)
{
	return obstack_memory_used(&known.memory) < MAX_MEMORY;
}

static void parse_members(struct tracepoint *tracepoint, const char *text)
{
	struct definitions *definitions = &tracepoint->definitions;
	struct tchan_member members[MAX_MEMBERS], member;
	size_t count = 0;

	tchan_for_each_member(&member, text) {
		if (count == MAX_MEMBERS)
			return;
		for (size_t i = 0; i < count; i++)
			tracepoint->has_namesakes |= same_word(members[i].name, member.name);
		members[count++] = member;
	}
	for (size_t i = 0; i < count; i++) {
		const size_t length = tchan_word_length(members[i].name);
		const char *name = obstack_copy0(&known.memory, members[i].name.start, length);

		members[i].name = (struct tchan_word){ name, name + length };
	}
	definitions->members = obstack_copy(&known.memory, members, count * sizeof(member));
	definitions->nr_members = count;
	definitions->char_is_signed = kernel.version < UNSIGNED_CHAR_VERSION && !kernel.is_arm64;
}

static struct tracepoint *tracepoint_of(const struct tchan_site_info *site)
{
	struct tracepoint **recent = &known.recent[(uintptr_t)site % RECENT_SITES];
	struct tracepoint key;

	if (*recent && (*recent)->site == (uintptr_t)site)
		return *recent;
	key = (struct tracepoint){ .site = (uintptr_t)site };
	*recent = map_find(&known.all, &tracepoint_map, &key);
	if (*recent)
		return *recent;

	if (!known.all.count)
		obstack_init(&known.memory);
	key.name = tchan_site_name(site);
	if (has_room())
		parse_members(&key, site->text);
	*recent = map_add(&known.all, &tracepoint_map, &key);
	return *recent;
}

static void parse_format(struct tracepoint *tracepoint, const char *source)
{
	char *replacement;

	tracepoint->is_parsed = true;
	if (!source || !tracepoint->definitions.members || !has_room())
		return;
	replacement = syscall_print_format(tracepoint->name, &tracepoint->definitions,
					   kernel.version, kernel.is_arm64);
	tracepoint->format = format_new(&known.memory, &tracepoint->definitions,
					replacement ?: source);
	free(replacement);
}

bool tracepoint_text(const struct tchan_event *event, struct tchan_text *text)
{
	const struct tchan_arg *entry = &event->args[TCHAN_TRACEPOINT_ENTRY];
	struct tracepoint *tracepoint = tracepoint_of(event->site);
	char scratch[2 * TCHAN_MESSAGE_MAX];
	struct evaluation evaluation = {
		.payload = entry->bytes,
		.size = tchan_blob_length(entry),
		.pid = event->pid,
		.in_interrupt = event->context != TCHAN_CONTEXT_TASK,
		.hz = kernel.hz,
		.scratch = TCHAN_TEXT(scratch),
	};

	if (!tracepoint->is_parsed)
		parse_format(tracepoint, tchan_print_format(event->site->text));
	if (tracepoint->format && format_print(tracepoint->format, &evaluation, text))
		return true;
	tchan_text_members(text, event);
	return false;
}

void tracepoint_message(const struct tchan_event *event, struct tchan_text *text)
{
	tchan_text_word(text, tracepoint_of(event->site)->name);
	tchan_text_string(text, ": ");
	tracepoint_text(event, text);
}

const struct tchan_member *tracepoint_members(const struct tchan_event *event, size_t *count)
{
	const struct tracepoint *tracepoint = tracepoint_of(event->site);

	*count = tracepoint->definitions.nr_members;
	return tracepoint->has_namesakes ? NULL : tracepoint->definitions.members;
}

struct tchan_field tracepoint_field(const struct tchan_event *event, const char *name)
{
	const struct definitions *definitions = &tracepoint_of(event->site)->definitions;
	struct tchan_field field = { .string = { name, name } };

	for (size_t i = 0; i < definitions->nr_members; i++) {
		if (!is_word(definitions->members[i].name, name))
			continue;
		tchan_field_of_member(&definitions->members[i],
				      &event->args[TCHAN_TRACEPOINT_ENTRY], &field);
		break;
	}
	return field;
}
