// SPDX-License-Identifier: GPL-2.0
#include <linux/bsearch.h>
#include <linux/slab.h>
#include <linux/sort.h>
#include <uapi/linux/btf.h>

#include "base/kernel_file.h"
#include "enums.h"

struct tchan_enumerator {
	const char *name;
	s64 value;
};

/* What follows a struct btf_type: some bytes, and more for each of its members. */
static const struct {
	u8 once;
	u8 each;
} tails[] = {
	[BTF_KIND_INT]		= { .once = sizeof(u32) },
	[BTF_KIND_ARRAY]	= { .once = sizeof(struct btf_array) },
	[BTF_KIND_STRUCT]	= { .each = sizeof(struct btf_member) },
	[BTF_KIND_UNION]	= { .each = sizeof(struct btf_member) },
	[BTF_KIND_ENUM]		= { .each = sizeof(struct btf_enum) },
	[BTF_KIND_FUNC_PROTO]	= { .each = sizeof(struct btf_param) },
	[BTF_KIND_VAR]		= { .once = sizeof(struct btf_var) },
	[BTF_KIND_DATASEC]	= { .each = sizeof(struct btf_var_secinfo) },
	[BTF_KIND_DECL_TAG]	= { .once = sizeof(struct btf_decl_tag) },
	[BTF_KIND_ENUM64]	= { .each = sizeof(struct btf_enum64) },
};

/* Returns NULL unless it has read all of the file, and the sections are within that. */
static struct btf_header *read_btf(const char *object)
{
	char path[sizeof("kernel/btf/") + MODULE_NAME_LEN];
	struct btf_header *btf;
	loff_t size, done = 0;
	struct file *file;

	snprintf(path, sizeof(path), "kernel/btf/%s", object);
	file = tchan_open_internal("sysfs", path);
	if (IS_ERR(file))
		return NULL;
	size = i_size_read(file_inode(file));
	btf = size >= sizeof(*btf) ? kvmalloc(size, GFP_KERNEL | __GFP_NOWARN) : NULL;
	while (btf && done < size && kernel_read(file, (void *)btf + done, size - done, &done) > 0)
		cond_resched();
	filp_close(file, NULL);

	if (btf && done == size && (u64)btf->hdr_len + btf->type_off + btf->type_len <= size &&
	    (u64)btf->hdr_len + btf->str_off + btf->str_len <= size)
		return btf;
	kvfree(btf);
	return NULL;
}

/* A module's strings are numbered on from the kernel's, and it uses those too. */
static const char *string_at(const struct tchan_enum_table *table,
			     const struct tchan_enum_table *kernel, u32 offset)
{
	if (offset < table->first_string)
		table = kernel;
	return offset < table->end_of_strings ? table->strings + offset - table->first_string : "";
}

static s64 value_of(const struct btf_type *type, const void *member)
{
	const struct btf_enum64 *wide = member;
	const struct btf_enum *narrow = member;

	if (BTF_INFO_KIND(type->info) == BTF_KIND_ENUM64)
		return (u64)wide->val_hi32 << 32 | wide->val_lo32;
	return BTF_INFO_KFLAG(type->info) ? narrow->val : (s64)(u32)narrow->val;
}

/* Returns how many enumerators there are, and lists them if @table has the room for that yet. */
static size_t collect(struct tchan_enum_table *table, const struct tchan_enum_table *kernel)
{
	const struct btf_header *btf = table->btf;
	const void *at = table->btf + btf->hdr_len + btf->type_off, *const end = at + btf->type_len;
	size_t count = 0;

	while (at + sizeof(struct btf_type) <= end) {
		const struct btf_type *type = at;
		const unsigned int kind = BTF_INFO_KIND(type->info);
		const void *member = type + 1;

		/* The size of a newer kind is not known, so nothing after it can be read. */
		if (kind >= ARRAY_SIZE(tails))
			break;
		at = member + tails[kind].once + tails[kind].each * BTF_INFO_VLEN(type->info);
		if (at > end || (kind != BTF_KIND_ENUM && kind != BTF_KIND_ENUM64))
			continue;
		for (; member < at; member += tails[kind].each, count++)
			if (table->sorted)
				table->sorted[count] = (struct tchan_enumerator){
					string_at(table, kernel, *(const u32 *)member),
					value_of(type, member),
				};
	}
	return count;
}

static int compare_names(const void *first, const void *second)
{
	const struct tchan_enumerator *a = first, *b = second;

	return strcmp(a->name, b->name);
}

static void empty(struct tchan_enum_table *table)
{
	kvfree(table->sorted);
	kvfree(table->btf);
	memset(table, 0, sizeof(*table));
}

/* If that fails, the table is empty. @kernel is @table itself for the kernel's. */
static void load(struct tchan_enum_table *table, const struct tchan_enum_table *kernel,
		 const char *object)
{
	const struct btf_header *btf;

	if (!strcmp(table->object, object))
		return;
	empty(table);
	strscpy(table->object, object, sizeof(table->object));
	table->btf = read_btf(object);
	btf = table->btf;
	if (!btf)
		return;
	table->strings = table->btf + btf->hdr_len + btf->str_off;
	table->first_string = kernel->end_of_strings;
	table->end_of_strings = table->first_string + btf->str_len;
	table->sorted = kvmalloc_array(collect(table, kernel), sizeof(*table->sorted),
				       GFP_KERNEL | __GFP_NOWARN);
	if (!table->sorted)
		return;
	table->count = collect(table, kernel);
	sort(table->sorted, table->count, sizeof(*table->sorted), compare_names, NULL);
}

static int compare_word(const void *key, const void *element)
{
	const struct tchan_enumerator *enumerator = element;
	const struct tchan_word *name = key;
	const size_t length = tchan_word_length(*name);

	return strncmp(name->start, enumerator->name, length) ?: -!!enumerator->name[length];
}

/* Returns -ENOENT, or -ENOTUNIQ if two files give the name different values. */
static int search(const struct tchan_enum_table *table, struct tchan_word name, s64 *value)
{
	const struct tchan_enumerator *found = bsearch(&name, table->sorted, table->count,
						       sizeof(*found), compare_word);

	if (!found)
		return -ENOENT;
	while (found > table->sorted && !compare_word(&name, found - 1))
		found--;
	*value = found->value;
	for (; found < table->sorted + table->count && !compare_word(&name, found); found++)
		if (found->value != *value)
			return -ENOTUNIQ;
	return 0;
}

bool tchan_enums_find(struct tchan_enums *enums, const char *module, struct tchan_word name,
		      s64 *value)
{
	int err = -ENOENT;

	load(&enums->kernel, &enums->kernel, "vmlinux");
	if (module && enums->kernel.btf) {
		load(&enums->module, &enums->kernel, module);
		err = search(&enums->module, name, value);
	}
	return !(err == -ENOENT ? search(&enums->kernel, name, value) : err);
}

void tchan_enums_free(struct tchan_enums *enums)
{
	empty(&enums->module);
	empty(&enums->kernel);
}
