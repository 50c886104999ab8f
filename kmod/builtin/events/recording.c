// SPDX-License-Identifier: GPL-2.0
#include <linux/slab.h>

#include "write/site.h"
#include "catalog.h"
#include "generic.h"
#include "hot.h"
#include "recording.h"
#include "syscalls.h"

const char *tchan_recording_obstacle(struct trace_event_call *call)
{
	if (tchan_event_syscall(call))
		return NULL;
	/* Synthetic and user events claim to be tracepoints, but work differently. */
	if (call->flags & TRACE_EVENT_FL_DYNAMIC || !(call->flags & TRACE_EVENT_FL_TRACEPOINT))
		return "it is a dynamic event, and no tracepoint";
	return tchan_hot_probe(call) ? NULL : tchan_generic_obstacle(call);
}

static struct tchan_predicate *predicate_of(const struct tchan_recording *recording)
{
	return rcu_dereference_protected(recording->source.predicate,
					 lockdep_is_held(&tchan_choices_lock));
}

static int set_filter(struct tchan_recording *recording, const char *filter, struct tchan_text *why)
{
	struct tchan_predicate *predicate = NULL;
	char *copy;
	int err;

	if (!strcmp(filter ?: "", recording->filter ?: ""))
		return 0;
	copy = kstrdup(filter, GFP_KERNEL);
	if (filter) {
		err = copy ? tchan_predicate_compile(filter, recording->source.layout.text,
						     &predicate, why) : -ENOMEM;
		if (err) {
			kfree(copy);
			return err;
		}
	}
	kfree(recording->filter);
	recording->filter = copy;
	recording->retired = predicate_of(recording);
	rcu_assign_pointer(recording->source.predicate, predicate);
	return 0;
}

/* The site gets its definition at its first record, since most tracepoints never fire. */
static struct tchan_site *new_site(const struct tchan_recording *recording, u16 flags)
{
	const struct module *module = tchan_event_module(recording->call);
	struct tchan_site *site = kzalloc(struct_size(site, plan, __TCHAN_LEADING + 1), GFP_KERNEL);

	if (!site)
		return NULL;
	site->traits = ~0UL;
	site->type = TCHAN_SITE_TRACEPOINT;
	site->flags = flags;
	site->level = TCHAN_INFO;
	site->first = __TCHAN_LEADING;
	site->count = __TCHAN_LEADING + 1;
	site->text = recording->source.layout.text;
	site->file = "";
	site->function = "";
	site->module = module ? module->name : "vmlinux";
	site->holder = recording->system->holder;
	site->plan[__TCHAN_LEADING] = TCHAN_STEP_SPAN;
	return site;
}

/* What has been done here stays if a later step fails, and the next try goes on from there. */
static int add_channel_and_sites(struct tchan_recording *recording, struct tchan_text *why)
{
	struct tchan_event_system *system = recording->system ?:
					    tchan_event_system_get(recording->call->class->system);
	struct tchan_event_source *source = &recording->source;

	if (IS_ERR(system)) {
		tchan_text_string(why, "its channel cannot be registered");
		return PTR_ERR(system);
	}
	recording->system = system;
	source->chan = &system->chan;
	source->site = source->site ?: new_site(recording, 0);
	source->stacked_site = source->stacked_site ?: new_site(recording, __TCHAN_SITE_UNWIND);
	return source->site && source->stacked_site ? 0 : -ENOMEM;
}

static int attach(struct tchan_recording *recording)
{
	struct trace_event_call *call = recording->call;

	if (tchan_event_syscall(call))
		return tchan_syscall_attach(call, &recording->source);
	recording->probe = tchan_hot_probe(call);
	if (!recording->probe) {
		recording->source.fill = call->class->perf_probe;
		recording->probe = tchan_generic_start();
	}
	return PTR_ERR_OR_ZERO(recording->probe) ?:
	       tracepoint_probe_register(call->tp, recording->probe, &recording->source);
}

static int start_or_change(struct tchan_recording *recording, const struct tchan_verdict *verdict,
			   struct tchan_enums *enums, struct tchan_text *why)
{
	struct tchan_event_source *source = &recording->source;
	int err;

	err = source->layout.text ? 0 :
	      tchan_event_layout_init(&source->layout, recording->call, enums);
	err = err ?: set_filter(recording, verdict->filter, why);
	if (err)
		return err;
	WRITE_ONCE(source->stack, verdict->stack);
	WRITE_ONCE(source->traits, TCHAN_UNGATED_TRAIT |
				   (verdict->stack || verdict->filter ? TCHAN_SLOW_TRAIT : 0));
	if (recording->attached)
		return 0;
	err = add_channel_and_sites(recording, why) ?: attach(recording);
	recording->attached = !err;
	return err;
}

bool tchan_recording_follow(struct tchan_recording *recording, const struct tchan_verdict *verdict,
			    struct tchan_enums *enums)
{
	struct tchan_text why = { .data = recording->obstacle,
				  .size = sizeof(recording->obstacle) - 1 };
	bool stopped = false;
	int err;

	tchan_free(recording->retired);
	recording->retired = NULL;
	err = start_or_change(recording, verdict, enums, &why);
	why.data[why.length] = '\0';
	if (err) {
		stopped = tchan_recording_stop(recording);
		if (!why.length)
			snprintf(why.data, why.size, "attaching to it failed (%pe)", ERR_PTR(err));
	}
	return stopped || recording->retired;
}

bool tchan_recording_stop(struct tchan_recording *recording)
{
	if (!recording->attached)
		return false;
	if (recording->probe)
		tracepoint_probe_unregister(recording->call->tp, recording->probe,
					    &recording->source);
	else
		tchan_syscall_detach(recording->call);
	recording->attached = false;
	return true;
}

void tchan_recording_free(struct tchan_recording *recording)
{
	if (recording->system)
		tchan_event_system_put(recording->system);
	kfree(recording->source.site);
	kfree(recording->source.stacked_site);
	tchan_event_layout_free(&recording->source.layout);
	tchan_free(predicate_of(recording));
	tchan_free(recording->retired);
	kfree(recording->filter);
}
