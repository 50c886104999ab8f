// SPDX-License-Identifier: GPL-2.0
/* Pairs the beginnings and ends of one run's scopes, and knows which are open. */
#include "lib/image/summary.h"
#include "util/message.h"
#include "run_notes.h"
#include "scopes.h"

/* A thread's open scopes, outermost first. */
struct nest {
	struct scope_thread thread;
	struct scope *open;
	size_t depth;
};

static int compare_threads(const void *left, const void *right)
{
	const struct scope_thread *a = left, *b = right;

	if (a->pid != b->pid)
		return a->pid < b->pid ? -1 : 1;
	if (a->context != b->context)
		return a->context < b->context ? -1 : 1;
	return (a->cpu > b->cpu) - (a->cpu < b->cpu);
}

static struct scope_thread thread_of(const struct tchan_event *event)
{
	const bool pinned = !event->pid || event->context != TCHAN_CONTEXT_TASK;

	return (struct scope_thread){ event->pid, event->context, pinned, pinned ? event->cpu : 0 };
}

static struct scope scope_of(const struct tchan_event *event)
{
	struct scope scope = {
		.thread = thread_of(event),
		.process = event->process,
		.channel = event->channel,
		.site = event->site,
		.start_ns = event->args[TCHAN_SCOPE_START_NS].value,
		.certain = true,
	};

	memcpy(scope.comm, event->comm, sizeof(scope.comm));
	return scope;
}

/* With a coarse clock, only the name tells nested scopes apart. */
static bool same_scope(const struct scope *a, const struct scope *b)
{
	struct tchan_word name_a, name_b;

	if (a->start_ns != b->start_ns || a->channel->id != b->channel->id ||
	    compare_threads(&a->thread, &b->thread))
		return false;
	name_a = tchan_site_name(a->site);
	name_b = tchan_site_name(b->site);
	return tchan_word_length(name_a) == tchan_word_length(name_b) &&
	       !memcmp(name_a.start, name_b.start, tchan_word_length(name_a));
}

static void release_nest(void *nest)
{
	free(((struct nest *)nest)->open);
}

static const struct map_type nest_map = {
	.item_size = sizeof(struct nest),
	.compare = compare_threads,
	.release = release_nest,
};

static struct nest *find_nest(const struct scopes *scopes, struct scope_thread thread)
{
	return map_find(&scopes->threads, &nest_map, &(struct nest){ .thread = thread });
}

static bool take_stray(struct scopes *scopes, const struct scope *scope)
{
	for (size_t i = 0; i < ARRAY_SIZE(scopes->strays); i++) {
		if (scopes->strays[i].site && same_scope(&scopes->strays[i], scope)) {
			scopes->strays[i].site = NULL;
			return true;
		}
	}
	return false;
}

static void begin(struct scopes *scopes, struct scope scope)
{
	struct nest *nest;

	if (take_stray(scopes, &scope))
		return;
	nest = map_find_or_add(&scopes->threads, &nest_map,
			       &(struct nest){ .thread = scope.thread });
	if (nest->depth == SCOPES_MAX_DEPTH) {
		memmove(nest->open, nest->open + 1, --nest->depth * sizeof(scope));
		scopes->forgotten++;
	}
	nest->open = need(reallocarray(nest->open, nest->depth + 1, sizeof(scope)));
	nest->open[nest->depth++] = scope;
}

static const struct scope *end(struct scopes *scopes, struct scope scope)
{
	struct nest *nest = find_nest(scopes, scope.thread);

	for (size_t depth = nest ? nest->depth : 0; depth--;) {
		if (!same_scope(&nest->open[depth], &scope))
			continue;
		scopes->closed = nest->open[depth];
		scopes->closed.depth = depth;
		/* Scopes are C blocks: those inside have ended too, whatever was lost. */
		nest->depth = depth;
		if (!depth)
			map_remove(&scopes->threads, &nest_map, nest);
		return &scopes->closed;
	}
	scopes->strays[scopes->nr_strays++ % ARRAY_SIZE(scopes->strays)] = scope;
	return NULL;
}

static void doubt(struct nest *nest, const struct tchan_event *loss)
{
	if (!nest || (nest->thread.pinned && nest->thread.cpu != loss->cpu))
		return;
	for (size_t i = 0; i < nest->depth; i++)
		if (nest->open[i].channel->id == loss->channel->id)
			nest->open[i].certain = false;
}

static void doubt_each(void *nest, void *loss)
{
	doubt(nest, loss);
}

const struct scope *scopes_take(struct scopes *scopes, const struct tchan_event *event,
				bool filtered_out)
{
	/* Damage has no time of its own. */
	if (event->type != TCHAN_EVENT_DAMAGE)
		scopes_advance(scopes, event->time_ns);
	if (event->type == TCHAN_EVENT_LOST)
		map_for_each(&scopes->threads, doubt_each, (void *)event);
	else if (event->type == TCHAN_EVENT_DAMAGE)
		scopes->damaged |= event->damage != TCHAN_DAMAGE_ENTRIES;
	else if (event->type == TCHAN_EVENT_RECORD && !tchan_site_is_real(event->site))
		doubt(find_nest(scopes, thread_of(event)), event);
	else if (tchan_event_is(event, TCHAN_SITE_BEGIN) && !filtered_out)
		begin(scopes, scope_of(event));
	else if (tchan_event_is(event, TCHAN_SITE_END))
		return end(scopes, scope_of(event));
	return NULL;
}

/*
 * Recovered memory does not say in which channels the last freeze refused records, and after a
 * reset even the total may be out of date. The freeze of a panic hides nothing, since it is
 * the end of the run.
 */
bool freeze_may_hide(const struct tchan_run *run, u64 since_ns)
{
	return run_has_ended(run) && run->frozen_ns > since_ns &&
	       run->frozen != TCHAN_FROZEN_PANIC &&
	       (run->frozen_refusals || tchan_ending_ran_no_hook(run->ending));
}

struct walk {
	const struct scopes *scopes;
	const struct tchan_run *run;
	scope_fn *visit;
	void *context;
};

static void visit_nest(void *item, void *context)
{
	const struct nest *nest = item;
	const struct walk *walk = context;

	for (size_t depth = 0; depth < nest->depth; depth++) {
		struct scope scope = nest->open[depth];

		scope.depth = depth;
		scope.age_ns = scopes_age(walk->scopes, walk->run, scope.start_ns);
		scope.certain &= !walk->scopes->damaged &&
				 !freeze_may_hide(walk->run, scope.start_ns);
		walk->visit(&scope, walk->context);
	}
}

void scopes_visit_open(const struct scopes *scopes, const struct tchan_run *run,
		       scope_fn *visit, void *context)
{
	map_for_each(&scopes->threads, visit_nest, &(struct walk){ scopes, run, visit, context });
}

void scopes_reset(struct scopes *scopes)
{
	map_clear(&scopes->threads, &nest_map);
	*scopes = (struct scopes){};
}
