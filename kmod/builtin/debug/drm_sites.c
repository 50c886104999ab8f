// SPDX-License-Identifier: GPL-2.0
/*
 * A site takes a place in a hash table at its first call, without a lock. One that finds no place,
 * or whose text does not fit in one, is looked up anew at each call and recorded as text.
 */
#include <linux/device.h>
#include <linux/hash.h>
#include <linux/vmalloc.h>

#include "caller.h"
#include "drm_sites.h"
#include "form.h"
#include "wishes.h"

#define TABLE_BITS	11
#define MAX_PROBES	16
#define FORM_SIZE	384

#define DEVICE_LEAD	"%s %s: "

enum state {
	NEVER_USED,
	FREE,
	TAKEN,
	READY,
	LEAVING,
};

/**
 * struct drm_site - a site that has been called
 * @state: enum state. The rest is fixed while it is READY, except for @on.
 * @category: as in its call
 * @caller: as in its call
 * @format: as in its call. It is read only through @format_copy.
 * @has_device: its call has a device
 * @constant: @format cannot change
 * @on: it is chosen
 * @owner: who has it
 * @format_copy: the end of the form's text
 * @form: for its messages, which all fit it
 * @function: its name
 * @room: the form's
 */
struct drm_site {
	unsigned int state;
	unsigned int category;
	unsigned long caller;
	const char *format;
	bool has_device;
	bool constant;
	bool on;
	struct tchan_owner *owner;
	const char *format_copy;
	struct tchan_form form;
	char function[TCHAN_FUNCTION_SIZE];
	u64 room[FORM_SIZE / sizeof(u64)];
};

static struct drm_site *table;

static bool is_ready(const struct drm_site *site)
{
	/* Pairs with add_site(). */
	return smp_load_acquire(&site->state) == READY;
}

static struct drm_site *probe(const struct tchan_drm_call *call, unsigned int step)
{
	return &table[(hash_long(call->caller, TABLE_BITS) + step) % BIT(TABLE_BITS)];
}

static struct drm_site *find_site(const struct tchan_drm_call *call)
{
	unsigned int step;

	for (step = 0; step < MAX_PROBES; step++) {
		struct drm_site *site = probe(call, step);

		if (is_ready(site) && site->caller == call->caller &&
		    site->format == call->body.fmt && site->category == call->category &&
		    site->has_device == !!call->dev &&
		    (site->constant || !strcmp(site->format_copy, call->body.fmt)))
			return site;
		if (READ_ONCE(site->state) == NEVER_USED)
			break;
	}
	return NULL;
}

static struct drm_site *take_place(const struct tchan_drm_call *call)
{
	unsigned int step;

	for (step = 0; step < MAX_PROBES; step++) {
		struct drm_site *site = probe(call, step);
		const unsigned int state = READ_ONCE(site->state);

		if (state <= FREE && cmpxchg(&site->state, state, TAKEN) == state)
			return site;
	}
	return NULL;
}

/* After a tail call, the return address is that of the function's caller, in any module. */
static struct tchan_owner *owner_of(const struct tchan_drm_call *call)
{
	struct tchan_owner *owner = tchan_owner_of(call->body.fmt);

	return owner->module ? owner : tchan_owner_of((void *)call->caller);
}

static void name_function(char *name, const struct tchan_drm_call *call,
			  const struct tchan_owner *owner)
{
	*name = '\0';
	if (tchan_owner_of((void *)call->caller) == owner)
		tchan_name_function(name, call->caller - 1);
}

static struct tchan_candidate candidate_of(const struct tchan_owner *owner, const char *function,
					   const char *format)
{
	return (struct tchan_candidate){
		.module = owner->outlet->module,
		.function = *function ? function : NULL,
		.format = format,
	};
}

static bool is_wanted(const struct tchan_owner *owner, const char *function, const char *format)
{
	const struct tchan_candidate candidate = candidate_of(owner, function, format);

	return tchan_wishes_want(&candidate);
}

/* A category of a later kernel counts as the core's. */
static struct tchan_debug_origin origin_of(const struct tchan_drm_call *call,
					   const struct tchan_owner *owner, const char *function)
{
	const unsigned int category = call->category < TCHAN_NR_DRM_GROUPS ? call->category : 0;

	return (struct tchan_debug_origin){
		.module = owner->outlet->module,
		.function = *function ? function : NULL,
		.group = TCHAN_GROUP_DRM + category,
		.holder = owner->holder,
	};
}

static bool make_form(struct drm_site *site, const struct tchan_drm_call *call)
{
	const struct tchan_debug_origin origin = origin_of(call, site->owner, site->function);
	struct tchan_message message __tchan_uninitialized;
	char lead[sizeof(DEVICE_LEAD) + 2 * TCHAN_FUNCTION_SIZE];

	message.lead = lead;
	message.lead_length = snprintf(lead, sizeof(lead), "%s[drm:%ps] ",
				       call->dev ? DEVICE_LEAD : "", (void *)call->caller);
	message.nr_strings = call->dev ? 2 : 0;
	message.body = &call->body;
	site->form = (struct tchan_form){ .site = (void *)site->room, .size = sizeof(site->room) };
	if (message.lead_length >= sizeof(lead) || !tchan_form_make(&site->form, &origin, &message))
		return false;
	site->format_copy = site->form.site->text + message.lead_length;
	return true;
}

static noinline struct drm_site *add_site(const struct tchan_drm_call *call)
{
	struct tchan_owner *owner = owner_of(call);
	const bool constant = tchan_owner_has_constant(owner, call->body.fmt);
	struct drm_site *site;

	/* Formats that a module builds at run time would fill the table. */
	if (owner->module && !constant)
		return NULL;
	site = take_place(call);
	if (!site)
		return NULL;
	site->owner = owner;
	name_function(site->function, call, owner);
	if (!make_form(site, call)) {
		/* Our writes before the next taker's. Pairs with the cmpxchg in take_place(). */
		smp_store_release(&site->state, FREE);
		return NULL;
	}
	site->category = call->category;
	site->caller = call->caller;
	site->format = call->body.fmt;
	site->has_device = call->dev;
	site->constant = constant;
	site->on = is_wanted(owner, site->function, site->format_copy);
	/* The site before its use. Pairs with is_ready(). */
	smp_store_release(&site->state, READY);
	return site;
}

static noinline void record_text(const struct tchan_drm_call *call)
{
	const struct tchan_owner *owner = owner_of(call);
	const struct tchan_channel *chan;
	struct tchan_debug_origin origin;
	char function[TCHAN_FUNCTION_SIZE];

	name_function(function, call, owner);
	if (!is_wanted(owner, function, call->body.fmt))
		return;
	origin = origin_of(call, owner, function);
	chan = tchan_outlet_channel(owner->outlet);
	if (call->dev)
		tchan_text_write(&origin, chan, DEVICE_LEAD "[drm:%ps] %pV",
				 dev_driver_string(call->dev), dev_name(call->dev),
				 (void *)call->caller, &call->body);
	else
		tchan_text_write(&origin, chan, "[drm:%ps] %pV", (void *)call->caller, &call->body);
}

static noinline void record(const struct drm_site *site, const struct tchan_drm_call *call)
{
	const struct tchan_channel *chan = tchan_outlet_channel(site->owner->outlet);
	struct tchan_message message __tchan_uninitialized;

	if (!tchan_enabled(chan, site->form.site->mask, TCHAN_DEBUG))
		return;
	message.body = &call->body;
	message.nr_strings = 0;
	if (call->dev) {
		message.args[message.nr_strings++] = (uintptr_t)dev_driver_string(call->dev);
		message.args[message.nr_strings++] = (uintptr_t)dev_name(call->dev);
	}
	tchan_form_write(&site->form, chan, &message);
}

void tchan_drm_sites_record(const struct tchan_drm_call *call)
{
	const struct drm_site *site;

	preempt_disable_notrace();
	site = find_site(call) ?: add_site(call);
	if (unlikely(!site))
		record_text(call);
	else if (READ_ONCE(site->on))
		record(site, call);
	preempt_enable_notrace();
}

int tchan_drm_sites_walk(tchan_candidate_fn visit, void *data, unsigned long printed)
{
	const struct drm_site *site;

	for (site = table; table && site < table + BIT(TABLE_BITS); site++) {
		struct tchan_candidate candidate;
		int result;

		if (!is_ready(site))
			continue;
		candidate = candidate_of(site->owner, site->function, site->format_copy);
		candidate.on = site->on;
		candidate.printed = site->category < BITS_PER_LONG && printed & BIT(site->category);
		result = visit(&candidate, data);
		if (result)
			return result;
	}
	return 0;
}

void tchan_drm_sites_visit(tchan_site_fn visit, void *data)
{
	const struct drm_site *site;

	for (site = table; table && site < table + BIT(TABLE_BITS); site++)
		if (is_ready(site))
			visit(site->form.site, data);
}

int tchan_drm_sites_follow(void)
{
	struct drm_site *site;

	table = table ?: vzalloc(sizeof(*table) << TABLE_BITS);
	/* After this, a site that was judged by the old choices is ready. */
	if (!table || tchan_wishes_update())
		return -ENOMEM;
	for (site = table; site < table + BIT(TABLE_BITS); site++)
		if (is_ready(site))
			WRITE_ONCE(site->on, is_wanted(site->owner, site->function,
						       site->format_copy));
	return 0;
}

static void change_states(const struct tchan_owner *owner, enum state from, enum state to)
{
	struct drm_site *site;

	for (site = table; site < table + BIT(TABLE_BITS); site++)
		/* Pairs with add_site(). */
		if (smp_load_acquire(&site->state) == from && site->owner == owner)
			WRITE_ONCE(site->state, to);
}

void tchan_drm_sites_forget(const struct tchan_owner *owner)
{
	if (!table)
		return;
	/* A search for another site may be looking at them. */
	change_states(owner, READY, LEAVING);
	synchronize_rcu();
	change_states(owner, LEAVING, FREE);
}

void tchan_drm_sites_stop(void)
{
	vfree(table);
	table = NULL;
	tchan_wishes_drop();
}
