// SPDX-License-Identifier: GPL-2.0
/*
 * Keeps the tracepoints that are recorded in line with the choices, as these change and as modules
 * come and go. No module is pinned. One that leaves has to pass our notifier, which waits for
 * tchan_choices_lock. So its tracepoints stay valid for whoever holds that lock and has found them.
 */
#include <linux/hashtable.h>
#include <linux/slab.h>

#include "base/trouble.h"
#include "catalog.h"
#include "events.h"
#include "generic.h"
#include "recording.h"
#include "symbol_cache.h"

/**
 * struct chosen - a tracepoint that the choices have switched on
 * @recording: its state
 * @verdict: what is asked of it now. Unless that is to be on, it is about to be removed.
 * @link: in all_chosen
 * @node: in by_call
 */
struct chosen {
	struct tchan_recording recording;
	struct tchan_verdict verdict;
	struct list_head link;
	struct hlist_node node;
};

struct candidate {
	struct tchan_candidate public;
	struct trace_event_call *call;
};

static LIST_HEAD(all_chosen);
static DEFINE_HASHTABLE(by_call, 8);

static struct chosen *find(const struct trace_event_call *call)
{
	struct chosen *chosen;

	hash_for_each_possible(by_call, chosen, node, (unsigned long)call)
		if (chosen->recording.call == call)
			return chosen;
	return NULL;
}

static struct candidate candidate_of(struct trace_event_call *call)
{
	const struct module *module = tchan_event_module(call);

	return (struct candidate){
		.public = {
			.module = module ? module->name : NULL,
			.system = call->class->system,
			.name = trace_event_name(call),
		},
		.call = call,
	};
}

struct visitor {
	tchan_candidate_fn visit;
	void *data;
};

static int visit_call(struct trace_event_call *call, void *data)
{
	struct candidate candidate = candidate_of(call);
	const struct chosen *chosen = find(call);
	const struct visitor *visitor = data;

	candidate.public.on = chosen && chosen->recording.attached;
	if (!candidate.public.on)
		candidate.public.obstacle = chosen ? chosen->recording.obstacle :
						     tchan_recording_obstacle(call);
	return visitor->visit(&candidate.public, visitor->data);
}

static int walk(tchan_candidate_fn visit, void *data)
{
	return tchan_walk_events(visit_call, &(struct visitor){ visit, data });
}

static int check(const struct tchan_candidate *candidate, const char *filter,
		 struct tchan_text *why)
{
	struct trace_event_call *call = container_of(candidate, struct candidate, public)->call;
	const char *obstacle = tchan_recording_obstacle(call);
	struct tchan_predicate *predicate;
	struct tchan_event_layout layout;
	int err;

	if (obstacle) {
		tchan_text_string(why, obstacle);
		return -EINVAL;
	}
	err = tchan_event_layout_init(&layout, call, NULL) ?:
	      tchan_predicate_compile(filter, layout.text, &predicate, why);
	if (!err)
		tchan_free(predicate);
	tchan_event_layout_free(&layout);
	return err;
}

/* @left_out counts those for which there is no memory. */
static int take_verdict(struct trace_event_call *call, void *left_out)
{
	const struct candidate candidate = candidate_of(call);
	const struct tchan_verdict verdict = tchan_verdict_on(TCHAN_CHOOSE_EVENTS,
							      &candidate.public);
	struct chosen *chosen = find(call);

	if (!chosen && verdict.on && !tchan_recording_obstacle(call)) {
		chosen = kzalloc(sizeof(*chosen), GFP_KERNEL);
		if (!chosen) {
			++*(unsigned int *)left_out;
			return 0;
		}
		chosen->recording.call = call;
		list_add_tail(&chosen->link, &all_chosen);
		hash_add(by_call, &chosen->node, (unsigned long)call);
	}
	if (chosen)
		chosen->verdict = verdict;
	return 0;
}

/* They share one grace period. @must_wait says that one is needed for something else too. */
static void remove_those_off(bool must_wait)
{
	struct chosen *chosen, *next;

	list_for_each_entry(chosen, &all_chosen, link)
		if (!chosen->verdict.on)
			must_wait |= tchan_recording_stop(&chosen->recording);
	if (must_wait) {
		tracepoint_synchronize_unregister();
		/* Newer kernels no longer include this, which covers what a probe has looked up. */
		synchronize_rcu();
	}
	list_for_each_entry_safe(chosen, next, &all_chosen, link) {
		if (chosen->verdict.on)
			continue;
		list_del(&chosen->link);
		hash_del(&chosen->node);
		tchan_recording_free(&chosen->recording);
		kfree(chosen);
	}
	if (list_empty(&all_chosen))
		tchan_generic_stop();
}

static void follow(void)
{
	struct tchan_enums enums = {};
	unsigned int left_out = 0;
	bool must_wait = false;
	struct chosen *chosen;
	int err = 0;

	lockdep_assert_held(&tchan_choices_lock);
	list_for_each_entry(chosen, &all_chosen, link)
		chosen->verdict.on = false;
	if (tchan_choices_want(TCHAN_CHOOSE_EVENTS))
		err = tchan_walk_events(take_verdict, &left_out);
	if (err || left_out)
		tchan_trouble("chosen tracepoints are not recorded (%pe)", ERR_PTR(err ?: -ENOMEM));

	list_for_each_entry(chosen, &all_chosen, link) {
		if (chosen->verdict.on)
			must_wait |= tchan_recording_follow(&chosen->recording, &chosen->verdict,
							    &enums);
		cond_resched();
	}
	tchan_enums_free(&enums);
	remove_those_off(must_wait);
}

static void remove_those_of(const struct module *module)
{
	struct chosen *chosen;

	list_for_each_entry(chosen, &all_chosen, link)
		if (tchan_event_module(chosen->recording.call) == module)
			chosen->verdict.on = false;
	remove_those_off(false);
}

static int module_coming(struct notifier_block *block, unsigned long state, void *data)
{
	const struct module *module = data;

	if (state != MODULE_STATE_COMING)
		return NOTIFY_DONE;
	mutex_lock(&tchan_choices_lock);
	tchan_symbols_forget();
	if (module->num_trace_events) {
		/* Another pass may have found them before their formats were complete. */
		remove_those_of(module);
		follow();
	}
	mutex_unlock(&tchan_choices_lock);
	return NOTIFY_OK;
}

static int module_going(struct notifier_block *block, unsigned long state, void *data)
{
	const struct module *module = data;

	if (state != MODULE_STATE_GOING || !module->num_trace_events)
		return NOTIFY_DONE;
	mutex_lock(&tchan_choices_lock);
	remove_those_of(module);
	mutex_unlock(&tchan_choices_lock);
	return NOTIFY_OK;
}

/* This comes after the kernel has put numbers for enumerators into the module's formats. */
static struct notifier_block coming_notifier = { .notifier_call = module_coming, .priority = -1 };

/*
 * This comes after ftrace's notifier of the same priority, which takes the events off its list.
 * And it comes before the kernel complains of probes that are still attached.
 */
static struct notifier_block going_notifier = { .notifier_call = module_going, .priority = 1 };

static void visit_sites(tchan_site_fn visit, void *data)
{
	const struct chosen *chosen;

	list_for_each_entry(chosen, &all_chosen, link) {
		const struct tchan_event_source *source = &chosen->recording.source;

		if (source->site)
			visit(source->site, data);
		if (source->stacked_site)
			visit(source->stacked_site, data);
	}
}

static struct tchan_chooser chooser = {
	.kind = TCHAN_CHOOSE_EVENTS,
	.walk = walk,
	.check = check,
	.follow = follow,
	.visit_sites = visit_sites,
};

int tchan_events_init(void)
{
	register_module_notifier(&going_notifier);
	register_module_notifier(&coming_notifier);
	tchan_chooser_add(&chooser);
	return 0;
}

void tchan_events_exit(void)
{
	struct chosen *chosen;

	unregister_module_notifier(&coming_notifier);
	tchan_chooser_remove(&chooser);

	mutex_lock(&tchan_choices_lock);
	list_for_each_entry(chosen, &all_chosen, link)
		chosen->verdict.on = false;
	remove_those_off(false);
	tchan_event_catalog_close();
	mutex_unlock(&tchan_choices_lock);
	unregister_module_notifier(&going_notifier);
}
