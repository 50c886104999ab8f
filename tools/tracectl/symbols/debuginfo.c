// SPDX-License-Identifier: GPL-2.0
/*
 * Looks up files, lines and inlined functions in DWARF. An image holds no addresses, so the
 * address of a frame is found again from its symbol and offset.
 */
#include <dwarf.h>

#include "util/map.h"
#include "util/message.h"
#include "debugfile.h"
#include "debuginfo.h"

/* The kernel measures a symbol up to the next one, padding included. */
#define MAX_PADDING	64

struct symbol {
	const char *name;
	GElf_Addr address;
	u64 size;
};

/* @module is NULL if no file was found. @symbols are sorted by name. */
struct object {
	u8 build_id[TCHAN_BUILD_ID_SIZE];
	Dwfl_Module *module;
	struct symbol *symbols;
	size_t nr_symbols;
};

static int compare_symbols(const void *a, const void *b)
{
	return strcmp(((const struct symbol *)a)->name, ((const struct symbol *)b)->name);
}

static void read_symbols(struct object *object)
{
	const int count = dwfl_module_getsymtab(object->module);

	if (count <= 0)
		return;
	object->symbols = need(calloc(count, sizeof(*object->symbols)));
	for (int i = 0; i < count; i++) {
		struct symbol *symbol = &object->symbols[object->nr_symbols];
		GElf_Word section;
		GElf_Sym entry;

		symbol->name = dwfl_module_getsym_info(object->module, i, &entry, &symbol->address,
						       &section, NULL, NULL);
		if (!symbol->name || section == SHN_UNDEF ||
		    GELF_ST_TYPE(entry.st_info) == STT_OBJECT)
			continue;
		symbol->size = entry.st_size;
		object->nr_symbols++;
	}
	qsort(object->symbols, object->nr_symbols, sizeof(*object->symbols), compare_symbols);
}

static int compare_objects(const void *left, const void *right)
{
	const struct object *a = left, *b = right;

	return memcmp(a->build_id, b->build_id, sizeof(a->build_id));
}

static const struct map_type object_map = {
	.item_size = sizeof(struct object),
	.compare = compare_objects,
};

static const struct object *object_of(const struct tchan_object_info *info)
{
	static struct map objects;
	const struct object *known;
	struct object object = {};

	memcpy(object.build_id, info->build_id, sizeof(object.build_id));
	known = map_find(&objects, &object_map, &object);
	if (known)
		return known;
	object.module = debugfile_open(info);
	if (object.module)
		read_symbols(&object);
	return map_add(&objects, &object_map, &object);
}

/* Static functions may share a name. Then only their sizes tell them apart, if anything does. */
static const struct symbol *find_symbol(const struct object *object, const char *name, u64 size)
{
	const struct symbol key = { .name = name }, *first, *end, *found = NULL;

	if (!object->nr_symbols)
		return NULL;
	first = bsearch(&key, object->symbols, object->nr_symbols, sizeof(key), compare_symbols);
	if (!first)
		return NULL;
	end = first + 1;
	while (first > object->symbols && !compare_symbols(first - 1, &key))
		first--;
	while (end < object->symbols + object->nr_symbols && !compare_symbols(end, &key))
		end++;
	if (end == first + 1)
		return first;

	for (; first < end; first++) {
		if (first->size > size || size - first->size >= MAX_PADDING)
			continue;
		if (found)
			return NULL;
		found = first;
	}
	return found;
}

Dwarf_Word debuginfo_number(Dwarf_Die *die, unsigned int name, Dwarf_Word otherwise)
{
	Dwarf_Attribute attribute;
	Dwarf_Word number;

	return dwarf_formudata(dwarf_attr(die, name, &attribute), &number) ? otherwise : number;
}

/* Returns the place from which the inlined function @inlined was called. */
static struct source_place call_place(Dwarf_Die *unit, Dwarf_Die *inlined)
{
	struct source_place place = { .line = debuginfo_number(inlined, DW_AT_call_line, 0) };
	const size_t file = debuginfo_number(inlined, DW_AT_call_file, SIZE_MAX);
	Dwarf_Files *files;

	if (!dwarf_getsrcfiles(unit, &files, NULL))
		place.file = dwarf_filesrc(files, file, NULL, NULL);
	return place;
}

/* gcc may split a function and inline the part back, as if called from its own first line. */
static bool is_own_part(Dwarf_Die *inlined)
{
	int line, column;

	return !dwarf_decl_line(inlined, &line) && !dwarf_decl_column(inlined, &column) &&
	       debuginfo_number(inlined, DW_AT_call_line, 0) == (Dwarf_Word)line &&
	       debuginfo_number(inlined, DW_AT_call_column, 0) == (Dwarf_Word)column;
}

int debuginfo_scopes(const struct code_place *code, Dwarf_Die **scopes)
{
	Dwarf_Die *lexical = NULL;
	int count = 0;

	/*
	 * dwarf_getscopes() follows an inlined function to its definition.
	 * dwarf_getscopes_die() follows it to its caller, which is what a stack needs.
	 */
	*scopes = NULL;
	if (dwarf_getscopes(code->unit, code->address, &lexical) > 0)
		count = dwarf_getscopes_die(lexical, scopes);
	free(lexical);
	return count;
}

/*
 * Adds the inlined callers to @places, whose first entry already has the innermost file and
 * line. Returns the number of places.
 */
static size_t add_inlined(const struct code_place *code, struct source_place *places)
{
	Dwarf_Die *scopes;
	const int count = debuginfo_scopes(code, &scopes);
	size_t last = 0;

	for (int i = 0; i < count; i++) {
		if (dwarf_tag(&scopes[i]) != DW_TAG_inlined_subroutine || is_own_part(&scopes[i]))
			continue;
		places[last].function = dwarf_diename(&scopes[i]);
		if (places[last].function && last + 1 < DEBUGINFO_MAX_PLACES)
			last++;
		places[last] = call_place(code->unit, &scopes[i]);
	}
	free(scopes);
	return last + 1;
}

bool debuginfo_locate(const struct tchan_frame_info *frame, bool exact, struct code_place *code)
{
	const char *plus = frame->symbol ? strchr(frame->symbol, '+') : NULL;
	const struct object *object;
	const struct symbol *symbol;
	char *name, *end;
	u64 offset;

	if (!plus || !frame->object || !frame->object->name)
		return false;
	offset = strtoull(plus + 1, &end, 16);
	if (*end != '/' || (!exact && !offset))
		return false;
	/* A return address may belong to the line after the call. */
	offset -= !exact;
	object = object_of(frame->object);
	name = need(strndup(frame->symbol, plus - frame->symbol));
	symbol = find_symbol(object, name, strtoull(end + 1, NULL, 16));
	free(name);
	if (!symbol || (symbol->size && offset >= symbol->size))
		return false;

	*code = (struct code_place){ .module = object->module, .symbol = symbol->name };
	code->unit = dwfl_module_addrdie(object->module, symbol->address + offset, &code->bias);
	code->address = symbol->address + offset - code->bias;
	return code->unit;
}

size_t debuginfo_places(const struct code_place *code,
			struct source_place places[static DEBUGINFO_MAX_PLACES])
{
	Dwfl_Line *row = dwfl_module_getsrc(code->module, code->address + code->bias);
	size_t count;
	int line;

	places[0].file = row ? dwfl_lineinfo(row, NULL, &line, NULL, NULL, NULL) : NULL;
	if (!places[0].file)
		return 0;
	places[0].line = line;
	count = add_inlined(code, places);
	places[count - 1].function = code->symbol;
	return count;
}
