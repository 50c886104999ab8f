// SPDX-License-Identifier: GPL-2.0
#include "base/scratch.h"
#include "memory/run.h"
#include "ring/ring.h"
#include "stand_in.h"
#include "store.h"
#include "watch.h"

static bool needs_refuge(const struct tchan_core *core, enum tchan_level level)
{
	return level <= TCHAN_WARN && core->has_errors;
}

static enum tchan_urgency urgency_of(enum tchan_level level, bool fires)
{
	if (fires || level == TCHAN_ERR)
		return TCHAN_URGENCY_ERROR;
	return level == TCHAN_WARN ? TCHAN_URGENCY_WARNING : TCHAN_URGENCY_NONE;
}

/* For a call that is an error or a warning, that may fire a trigger, or whose site is not ready. */
static noinline void store_with_care(struct tchan_core *core, const struct tchan_call *call,
				     u32 stack)
{
	struct tchan_late_record record = {
		.stack = stack,
		.payload = call->payload,
		.size = call->size,
	};
	const unsigned long triggers = tchan_watch(core, call, NULL);
	const enum tchan_level level = tchan_call_level(call);
	struct tchan_receipt receipt = { .urgency = urgency_of(level, triggers) };
	struct tchan_percpu *pcpu = raw_cpu_ptr(core->percpu);
	/* Pairs with tchan_site_intern(). */
	const bool ready = smp_load_acquire(&call->site->ready);
	void *scratch = ready ? NULL : tchan_scratch_get();

	if (ready)
		record.stem = READ_ONCE(call->site->stem);
	else if (scratch)
		tchan_stand_in_make(call, scratch, &record);
	if (ready || scratch)
		tchan_ring_write(pcpu, record.stem, record.payload, record.size, record.stack,
				 &receipt);
	else
		tchan_ring_refuse(pcpu);
	if (needs_refuge(core, level)) {
		tchan_origin_here(&record.origin, receipt.ns);
		tchan_refuge_admit(&core->refuge, level, &record, &receipt);
	}
	if (scratch)
		tchan_scratch_put();
	if (triggers)
		tchan_watch_fire(triggers, core, call, &receipt);
}

void tchan_call_store(const struct tchan_channel *chan, struct tchan_core *core,
		      const struct tchan_call *call)
{
	const u64 stack_mask = tchan_own_setting(core, TCHAN_SETTING_STACK_MASK);
	struct tchan_percpu *pcpu = raw_cpu_ptr(core->percpu);
	const struct tchan_site *site = call->site;
	u32 stack = TCHAN_STACK_NONE;

	if (tchan_run_frozen() && !(chan->flags & TCHAN_IGNORE_FREEZE)) {
		tchan_run_count_refusal();
		tchan_ring_refuse(pcpu);
		return;
	}
	/* Here, since no reclaim can come between the stack and its record with preemption off. */
	if (site->flags & __TCHAN_SITE_UNWIND ||
	    (stack_mask && !(site->flags & TCHAN_SITE_STACK) && stack_mask & tchan_call_mask(call)))
		stack = tchan_stack_save(chan, 0);
	/* A site that is not ready has every trait. Pairs with tchan_site_intern(). */
	if (unlikely(smp_load_acquire(&site->traits) &
		     (TCHAN_GRAVE_TRAITS | tchan_triggers_of(core))))
		store_with_care(core, call, stack);
	else
		tchan_ring_write(pcpu, READ_ONCE(site->stem), call->payload, call->size, stack,
				 NULL);
}

void tchan_late_store(struct tchan_core *core, struct tchan_site *watched_site,
		      enum tchan_level level, const struct tchan_late_record *record)
{
	const struct tchan_call call = { watched_site, false, record->payload, record->size };
	const unsigned long triggers = watched_site ? tchan_watch(core, &call, &record->origin) : 0;
	struct tchan_receipt receipt = { .urgency = urgency_of(level, triggers) };

	tchan_ring_write_late(raw_cpu_ptr(core->percpu), record, &receipt);
	if (needs_refuge(core, level))
		tchan_refuge_admit(&core->refuge, level, record, &receipt);
	if (triggers)
		tchan_watch_fire(triggers, core, &call, &receipt);
}
