// SPDX-License-Identifier: GPL-2.0
/*
 * Follows the choices, and the modules as they come and go. While no choice switches a site on,
 * nothing is hooked and no channel is registered.
 */
#include "base/trouble.h"
#include "debug.h"
#include "drm.h"
#include "drm_sites.h"
#include "dynamic.h"
#include "intercept.h"

static bool awake;

/* Why no site of dynamic debug can be recorded, or NULL. */
static const char *obstacle;

static void follow(void);

static void follow_again(struct work_struct *work)
{
	mutex_lock(&tchan_choices_lock);
	if (awake)
		follow();
	mutex_unlock(&tchan_choices_lock);
}

static TCHAN_DEFERRAL(review, follow_again);

static void wake(void)
{
	const int err = tchan_dynamic_start();

	if (err)
		tchan_trouble("dynamic debug is not recorded: cannot list its sites (%pe)",
			      ERR_PTR(err));
	awake = true;
}

static void rest(void)
{
	if (!awake)
		return;
	tchan_drm_switch(false);
	tchan_dynamic_close();
	tchan_intercept_stop();
	tchan_dynamic_stop();
	tchan_outlets_stop();
	obstacle = NULL;
	awake = false;
}

/* Acts on the choices for a new @owner or, if that is NULL, for all. Channels come before keys. */
static void switch_sites(struct tchan_owner *owner)
{
	const bool with_drm = !owner || owner->uses_drm;
	const bool dynamic_wanted = tchan_dynamic_prepare(owner);
	const bool drm_wanted = with_drm && tchan_drm_prepare();

	/* The choices may all be about the sites of drivers, which have their own channels. */
	if (dynamic_wanted || drm_wanted)
		tchan_outlets_start();
	tchan_outlets_open_few();
	if (dynamic_wanted && !obstacle && !tchan_intercept_start(&review))
		obstacle = "ftrace cannot hook printk()";
	if (!obstacle)
		tchan_dynamic_switch(owner);
	if (!owner && !dynamic_wanted)
		tchan_intercept_stop();
	if (with_drm)
		tchan_drm_switch(drm_wanted);
}

static void follow(void)
{
	if (!tchan_choices_want(TCHAN_CHOOSE_SITES)) {
		rest();
		return;
	}
	if (!awake)
		wake();
	obstacle = NULL;
	switch_sites(NULL);
}

static int walk(tchan_candidate_fn visit, void *data)
{
	return tchan_dynamic_walk(visit, data, obstacle) ?: tchan_drm_walk(visit, data);
}

static void visit_sites(tchan_site_fn visit, void *data)
{
	tchan_dynamic_visit_sites(visit, data);
	tchan_drm_sites_visit(visit, data);
}

static struct tchan_chooser chooser = {
	.kind = TCHAN_CHOOSE_SITES,
	.walk = walk,
	.follow = follow,
	.visit_sites = visit_sites,
};

static void add_module(struct module *module)
{
	struct tchan_owner *owner = tchan_owner_add(module);

	if (!owner)
		return;
	tchan_drm_examine(owner);
	if (awake)
		switch_sites(owner);
}

static void remove_module(struct tchan_owner *owner)
{
	tchan_drm_forget(owner);
	tchan_dynamic_unlink(owner);
	tchan_owner_remove(owner);
	if (awake)
		synchronize_rcu();
	tchan_dynamic_free(owner);
	tchan_owner_free(owner);
}

/*
 * A module that was loading as we started is first seen when it is live. Taking the lock then also
 * keeps its init text until no key in it is being switched.
 */
static int module_changed(struct notifier_block *block, unsigned long event, void *module)
{
	struct tchan_owner *owner;

	mutex_lock(&tchan_choices_lock);
	owner = tchan_owner_find(module);
	if (owner && event == MODULE_STATE_GOING)
		remove_module(owner);
	else if (!owner && event != MODULE_STATE_GOING && !list_empty(&tchan_owners))
		add_module(module);
	mutex_unlock(&tchan_choices_lock);
	return NOTIFY_OK;
}

/* It runs after the notifiers that ready a module's static keys and list its descriptors. */
static struct notifier_block module_notifier = { .notifier_call = module_changed, .priority = -1 };

int tchan_debug_init(void)
{
	struct tchan_owner *owner;
	int err;

	register_module_notifier(&module_notifier);
	mutex_lock(&tchan_choices_lock);
	err = tchan_owners_init();
	/* The modules are in the order of their loading, so drm comes before its users. */
	list_for_each_entry(owner, &tchan_owners, link)
		tchan_drm_examine(owner);
	if (!err)
		follow();
	mutex_unlock(&tchan_choices_lock);
	if (err)
		unregister_module_notifier(&module_notifier);
	else
		tchan_chooser_add(&chooser);
	return err;
}

void tchan_debug_exit(void)
{
	tchan_chooser_remove(&chooser);
	mutex_lock(&tchan_choices_lock);
	rest();
	tchan_owners_exit();
	mutex_unlock(&tchan_choices_lock);
	unregister_module_notifier(&module_notifier);
	tchan_defer_cancel(&review);
	tchan_outlets_exit();
}
