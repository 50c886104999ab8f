// SPDX-License-Identifier: GPL-2.0
#include "base/scratch.h"
#include "channel/site_table.h"
#include "history/firing.h"
#include "history/incident.h"
#include "lib/match/phrase.h"
#include "memory/run.h"
#include "ring/ring_hold.h"
#include "settings/trigger_list.h"
#include "watch.h"

#define CUT_MARK	"..."

enum verdict {
	NEVER,		/* no record of this site can match */
	NOT_NOW,
	MATCHES,
};

/* This lies in a scratch buffer. A call is unpacked and rendered only if a trigger needs that. */
struct look {
	const struct tchan_call *call;
	const struct tchan_origin *origin;
	bool is_unpacked;
	struct tchan_text message;	/* in another scratch buffer, once it has data */
	struct tchan_unpacked unpacked;
	struct tchan_trigger_note note;
};

static_assert(sizeof(struct look) <= TCHAN_SCRATCH_SIZE);

static struct look *begin_look(const struct tchan_call *call, const struct tchan_origin *origin)
{
	struct look *look = tchan_scratch_get();

	if (look) {
		look->call = call;
		look->origin = origin;
		look->is_unpacked = false;
		look->message.data = NULL;
	}
	return look;
}

static void end_look(const struct look *look)
{
	if (look->message.data)
		tchan_scratch_put();
	tchan_scratch_put();
}

static const struct tchan_event *event_of(struct look *look)
{
	struct tchan_event *event = &look->unpacked.event;
	struct tchan_origin here;

	if (look->is_unpacked)
		return event;
	look->is_unpacked = true;
	tchan_call_unpack(look->call, &look->unpacked);
	tchan_origin_here(&here, 0);
	memcpy(event->comm, (look->origin ?: &here)->comm, TCHAN_COMM_SIZE);
	event->comm[TCHAN_COMM_SIZE] = '\0';
	return event;
}

/* Without a buffer, the message is empty and cut. */
static const struct tchan_text *message_of(struct look *look)
{
	struct tchan_text *message = &look->message;

	if (!message->data) {
		*message = (struct tchan_text){ .data = tchan_scratch_get(), .cut = true };
		if (!message->data)
			return message;
		message->size = TCHAN_SCRATCH_SIZE;
		message->cut = false;
		tchan_event_message(event_of(look), message);
	}
	return message;
}

static enum verdict judge_level(const struct tchan_trigger *trigger, const struct tchan_call *call)
{
	const enum tchan_level level = trigger->spec.level;

	if (!level || tchan_call_level(call) <= level)
		return MATCHES;
	return tchan_site_level_traits(call->site) & (2 * TCHAN_LEVEL_BIT(level) - 1) ? NOT_NOW :
											 NEVER;
}

static enum verdict judge_groups(const struct tchan_trigger *trigger, u64 groups,
				 const struct tchan_call *call)
{
	if (!groups || tchan_call_mask(call) & groups)
		return MATCHES;
	return tchan_site_has_fixed_groups(call->site) &&
	       !(call->site->mask & READ_ONCE(trigger->any_groups)) ? NEVER : NOT_NOW;
}

static enum verdict judge_condition(const struct tchan_condition *condition, struct look *look)
{
	struct tchan_finding finding = {};

	if (event_of(look)->site)
		finding = tchan_condition_test(condition, event_of(look));
	return finding.holds ? MATCHES : finding.settled ? NEVER : NOT_NOW;
}

static enum verdict judge_phrase(const char *text, struct look *look, bool is_suspect)
{
	const struct tchan_word phrase = { text, text + strlen(text) };
	const struct tchan_text *message = message_of(look);

	if (tchan_phrase_is_in(phrase, message))
		return MATCHES;
	return is_suspect || !event_of(look)->site ||
	       tchan_phrase_may_come(phrase, event_of(look), message) ? NOT_NOW : NEVER;
}

/*
 * The cheap tests come first. A site that is a suspect is known not to get NEVER, so for it the
 * first test that fails is the last.
 */
static enum verdict judge(const struct tchan_trigger *trigger, u64 groups, struct look *look,
			  bool is_suspect)
{
	const enum verdict enough = is_suspect ? NOT_NOW : NEVER;
	enum verdict verdict = min(judge_level(trigger, look->call),
				   judge_groups(trigger, groups, look->call));
	unsigned int i;

	for (i = 0; i < trigger->spec.nr_conditions && verdict > enough; i++)
		verdict = min(verdict, judge_condition(&trigger->conditions[i], look));
	if (trigger->spec.match && verdict > enough)
		verdict = min(verdict, judge_phrase(trigger->spec.match, look, is_suspect));
	return verdict;
}

static bool matches(const struct tchan_trigger *trigger, const struct tchan_core *core,
		    struct look *look)
{
	const unsigned int bit = TCHAN_FIRST_TRIGGER_BIT + trigger->slot;
	struct tchan_site *site = look->call->site;
	const bool is_suspect = test_bit(bit, &site->suspects);
	const enum verdict verdict = judge(trigger, READ_ONCE(core->trigger_groups[trigger->slot]),
					   look, is_suspect);

	if (verdict == NEVER)
		clear_bit(bit, &site->traits);
	else if (!is_suspect)
		set_bit(bit, &site->suspects);
	return verdict == MATCHES;
}

/* One that has no allowance left is about to rest. */
static bool is_idle(const struct tchan_trigger *trigger)
{
	const u64 aftermath_ns = atomic64_read(&trigger->aftermath_ns);

	return !atomic_read(&trigger->allowance) ||
	       (aftermath_ns && ktime_get_mono_fast_ns() <= aftermath_ns);
}

/* Returns the trigger of the lowest of @traits, or NULL if that has just been deleted. */
static struct tchan_trigger *first_of(unsigned long traits)
{
	/* Lockdep's check of this would fire tracepoints of its own. */
	return rcu_dereference_raw(tchan_trigger_slots[__ffs(traits) - TCHAN_FIRST_TRIGGER_BIT]);
}

unsigned long tchan_watch_closely(const struct tchan_core *core, const struct tchan_call *call,
				  const struct tchan_origin *origin, unsigned long traits)
{
	struct look *look = tchan_run_is_panicking() ? NULL : begin_look(call, origin);
	unsigned long matching = 0;

	if (!look)
		return 0;
	for (; traits; traits &= traits - 1) {
		const struct tchan_trigger *trigger = first_of(traits);

		if (trigger && !is_idle(trigger) && matches(trigger, core, look))
			matching |= BIT(__ffs(traits));
	}
	end_look(look);
	/* Under a flood, other CPUs would go round their rings while this one stores the record. */
	if (matching)
		tchan_rings_hold();
	return matching;
}

/* Fills a member of a note, which has been zeroed. */
static void put_text(char *to, size_t size, const char *text, size_t length, bool cut)
{
	length = length ? strnlen(text, length) : 0;
	if (length < size && !cut) {
		memcpy(to, text, length);
		return;
	}
	length = min(length, size - sizeof(CUT_MARK));
	memcpy(to, text, length);
	memcpy(to + length, CUT_MARK, sizeof(CUT_MARK));
}

static const struct tchan_trigger_note *make_note(const struct tchan_trigger *trigger,
						  const struct tchan_core *core, struct look *look,
						  u64 time_ns)
{
	const struct tchan_text *message = message_of(look);
	struct tchan_trigger_note *note = &look->note;

	memset(note, 0, sizeof(*note));
	note->time_ns = time_ns;
	note->id = trigger->id;
	note->cpu = raw_smp_processor_id();
	strscpy(note->channel, core->name, sizeof(note->channel));
	put_text(note->rule, sizeof(note->rule), trigger->rule, strlen(trigger->rule), false);
	put_text(note->message, sizeof(note->message), message->data ?: "", message->length,
		 message->cut);
	return note;
}

/* Of two CPUs that match at once, the later record is in the aftermath of the earlier. */
static bool begins_aftermath(struct tchan_trigger *trigger, u64 time_ns)
{
	s64 end_ns = atomic64_read(&trigger->aftermath_ns);

	return time_ns > end_ns && atomic64_try_cmpxchg(&trigger->aftermath_ns, &end_ns,
							time_ns + trigger->spec.after_ns);
}

/* Returns whether that counts as a firing. */
static bool act(struct tchan_trigger *trigger, const struct tchan_trigger_note *note)
{
	const struct tchan_trigger_spec *spec = &trigger->spec;

	if (spec->after_ns || spec->action == TCHAN_ACTION_KEEP) {
		if ((spec->after_ns && !begins_aftermath(trigger, note->time_ns)) ||
		    !tchan_trigger_take_allowance(trigger))
			return false;
		if (tchan_firing_begin(note, spec->action, spec->after_ns))
			return true;
		/* What cannot wait for its aftermath is better done at once than not at all. */
		if (spec->action == TCHAN_ACTION_KEEP) {
			atomic64_inc(&trigger->missed);
			return true;
		}
	}
	if (spec->action == TCHAN_ACTION_PANIC) {
		tchan_firing_panic(note);
		return true;
	}
	if (!tchan_run_freeze_for(note))
		return false;
	if (tchan_run_frozen() == TCHAN_FROZEN_TRIGGER)
		tchan_incident_report_freeze();
	return true;
}

void tchan_watch_fire(unsigned long traits, const struct tchan_core *core,
		      const struct tchan_call *call, const struct tchan_receipt *receipt)
{
	const u64 time_ns = receipt->stored ? receipt->ns : ktime_get_mono_fast_ns();
	struct look *look = begin_look(call, NULL);

	for (; look && traits; traits &= traits - 1) {
		struct tchan_trigger *trigger = first_of(traits);

		if (trigger && act(trigger, make_note(trigger, core, look, time_ns)))
			atomic64_inc(&trigger->fired);
	}
	if (look)
		end_look(look);
	tchan_rings_let_go();
}
