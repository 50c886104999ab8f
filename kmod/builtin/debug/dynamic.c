// SPDX-License-Identifier: GPL-2.0
/*
 * The descriptors are reached through dynamic debug's control file. A walk over them holds the
 * kernel's lock on their flags, so our switching and the administrator's never overlap.
 */
#include <linux/sched/task.h>
#include <linux/slab.h>

#include "base/kernel_file.h"
#include "dynamic.h"

struct hlist_head *tchan_dynamic_sites;

/* Open between the start and the stop. */
static struct file *control;

/*
 * A few sites guard other code than a debug message, and that code writes to the kernel log. Their
 * descriptors do not show it. A site is one of them if it has all that a row names.
 */
static const struct {
	const char *file;
	const char *format;
} foreign[] = {
	{ "mm/page_alloc.c", "migrate failure" },
	{ "/ib_srp.c", "Memory mapping consistency check" },
	{ "/vsp1/", "vsp1_pipeline_dump()" },
	/* The messages of these two that do go through dynamic debug end in a newline. */
	{ "fs/btrfs/" },
	{ "/sdhci-uhs2.c" },
};

static const char *own_obstacle(const struct _ddebug *descriptor)
{
	const char *format = descriptor->format;
	unsigned int i;

	if (!IS_ENABLED(CONFIG_JUMP_LABEL))
		return "the kernel has no CONFIG_JUMP_LABEL";
	if (IS_ENABLED(CONFIG_DRM_USE_DYNAMIC_DEBUG) && descriptor->class_id != _DPRINTK_CLASS_DFLT)
		return "it has a class, and so may write to the kernel log by itself";
	if (tchan_dynamic_dumps_stack(descriptor) && !tchan_dynamic_is_printed(descriptor))
		return "with dynamic debug's flag d, it would dump its stack to the kernel log";
	if (*format && format[strlen(format) - 1] == '\n')
		return NULL;
	for (i = 0; i < ARRAY_SIZE(foreign); i++)
		if (strstr(descriptor->filename, foreign[i].file) &&
		    (!foreign[i].format || !strcmp(format, foreign[i].format)))
			return "it writes to the kernel log by itself";
	return NULL;
}

/* A ported driver keeps its descriptors for the kernel log, but has sites of its own with us. */
static bool is_ported(const struct _ddebug *descriptor)
{
	const struct tchan_site_table *table = tchan_site_table_at(descriptor);
	const struct tchan_site *site;

	if (!table || !table->port)
		return false;
	tchan_for_each_site(site, table)
		if (tchan_port_of(site) && tchan_port_of(site)->descriptor == descriptor)
			return true;
	return false;
}

static struct tchan_candidate candidate_of(const struct _ddebug *descriptor)
{
	return (struct tchan_candidate){
		.module = descriptor->modname,
		.file = descriptor->filename,
		.function = descriptor->function,
		.format = descriptor->format,
		.line = descriptor->lineno,
		.printed = tchan_dynamic_is_printed(descriptor),
		.obstacle = own_obstacle(descriptor),
	};
}

static bool is_wanted(const struct tchan_candidate *candidate)
{
	return !candidate->obstacle && tchan_verdict_on(TCHAN_CHOOSE_SITES, candidate).on;
}

struct tchan_debug_origin tchan_dynamic_origin(const struct tchan_dynamic_site *site)
{
	return (struct tchan_debug_origin){
		.module = site->descriptor->modname,
		.file = site->descriptor->filename,
		.function = site->descriptor->function,
		.line = site->descriptor->lineno,
		.group = TCHAN_GROUP_DYNAMIC,
		.holder = site->owner->holder,
	};
}

/* Lockdown closes the file of this name in debugfs, but not this one. */
static struct file *open_control(void)
{
	return tchan_open_internal("proc", "dynamic_debug/control");
}

struct listing {
	tchan_candidate_fn visit;
	void *data;
	const char *obstacle;
};

static int list_site(void *descriptor, void *data)
{
	const struct tchan_dynamic_site *site = control ? tchan_dynamic_find(descriptor) : NULL;
	struct tchan_candidate candidate = candidate_of(descriptor);
	const struct listing *listing = data;

	if (is_ported(descriptor))
		return 0;
	candidate.on = site && site->on;
	if (!candidate.on && is_wanted(&candidate))
		candidate.obstacle = listing->obstacle ?: "it is loading, or memory is short";
	return listing->visit(&candidate, listing->data);
}

int tchan_dynamic_walk(tchan_candidate_fn visit, void *data, const char *obstacle)
{
	struct listing listing = { visit, data, obstacle };
	struct file *file;
	int result;

	if (!IS_ENABLED(CONFIG_DYNAMIC_DEBUG_CORE))
		return 0;
	file = control ?: open_control();
	if (IS_ERR(file))
		return PTR_ERR(file);
	result = tchan_walk_seq_file(file, list_site, &listing);
	if (file != control)
		filp_close(file, NULL);
	return result;
}

/**
 * struct pass - one walk over the descriptors
 * @only: the owner whose descriptors count, or NULL for all
 * @owner: that of the last descriptor
 * @last: the last descriptor
 * @act: is called for each that counts
 * @any: for @act to set
 */
struct pass {
	struct tchan_owner *only;
	struct tchan_owner *owner;
	const struct _ddebug *last;
	void (*act)(struct pass *pass, struct _ddebug *descriptor);
	bool any;
};

/* The kernel exports no bounds. Its descriptors lie after the first task, and before its bss. */
static bool is_built_in(const struct _ddebug *descriptor)
{
	return (uintptr_t)descriptor > (uintptr_t)&init_task &&
	       (uintptr_t)descriptor < (uintptr_t)&oops_in_progress;
}

/* The list also has modules whose static keys are not ready yet, or no longer. They have none. */
static struct tchan_owner *owner_of(const struct _ddebug *descriptor)
{
	struct tchan_owner *owner = tchan_owner_of(descriptor);

	return owner->module || is_built_in(descriptor) ? owner : NULL;
}

static int pass_by(void *item, void *data)
{
	struct _ddebug *descriptor = item;
	struct pass *pass = data;

	/* An owner's descriptors are an array, through which the kernel goes backwards. */
	if (descriptor + 1 != pass->last)
		pass->owner = owner_of(descriptor);
	pass->last = descriptor;
	if (pass->owner && (!pass->only || pass->only == pass->owner))
		pass->act(pass, descriptor);
	return 0;
}

static bool make_pass(struct tchan_owner *only, void (*act)(struct pass *, struct _ddebug *))
{
	struct pass pass = { .only = only, .act = act };

	lockdep_assert_held(&tchan_choices_lock);
	if (control)
		tchan_walk_seq_file(control, pass_by, &pass);
	return pass.any;
}

static struct tchan_dynamic_site *add_site(struct tchan_owner *owner, struct _ddebug *descriptor)
{
	const size_t size = tchan_form_size(descriptor->format);
	struct tchan_dynamic_site *site = kzalloc(sizeof(*site) + size, GFP_KERNEL);

	if (site)
		site->outlet = tchan_outlet_get(descriptor->modname);
	if (!site || !site->outlet) {
		kfree(site);
		return NULL;
	}
	site->descriptor = descriptor;
	site->owner = owner;
	site->form.site = (struct tchan_site *)site->room;
	site->form.size = size;
	list_add(&site->link, &owner->sites);
	hlist_add_head_rcu(&site->node, tchan_dynamic_bucket(descriptor));
	return site;
}

/* Widens the owner's array to take in @descriptor. It is read only once a site is on. */
static void note_descriptor(struct tchan_owner *owner, struct _ddebug *descriptor)
{
	struct _ddebug *first = owner->descriptors ?: descriptor;
	struct _ddebug *end = max(first + owner->nr_descriptors, descriptor + 1);

	first = min(first, descriptor);
	WRITE_ONCE(owner->descriptors, first);
	/* The start before the count. Pairs with stray.c. */
	smp_store_release(&owner->nr_descriptors, end - first);
}

static void prepare_site(struct pass *pass, struct _ddebug *descriptor)
{
	const struct tchan_candidate candidate = candidate_of(descriptor);
	struct tchan_dynamic_site *site = tchan_dynamic_find(descriptor);

	note_descriptor(pass->owner, descriptor);
	if (!is_wanted(&candidate) || is_ported(descriptor))
		return;
	site = site ?: add_site(pass->owner, descriptor);
	if (site && !site->on)
		site->outlet->chosen = true;
	pass->any |= !!site;
}

bool tchan_dynamic_prepare(struct tchan_owner *owner)
{
	return make_pass(owner, prepare_site);
}

/* The key of a site that the administrator has on is open already, and stays so. */
static void set_site(struct tchan_dynamic_site *site, bool on)
{
	if (site->on == on)
		return;
	WRITE_ONCE(site->on, on);
	if (on)
		static_key_enable(tchan_dynamic_key(site->descriptor));
	else if (!tchan_dynamic_is_printed(site->descriptor))
		static_key_disable(tchan_dynamic_key(site->descriptor));
	cond_resched();
}

static void switch_site(struct pass *pass, struct _ddebug *descriptor)
{
	struct tchan_dynamic_site *site = tchan_dynamic_find(descriptor);
	struct tchan_candidate candidate;

	if (!site)
		return;
	candidate = candidate_of(descriptor);
	set_site(site, is_wanted(&candidate));
}

void tchan_dynamic_switch(struct tchan_owner *owner)
{
	make_pass(owner, switch_site);
}

static void close_site(struct pass *pass, struct _ddebug *descriptor)
{
	struct tchan_dynamic_site *site = tchan_dynamic_find(descriptor);

	if (site)
		set_site(site, false);
}

void tchan_dynamic_close(void)
{
	make_pass(NULL, close_site);
}

void tchan_dynamic_unlink(struct tchan_owner *owner)
{
	struct tchan_dynamic_site *site;

	list_for_each_entry(site, &owner->sites, link)
		hlist_del_rcu(&site->node);
}

void tchan_dynamic_free(struct tchan_owner *owner)
{
	struct tchan_dynamic_site *site, *next;

	list_for_each_entry_safe(site, next, &owner->sites, link) {
		tchan_outlet_put(site->outlet);
		kfree(site);
	}
	INIT_LIST_HEAD(&owner->sites);
}

void tchan_dynamic_visit_sites(tchan_site_fn visit, void *data)
{
	const struct tchan_dynamic_site *site;
	const struct tchan_owner *owner;

	list_for_each_entry(owner, &tchan_owners, link)
		list_for_each_entry(site, &owner->sites, link)
			/* Pairs with tchan_form_make(). */
			if (smp_load_acquire(&site->form.lead))
				visit(site->form.site, data);
}

int tchan_dynamic_start(void)
{
	struct file *file;

	if (!IS_ENABLED(CONFIG_DYNAMIC_DEBUG_CORE))
		return -EOPNOTSUPP;
	file = open_control();
	if (IS_ERR(file))
		return PTR_ERR(file);
	tchan_dynamic_sites = kvcalloc(BIT(TCHAN_DYNAMIC_HASH_BITS), sizeof(*tchan_dynamic_sites),
				       GFP_KERNEL);
	if (!tchan_dynamic_sites) {
		filp_close(file, NULL);
		return -ENOMEM;
	}
	control = file;
	return 0;
}

void tchan_dynamic_stop(void)
{
	struct tchan_owner *owner;

	if (!control)
		return;
	list_for_each_entry(owner, &tchan_owners, link)
		tchan_dynamic_free(owner);
	kvfree(tchan_dynamic_sites);
	filp_close(control, NULL);
	control = NULL;
}
