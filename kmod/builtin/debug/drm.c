// SPDX-License-Identifier: GPL-2.0
/*
 * Every drm_dbg() calls __drm_dev_dbg(), which returns at once unless drm.debug has its category.
 * ftrace turns that call into one of ours, which records it and then prints as drm would have.
 * Nothing here refers to a symbol of the module drm, since that would keep it loaded.
 */
#include <drm/drm_print.h>
#include <linux/device.h>
#include <linux/sysfs.h>

#include "base/compat.h"
#include "base/probe.h"
#include "base/trouble.h"
#include "caller.h"
#include "drm.h"
#include "drm_sites.h"
#include "wishes.h"

/* With this option, the calls are behind keys of dynamic debug, and drm.debug opens those. */
#define HOOKABLE	(!IS_ENABLED(CONFIG_DRM_USE_DYNAMIC_DEBUG))

/* The owner that has drm, and the value of drm.debug; or NULL. */
static const struct tchan_owner *drm;
static const unsigned long *printed;

static bool hooked;
static const char *obstacle;

static void take_call(const struct tchan_drm_call *call)
{
	const void *caller = (void *)call->caller;

	tchan_drm_sites_record(call);
	if (likely(!(READ_ONCE(*printed) & BIT(call->category))))
		return;
	if (call->dev)
		_dev_printk(KERN_DEBUG, call->dev, "[drm:%ps] %pV", caller, &call->body);
	else
		_printk(KERN_DEBUG "[drm:%ps] %pV", caller, &call->body);
}

static __printf(4, 5) void dev_dbg_instead(struct _ddebug *descriptor, const struct device *dev,
					   enum drm_debug_category category,
					   const char *format, ...)
{
	va_list args;

	va_start(args, format);
	take_call(&(struct tchan_drm_call){ tchan_caller(), dev, category, { format, &args } });
	va_end(args);
}

static void calling_dev_dbg(struct tchan_hooked_call *call)
{
	BUILD_BUG_ON(!__same_type(dev_dbg_instead, __drm_dev_dbg));
	call->instead = (void *)dev_dbg_instead;
}

static __printf(3, 4) void dbg_instead(struct _ddebug *descriptor, enum drm_debug_category category,
				       const char *format, ...)
{
	va_list args;

	va_start(args, format);
	take_call(&(struct tchan_drm_call){ tchan_caller(), NULL, category, { format, &args } });
	va_end(args);
}

static void calling_dbg(struct tchan_hooked_call *call)
{
	call->instead = (void *)dbg_instead;
}

static struct tchan_function_hook hooks[] = {
	{ .name = "__drm_dev_dbg", .handler = calling_dev_dbg, .redirects = true },
	{ .name = "___drm_dbg", .handler = calling_dbg, .redirects = true },
};

#define NR_HOOKS	(TCHAN_COMPAT_HAS_DRM_DBG ? 2 : 1)

static void unhook_drm(void)
{
	unsigned int i;

	for (i = 0; i < NR_HOOKS; i++)
		tchan_function_detach(&hooks[i]);
	if (hooked) {
		/* The functions that stand in for drm's can be preempted, but do not sleep. */
		synchronize_rcu_tasks();
		synchronize_rcu();
	}
	tchan_drm_sites_stop();
	hooked = false;
}

/* Returns the obstacle, or NULL. A kprobe would miss calls without anybody's noticing. */
static const char *hook_drm(void)
{
	unsigned int i;

	if (tchan_drm_sites_follow())
		return "memory is short";
	hooked = true;
	for (i = 0; i < NR_HOOKS; i++) {
		tchan_function_attach(&hooks[i]);
		if (!hooks[i].by_ftrace)
			return "ftrace cannot hook drm";
	}
	return NULL;
}

static const unsigned long *find_parameter(const struct module *module)
{
	unsigned int i;

#if IS_BUILTIN(CONFIG_DRM)
	if (!module)
		return &__drm_debug;
#endif
	if (!module || strcmp(module->name, "drm"))
		return NULL;
	for (i = 0; i < module->num_kp; i++)
		if (!strcmp(module->kp[i].name, "debug") && module->kp[i].ops == &param_ops_ulong)
			return module->kp[i].arg;
	return NULL;
}

/* Until its init has run, a module's table of symbols has those that it imports too. */
static bool imports_debug_function(const struct module *module)
{
#ifdef CONFIG_KALLSYMS
	const struct mod_kallsyms *symbols;
	bool found = false;
	unsigned int i, hook;

	rcu_read_lock();
	symbols = rcu_dereference(module->kallsyms);
	for (i = 0; i < symbols->num_symtab && !found; i++)
		for (hook = 0; symbols->symtab[i].st_shndx == SHN_UNDEF && hook < NR_HOOKS; hook++)
			found |= !strcmp(symbols->strtab + symbols->symtab[i].st_name,
					 hooks[hook].name);
	rcu_read_unlock();
	return found;
#else
	return false;
#endif
}

static bool holds_drm(const struct module *module)
{
	struct kernfs_node *link = NULL;

	if (drm->module && drm->module->holders_dir)
		link = sysfs_get_dirent(drm->module->holders_dir->sd, module->name);
	sysfs_put(link);
	return link;
}

void tchan_drm_examine(struct tchan_owner *owner)
{
	const struct module *module = owner->module;

	if (HOOKABLE && !drm) {
		printed = find_parameter(module);
		drm = printed ? owner : NULL;
	}
	if (drm)
		owner->uses_drm = owner == drm ||
				  (module && (imports_debug_function(module) || holds_drm(module)));
}

int tchan_drm_walk(tchan_candidate_fn visit, void *data)
{
	const struct tchan_owner *owner;

	if (!drm)
		return 0;
	list_for_each_entry(owner, &tchan_owners, link) {
		struct tchan_candidate all = {
			.module = owner->outlet->module,
			.printed = READ_ONCE(*printed),
		};
		int result;

		if (!owner->uses_drm)
			continue;
		if (tchan_verdict_on(TCHAN_CHOOSE_SITES, &all).on) {
			all.on = hooked;
			all.obstacle = obstacle;
		}
		result = visit(&all, data);
		if (result)
			return result;
	}
	return tchan_drm_sites_walk(visit, data, READ_ONCE(*printed));
}

bool tchan_drm_prepare(void)
{
	struct tchan_owner *owner;
	bool wanted = false;

	if (!drm)
		return false;
	list_for_each_entry(owner, &tchan_owners, link) {
		/* If drm is built in, its users that were loaded before us are not known. */
		if ((owner->uses_drm || !drm->module) &&
		    tchan_wishes_may_want(owner->outlet->module)) {
			owner->outlet->chosen |= owner->uses_drm;
			wanted = true;
		}
	}
	return wanted;
}

void tchan_drm_switch(bool wanted)
{
	obstacle = wanted ? hook_drm() : NULL;
	if (obstacle)
		tchan_trouble("%s, so drm_dbg() is not recorded", obstacle);
	if (!wanted || obstacle)
		unhook_drm();
}

/* If drm left while it is hooked, ftrace would find a fault at its return and turn itself off. */
void tchan_drm_forget(const struct tchan_owner *owner)
{
	if (owner != drm) {
		tchan_drm_sites_forget(owner);
		return;
	}
	unhook_drm();
	drm = NULL;
	printed = NULL;
}
