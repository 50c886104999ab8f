// SPDX-License-Identifier: GPL-2.0
#include <linux/elf.h>
#include <linux/idr.h>
#include <linux/rculist.h>
#include <linux/slab.h>

#include "base/compat.h"
#include "base/kernel_file.h"
#include "memory/system.h"
#include "memory/tables.h"
#include "object.h"

#define NOTE_BUILD_ID	3

/*
 * Only a module that came after us can use us, so only such a one has @module and @holder.
 * @listing is from tchan_system_add_module(), or 0.
 */
struct object {
	struct list_head link;
	struct rcu_head rcu;
	const struct module *module;
	u32 holder;
	int listing;
	u8 build_id[TCHAN_BUILD_ID_SIZE];
	char name[MODULE_NAME_LEN];
};

static LIST_HEAD(objects);
static DEFINE_SPINLOCK(objects_lock);
static DEFINE_IDA(holders);

/*
 * A module's notes are among its read-only data, but it keeps no pointer to them.
 * The search passes over KASAN's red zones.
 */
static __no_sanitize_address void find_build_id(const u32 *words, size_t size, u8 *build_id)
{
	const size_t note_words = (sizeof(struct elf32_note) + 4 + TCHAN_BUILD_ID_SIZE) / 4;
	size_t i;

	memset(build_id, 0, TCHAN_BUILD_ID_SIZE);
	for (i = 0; i + note_words <= size / 4; i++) {
		if (words[i] == sizeof("GNU") && words[i + 1] == TCHAN_BUILD_ID_SIZE &&
		    words[i + 2] == NOTE_BUILD_ID && !strcmp((const char *)&words[i + 3], "GNU")) {
			memcpy(build_id, &words[i + 4], TCHAN_BUILD_ID_SIZE);
			return;
		}
	}
}

void tchan_object_build_id(const struct module *module, u8 *build_id)
{
	find_build_id(tchan_compat_rodata(module), tchan_compat_rodata_size(module), build_id);
}

static struct object *find_object(const char *name)
{
	struct object *object;

	list_for_each_entry_rcu(object, &objects, link, true)
		if (!strcmp(object->name, name))
			return object;
	return NULL;
}

u32 tchan_holder_get(void)
{
	return max(ida_alloc_range(&holders, 1, TCHAN_HOLDER_FOR_GOOD - 1, GFP_KERNEL), 0);
}

void tchan_holder_put(u32 holder)
{
	if (!holder)
		return;
	tchan_dictionary_release(&tchan_sites, holder);
	tchan_dictionary_release(&tchan_stacks, holder);
	ida_free(&holders, holder);
}

static void list_module(struct object *object, const struct module *module)
{
	const struct object *found = find_object(object->name);
	struct tchan_module_def def = { .taint = module->taints };

	lockdep_assert_held(&objects_lock);
	if (found && found->listing)
		return;
	memcpy(def.build_id, object->build_id, sizeof(def.build_id));
	strscpy(def.name, object->name, sizeof(def.name));
	object->listing = tchan_system_add_module(&def);
}

/*
 * @module is NULL for the kernel. If memory is short, the module is not listed, its frames have no
 * build id, and its entries are never freed.
 */
static void add_object(const char *name, const void *notes, size_t size,
		       const struct module *module, bool coming)
{
	struct object *object = kzalloc(sizeof(*object), coming ? GFP_KERNEL : GFP_ATOMIC);

	if (!object)
		return;
	strscpy(object->name, name, sizeof(object->name));
	find_build_id(notes, size, object->build_id);
	if (coming)
		object->holder = tchan_holder_get();
	if (object->holder)
		object->module = module;
	if (!module)
		tchan_system_post_kernel(object->build_id);

	/* In front of any other of that name, which add_loaded_module() may have added. */
	spin_lock(&objects_lock);
	/* One that is going may have passed its notifier before ours was there. */
	if (module && module->state != MODULE_STATE_GOING)
		list_module(object, module);
	if (coming)
		list_add_rcu(&object->link, &objects);
	else
		list_add_tail_rcu(&object->link, &objects);
	spin_unlock(&objects_lock);
}

static void add_module(const struct module *module, bool coming)
{
	add_object(module->name, tchan_compat_rodata(module), tchan_compat_rodata_size(module),
		   module, coming);
}

static void remove_module(const struct module *module)
{
	struct object *object;
	u32 holder = 0;

	spin_lock(&objects_lock);
	while ((object = find_object(module->name))) {
		holder = holder ?: object->holder;
		if (object->listing)
			tchan_system_remove_module(object->listing);
		list_del_rcu(&object->link);
		kfree_rcu(object, rcu);
	}
	spin_unlock(&objects_lock);
	tchan_holder_put(holder);
}

u32 tchan_object_holder(unsigned long address)
{
	const struct object *object;

	list_for_each_entry_rcu(object, &objects, link, true)
		if (object->module && within_module(address, object->module))
			return object->holder;
	return TCHAN_HOLDER_FOR_GOOD;
}

u32 tchan_object_intern(const char *name, u32 reserve)
{
	struct object *object = find_object(name);
	const struct tchan_chunk *chunk;

	if (!object)
		return 0;
	chunk = tchan_dictionary_intern(&tchan_stacks, &(const struct tchan_entry){
		.type = TCHAN_CHUNK_OBJECT,
		.parts = (const struct kvec[]){
			{ object->build_id, sizeof(object->build_id) },
			{ object->name, strlen(object->name) + 1 },
		},
		.nr_parts = 2,
		.reserve = reserve,
	});
	return chunk ? chunk->id : 0;
}

static int module_changed(struct notifier_block *block, unsigned long event, void *module)
{
	if (event == MODULE_STATE_COMING)
		add_module(module, true);
	else if (event == MODULE_STATE_GOING)
		remove_module(module);
	return NOTIFY_OK;
}

static struct notifier_block module_notifier = { .notifier_call = module_changed };

/* The list of modules is not exported, but their directories in sysfs are siblings of ours. */
void tchan_walk_modules(tchan_module_fn visit, void *data)
{
	struct kset *modules = THIS_MODULE->mkobj.kobj.kset;
	struct kobject *kobj;

	if (!modules)
		return;
	spin_lock(&modules->list_lock);
	list_for_each_entry(kobj, &modules->list, entry) {
		struct module *module = container_of(kobj, struct module_kobject, kobj)->mod;

		if (module)
			visit(module, data);
	}
	spin_unlock(&modules->list_lock);
}

static void add_loaded_module(struct module *module, void *unused)
{
	add_module(module, false);
}

int tchan_object_init(void)
{
	void *notes = kmalloc(PAGE_SIZE, GFP_KERNEL);
	size_t size = notes ? tchan_read_kernel_file("/sys/kernel/notes", notes, PAGE_SIZE) : 0;

	add_object("vmlinux", notes, size, NULL, false);
	kfree(notes);

	register_module_notifier(&module_notifier);
	tchan_walk_modules(add_loaded_module, NULL);
	return 0;
}

void tchan_object_exit(void)
{
	struct object *object, *next;

	unregister_module_notifier(&module_notifier);
	list_for_each_entry_safe(object, next, &objects, link)
		kfree(object);
	ida_destroy(&holders);
}
