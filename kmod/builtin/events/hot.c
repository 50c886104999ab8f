// SPDX-License-Identifier: GPL-2.0
/*
 * The probes are generated from the kernel's own definitions of the tracepoints, with the macros
 * from which it makes ftrace's probes. So their entries are the same as ftrace's on every kernel.
 * They fill in the entry where the writer wants it, and mostly know its size at compile time.
 */
#include <linux/blk-mq.h>
#include <linux/blktrace_api.h>
#include <linux/interrupt.h>

#include "base/scratch.h"
#include "ring/append.h"
#include "write/record.h"
#include "hot.h"
#include "hot_headers.h"
#include "source.h"

/* The classes of tracepoints that get a probe. No member of these holds a kernel address. */
#define HOT_block_rq			1
#define HOT_block_rq_completion		1
#define HOT_irq_handler_entry		1
#define HOT_irq_handler_exit		1
#define HOT_softirq			1
#define HOT_sched_migrate_task		1
#define HOT_sched_switch		1
#define HOT_sched_wakeup_template	1
#define HOT_sys_enter			1
#define HOT_sys_exit			1

/* Expands to its further arguments only for one of those classes. */
#define IF_HOT(class, ...)	__PASTE(IF_HOT_, __is_defined(HOT_##class))(__VA_ARGS__)
#define IF_HOT_0(...)
#define IF_HOT_1(...)		__VA_ARGS__

/* An entry of a constant size up to this many words is built on the stack. */
#define STACK_WORDS	12

/* The kernel's header has this only where it creates the tracepoints. */
static __always_inline long __trace_sched_switch_state(bool preempted, unsigned int state,
						       const struct task_struct *task)
{
	return preempted ? TASK_REPORT_MAX : BIT(__task_state_index(state, task->exit_state)) >> 1;
}

static __always_inline bool is_on_stack(size_t size)
{
	return __builtin_constant_p(size) && size <= STACK_WORDS * sizeof(u64);
}

/*
 * Returns room for an entry that has @size bytes, of which the members take @fixed. Then
 * preemption is off until finish(). Returns NULL if the record has been counted as lost.
 */
static __always_inline void *begin(const struct tchan_event_source *source, u64 *stack,
				   size_t fixed, size_t size)
{
	u64 *entry = stack;
	size_t word;

	preempt_disable_notrace();
	if (!is_on_stack(size)) {
		entry = size <= TCHAN_ENTRY_HEADER + TCHAN_ENTRY_MAX ? tchan_scratch_get() : NULL;
		if (unlikely(!entry)) {
			tchan_record_refuse(source->chan);
			preempt_enable_notrace();
			return NULL;
		}
	}
	for (word = 1; word < DIV_ROUND_UP(fixed, sizeof(u64)); word++)
		entry[word] = 0;
	entry[(size - 1) / sizeof(u64)] = 0;
	return entry;
}

/* Returns false if it has done nothing. This is tchan_ring_append(), inline for long heads too. */
static __always_inline bool append(const struct tchan_event_source *source, const u64 *payload,
				   size_t size)
{
	const struct tchan_body body = { .words = payload, .size = size };
	const struct tchan_channel *chan = source->chan;
	const struct tchan_site *site = source->site;
	enum tchan_outcome outcome;
	struct tchan_slot *slot;

	if (unlikely(!READ_ONCE(source->is_plain)) || !tchan_record_is_direct(chan, site, payload, 0))
		return false;
	if (!__builtin_constant_p(size) || size <= TCHAN_HEAD_MAX_SIZE)
		return tchan_ring_append(READ_ONCE(chan->percpu), site, payload, size);
	outcome = tchan_ring_try(READ_ONCE(chan->percpu), site, &body, TCHAN_HEAD_LONG, true, &slot);
	if (unlikely(outcome == TCHAN_UNNAMED || outcome == TCHAN_UNTIMED))
		tchan_slot_finish_words(slot, READ_ONCE(site->stem), payload, size);
	return outcome != TCHAN_NOT_BEGUN;
}

static __always_inline void finish(const struct tchan_event_source *source, void *entry, size_t size)
{
	const size_t padded = ALIGN(size - TCHAN_ENTRY_HEADER, sizeof(u32));

	if (!append(source, entry + TCHAN_ENTRY_HEADER, padded))
		tchan_source_store(source, entry + TCHAN_ENTRY_HEADER, padded);
	if (!is_on_stack(size))
		tchan_scratch_put();
	preempt_enable_notrace();
}

#define TRACE_HEADER_MULTI_READ

#undef DECLARE_TRACE
#undef DECLARE_TRACE_CONDITION
#undef DECLARE_EVENT_CLASS
#undef DEFINE_EVENT
#undef TRACE_EVENT
#undef TRACE_EVENT_FN
#undef TRACE_EVENT_SYSCALL
#define DECLARE_TRACE(...)
#define DECLARE_TRACE_CONDITION(...)
#define DEFINE_EVENT(...)
#define TRACE_EVENT(name, proto, args, members, assign, ...)				\
	DECLARE_EVENT_CLASS(name, PARAMS(proto), PARAMS(args), PARAMS(members),		\
			    PARAMS(assign), )						\
	DEFINE_EVENT(name, name, , )
#define TRACE_EVENT_FN		TRACE_EVENT
#define TRACE_EVENT_SYSCALL	TRACE_EVENT

/* The entries. */
#include <trace/stages/stage1_struct_define.h>
#define DECLARE_EVENT_CLASS(class, proto, args, members, ...) IF_HOT(class,		\
	struct trace_event_raw_##class {						\
		struct trace_entry ent;							\
		members									\
		char __data[];								\
	};)
#include "hot_headers.h"

/* Where their strings go. */
#include <trace/stages/stage2_data_offsets.h>
#undef DECLARE_EVENT_CLASS
#define DECLARE_EVENT_CLASS(class, proto, args, members, ...) IF_HOT(class,		\
	struct trace_event_data_offsets_##class {					\
		members									\
	};)
#include "hot_headers.h"

/* Their sizes. */
#include <trace/stages/stage5_get_offsets.h>
#undef DECLARE_EVENT_CLASS
#define DECLARE_EVENT_CLASS(class, proto, args, members, ...) IF_HOT(class,		\
	static __always_inline size_t							\
	size_of_##class(struct trace_event_data_offsets_##class *__data_offsets, proto)	\
	{										\
		struct trace_event_raw_##class *entry __maybe_unused;			\
		int __data_size = 0, __item_length __maybe_unused;			\
											\
		members									\
		return offsetof(typeof(*entry), __data) + __data_size;			\
	})
#include "hot_headers.h"

/* The probes. */
#include <trace/stages/stage3_trace_output.h>
#include <trace/stages/stage6_event_callback.h>
#undef DECLARE_EVENT_CLASS
#define DECLARE_EVENT_CLASS(class, proto, args, members, assign, ...) IF_HOT(class,	\
	static void probe_##class(void *__source, proto)				\
	{										\
		struct trace_event_data_offsets_##class __data_offsets			\
			__tchan_uninitialized;						\
		u64 __stack[STACK_WORDS + 1] __tchan_uninitialized;			\
		struct trace_event_raw_##class *entry;					\
		size_t __size;								\
											\
		if (!tchan_source_is_on(__source))					\
			return;								\
		__size = size_of_##class(&__data_offsets, args);			\
		entry = begin(__source, __stack, sizeof(*entry), __size);		\
		if (!entry)								\
			return;								\
		members									\
		{ assign; }								\
		finish(__source, entry, __size);					\
	})
#include "hot_headers.h"

/* The tracepoints that each of them serves. */
#undef DECLARE_EVENT_CLASS
#undef DEFINE_EVENT
#define DECLARE_EVENT_CLASS(...)
#define DEFINE_EVENT(class, event, ...) IF_HOT(class,					\
	if (!strcmp(name, #event))							\
		return probe_##class;)

void *tchan_hot_probe(struct trace_event_call *call)
{
	const char *name = trace_event_name(call);

	/* A module could have a tracepoint of the same name, with other arguments. */
	if (!(call->flags & TRACE_EVENT_FL_TRACEPOINT) || call->module)
		return NULL;
#include "hot_headers.h"
	return NULL;
}
