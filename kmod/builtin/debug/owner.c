// SPDX-License-Identifier: GPL-2.0
#include <linux/rculist.h>
#include <linux/sched/task.h>
#include <linux/slab.h>

#include "base/compat.h"
#include "base/trouble.h"
#include "settings/choice.h"
#include "stack/object.h"
#include "owner.h"

LIST_HEAD(tchan_owners);

struct tchan_owner *tchan_owner_of(const void *address)
{
	struct tchan_owner *owner;

	list_for_each_entry_rcu(owner, &tchan_owners, link, true)
		if (owner->module && within_module((unsigned long)address, owner->module))
			return owner;
	return list_first_entry(&tchan_owners, struct tchan_owner, link);
}

/* The kernel exports no bounds. Its constants lie after its code, and before the first task. */
bool tchan_owner_has_constant(const struct tchan_owner *owner, const char *text)
{
	const struct module *module = owner->module;
	const uintptr_t address = (uintptr_t)text;

	if (address > (uintptr_t)vsnprintf && address < (uintptr_t)&init_task)
		return true;
	return module &&
	       address - (uintptr_t)tchan_compat_rodata(module) < tchan_compat_rodata_size(module);
}

struct tchan_owner *tchan_owner_find(const struct module *module)
{
	struct tchan_owner *owner;

	lockdep_assert_held(&tchan_choices_lock);
	list_for_each_entry(owner, &tchan_owners, link)
		if (owner->module == module)
			return owner;
	return NULL;
}

struct tchan_owner *tchan_owner_add(struct module *module)
{
	struct tchan_owner *owner = kzalloc(sizeof(*owner), GFP_KERNEL);
	const char *name = module ? module->name : "drm";

	if (owner)
		owner->outlet = tchan_outlet_get(name);
	if (!owner || !owner->outlet) {
		tchan_trouble("memory is short, so %s's debug messages are not recorded", name);
		kfree(owner);
		return NULL;
	}
	owner->module = module;
	owner->holder = tchan_holder_get();
	INIT_LIST_HEAD(&owner->sites);
	list_add_tail_rcu(&owner->link, &tchan_owners);
	return owner;
}

void tchan_owner_remove(struct tchan_owner *owner)
{
	lockdep_assert_held(&tchan_choices_lock);
	list_del_rcu(&owner->link);
}

void tchan_owner_free(struct tchan_owner *owner)
{
	tchan_outlet_put(owner->outlet);
	tchan_holder_put(owner->holder);
	kfree(owner);
}

struct loaded {
	struct module **modules;
	unsigned int count;
	unsigned int room;
};

/* A module that is not going yet will wait for the lock before it does. */
static void note_module(struct module *module, void *data)
{
	struct loaded *loaded = data;

	if (READ_ONCE(module->state) == MODULE_STATE_GOING)
		return;
	if (loaded->count < loaded->room)
		loaded->modules[loaded->count] = module;
	loaded->count++;
}

int tchan_owners_init(void)
{
	struct loaded loaded = {};
	unsigned int i;

	/* New modules join at the end, and the notifier adds those that find no room here. */
	tchan_walk_modules(note_module, &loaded);
	loaded = (struct loaded){
		.modules = kcalloc(loaded.count, sizeof(*loaded.modules), GFP_KERNEL),
		.room = loaded.count,
	};
	if (!loaded.modules || !tchan_owner_add(NULL)) {
		kfree(loaded.modules);
		return -ENOMEM;
	}
	tchan_walk_modules(note_module, &loaded);
	for (i = 0; i < min(loaded.count, loaded.room); i++)
		tchan_owner_add(loaded.modules[i]);
	kfree(loaded.modules);
	return 0;
}

void tchan_owners_exit(void)
{
	struct tchan_owner *owner, *next;

	list_for_each_entry_safe(owner, next, &tchan_owners, link) {
		tchan_owner_remove(owner);
		tchan_owner_free(owner);
	}
}
