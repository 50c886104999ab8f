// SPDX-License-Identifier: GPL-2.0
#include "caller.h"
#include "dynamic.h"
#include "stray.h"

/* From here to the caller of print_hex_dump(), with some to spare. */
#define MAX_FRAMES	8

/**
 * struct suspects - the open sites that a stray may be of
 * @count: how many there are
 * @printed: the administrator has one of them on
 * @chosen: the first of them that is ours, or NULL
 * @origin: what they have in common
 */
struct suspects {
	unsigned int count;
	bool printed;
	struct tchan_dynamic_site *chosen;
	struct tchan_debug_origin origin;
};

typedef bool suspect_fn(struct _ddebug *descriptor, const struct tchan_owner *owner,
			const void *clue);

static void add_suspect(struct suspects *suspects, const struct _ddebug *descriptor)
{
	struct tchan_dynamic_site *site = tchan_dynamic_find(descriptor);
	struct tchan_debug_origin *origin = &suspects->origin;

	suspects->printed |= tchan_dynamic_is_printed(descriptor);
	if (!suspects->chosen && site && READ_ONCE(site->on))
		suspects->chosen = site;
	if (!suspects->count++) {
		origin->file = descriptor->filename;
		origin->function = descriptor->function;
		origin->line = descriptor->lineno;
	}
	if (origin->file && strcmp(origin->file, descriptor->filename))
		origin->file = NULL;
	if (origin->function && strcmp(origin->function, descriptor->function))
		origin->function = NULL;
	if (!origin->file || origin->line != descriptor->lineno)
		origin->line = 0;
}

/* Searches the owner of @address. Returns whether there are any suspects. */
static bool find_suspects(struct suspects *suspects, const void *address, suspect_fn *fits,
			  const void *clue)
{
	const struct tchan_owner *owner = tchan_owner_of(address);
	/* Pairs with note_descriptor(). */
	const unsigned int count = smp_load_acquire(&owner->nr_descriptors);
	struct _ddebug *descriptor, *first = READ_ONCE(owner->descriptors);

	for (descriptor = first; descriptor < first + count; descriptor++)
		if (fits(descriptor, owner, clue))
			add_suspect(suspects, descriptor);
	return suspects->count;
}

static bool settle(struct suspects *suspects, const struct va_format *text)
{
	struct tchan_dynamic_site *site = suspects->chosen;

	if (!site)
		return true;
	suspects->origin.module = site->descriptor->modname;
	suspects->origin.group = TCHAN_GROUP_DYNAMIC;
	suspects->origin.holder = site->owner->holder;
	tchan_text_write(&suspects->origin, tchan_outlet_channel(site->outlet), "%pV", text);
	return suspects->printed;
}

static bool is_open(struct _ddebug *descriptor)
{
	return atomic_read(&tchan_dynamic_key(descriptor)->enabled);
}

static bool has_format(struct _ddebug *descriptor, const struct tchan_owner *owner,
		       const void *format)
{
	return descriptor->format == format && is_open(descriptor);
}

/* Some macros put a prefix before the format that they have given to the descriptor. */
static bool has_end_of_format(struct _ddebug *descriptor, const struct tchan_owner *owner,
			      const void *format)
{
	size_t whole, end;

	if (!is_open(descriptor))
		return false;
	whole = strlen(format);
	end = strlen(descriptor->format);
	return end && end <= whole && !strcmp(format + whole - end, descriptor->format);
}

bool tchan_stray_message(const char *const formats[2], const struct va_format *text,
			 unsigned long caller)
{
	struct suspects suspects = {};
	char name[TCHAN_FUNCTION_SIZE];
	unsigned int i;

	tchan_name_function(name, caller - 1);
	if (!str_has_prefix(name, "__dynamic_"))
		return true;
	for (i = 0; i < 2 && formats[i]; i++)
		if (find_suspects(&suspects, formats[i], has_format, formats[i]))
			return settle(&suspects, text);
	while (i--)
		if (find_suspects(&suspects, formats[i], has_end_of_format, formats[i]))
			break;
	return settle(&suspects, text);
}

struct dump {
	const char *prefix;
	char function[TCHAN_FUNCTION_SIZE];
};

/* A site has one entry in the kernel's table of jumps for each copy that inlining has made. */
static bool is_in_function(struct _ddebug *descriptor, const struct tchan_owner *owner,
			   const char *function)
{
#ifdef CONFIG_JUMP_LABEL
	const struct static_key *key = tchan_dynamic_key(descriptor);
	const struct jump_entry *entry = (void *)(key->type & ~JUMP_TYPE_MASK);
	const struct module *module = owner->module;
	char name[TCHAN_FUNCTION_SIZE];

	if (!entry || key->type & JUMP_TYPE_LINKED)
		return false;
	for (; !module || entry < module->jump_entries + module->num_jump_entries; entry++) {
		if (jump_entry_key(entry) != key)
			break;
		tchan_name_function(name, jump_entry_code(entry));
		if (!strcmp(name, function))
			return true;
	}
#endif
	return false;
}

static bool has_prefix(struct _ddebug *descriptor, const struct tchan_owner *owner,
		       const void *clue)
{
	const struct dump *dump = clue;

	return has_format(descriptor, owner, dump->prefix) &&
	       is_in_function(descriptor, owner, dump->function);
}

/* This is the format of a dump whose prefix is not a constant. */
static bool has_any_prefix(struct _ddebug *descriptor, const struct tchan_owner *owner,
			   const void *clue)
{
	const struct dump *dump = clue;

	return is_open(descriptor) && !strcmp(descriptor->format, "hexdump") &&
	       is_in_function(descriptor, owner, dump->function);
}

/* Returns where the function that has @address in it will return to, or 0. */
static unsigned long caller_of(unsigned long address)
{
	unsigned long frames[MAX_FRAMES];
	unsigned int i, count = stack_trace_save(frames, ARRAY_SIZE(frames), 0);

	for (i = 1; i < count; i++)
		if (frames[i - 1] == address)
			return frames[i];
	return 0;
}

/* Much code calls print_hex_dump() without a site, and with a prefix that a site has too. */
bool tchan_stray_dump(const char *prefix, const struct va_format *text, unsigned long caller)
{
	const unsigned long code = caller_of(caller);
	struct dump dump = { .prefix = prefix };
	struct suspects suspects = {};

	if (!code)
		return true;
	tchan_name_function(dump.function, code - 1);
	if (!find_suspects(&suspects, (void *)code, has_prefix, &dump))
		find_suspects(&suspects, (void *)code, has_any_prefix, &dump);
	return settle(&suspects, text);
}
