// SPDX-License-Identifier: GPL-2.0
/*
 * Only code that the kernel has generated for a tracepoint can turn its arguments into an entry.
 * A perf counter would get that entry for us. But a BPF program could hide every event from it,
 * it would pin the event's module, and it would stay dead after its CPU had been offline.
 *
 * So our probe is attached to the tracepoint itself, and calls the function that was generated for
 * perf. It passes an event of its own, which has no program and which nobody listens to. The entry
 * is then left in perf's buffer for this CPU and context, and we take it from there.
 *
 * Others use that buffer too. The first word of it says who was last:
 *
 *	type 0		our call has just filled it in
 *	CLEAN		we have zeroed it, so what an entry leaves unset shows no earlier data
 *	anything else	someone else has used it
 *
 * An interrupt has a buffer of its own, except at its very start and end. If it uses ours then,
 * after our entry has been filled in, the first word tells and we have that done again. We cannot
 * tell if perf does so in the few instructions just before. Only the unset bytes are then wrong.
 */
#include <linux/perf_event.h>
#include <linux/vmalloc.h>

#include "base/arch/arguments.h"
#include "base/scratch.h"
#include "write/copy.h"
#include "catalog.h"
#include "generic.h"
#include "pointers.h"
#include "source.h"

#define CLEAN		U64_MAX
#define MAX_ATTEMPTS	4
#define HARDIRQ_LEVEL	2

/*
 * BPF holds every tracepoint to twelve arguments, none of which is wider than a word. We cannot
 * tell how many one has, and pass on that many.
 */
#define NR_ARGS		12
#define IN_REGISTERS	TCHAN_ARCH_MORE_REGISTERS(ulong)
#define REGISTERS	TCHAN_ARCH_MORE_REGISTERS()
#define NR_ON_STACK	(NR_ARGS - TCHAN_ARCH_NR_MORE_REGISTERS)

typedef void (*fill_fn)(struct trace_event_call *call, ulong a, ulong b, ulong c, ulong d, ulong e,
			ulong f, ulong g, ulong h, ulong i, ulong j, ulong k, ulong l);

/**
 * struct level - one context of one CPU
 * @entry: perf's buffer, or NULL until it is first needed
 * @idle: the same, but NULL while our probe runs. So a tracepoint that it causes cannot recurse.
 */
struct level {
	u64 *entry;
	u64 *idle;
};

static DEFINE_PER_CPU(struct level, levels[PERF_NR_CONTEXTS]);

/*
 * perf keeps its buffers only while it has a counter on some tracepoint, and fills in an entry
 * only if the event's list has a counter. This one serves both ends, and never counts anything.
 */
static struct perf_event *anchor;
static DEFINE_PER_CPU(struct hlist_head, listeners);
static struct trace_event_call own_event = { .perf_events = &listeners };

/* In the place of the header, perf's call of a BPF program leaves an address. */
static __always_inline bool is_ours(u64 header)
{
	const union {
		struct trace_entry entry;
		u64 word;
	} zero_in_ours = { { .type = U16_MAX, .pid = INT_MIN } };

	return !(header & zero_in_ours.word);
}

static noinline void wipe(u64 *entry, u64 header)
{
	memset(entry + 1, 0, TCHAN_ENTRY_MAX);
	cmpxchg_local(entry, header, CLEAN);
}

/* Fails if this context has interrupted another user of its buffer. */
static noinline bool find_buffer(struct level *level)
{
	HLIST_HEAD(nobody);
	struct pt_regs *regs;
	int context;

	level->entry = perf_trace_buf_alloc(TCHAN_ENTRY_HEADER, &regs, &context);
	if (!level->entry)
		return false;
	/* This is the only way that a module has to give the buffer back. */
	perf_tp_event(0, 0, level->entry, TCHAN_ENTRY_HEADER, regs, &nobody, context, NULL);
	wipe(level->entry, READ_ONCE(*level->entry));
	WRITE_ONCE(level->idle, level->entry);
	return true;
}

/*
 * Moves the entry that has just been filled in to @payload, and returns its size. Returns -1 if
 * it has to be filled in again.
 */
static __always_inline long take_entry(u64 *entry, bool was_clean,
				       const struct tchan_event_layout *layout, u64 *payload)
{
	const u64 header = READ_ONCE(*entry);
	size_t size = layout->size;

	if (unlikely(!is_ours(header)))
		return -1;
	if (unlikely(!was_clean)) {
		wipe(entry, header);
		return -1;
	}
	barrier();
	if (layout->has_locator)
		size = clamp_t(size_t, tchan_located_end(entry + 1, layout->last_locator), size,
			       TCHAN_ENTRY_MAX);
	tchan_move_words(payload, entry + 1, size, true);
	if (unlikely(cmpxchg_local(entry, header, CLEAN) != header))
		return -1;
	return ALIGN(size, sizeof(u32));
}

static __always_inline long attempt(u64 *entry, const struct tchan_event_source *source,
				    u64 *payload, const ulong *args)
{
	const bool was_clean = READ_ONCE(*entry) == CLEAN;

	((fill_fn)source->fill)(&own_event, args[0], args[1], args[2], args[3], args[4], args[5],
				args[6], args[7], args[8], args[9], args[10], args[11]);
	return take_entry(entry, was_clean, &source->layout, payload);
}

static __always_inline void store(const struct tchan_event_source *source, u64 *payload,
				  size_t size, unsigned long caller)
{
	tchan_source_store(source, payload,
			   tchan_pointers_replace(&source->layout, payload, size, caller));
}

/* @pose is added to the preempt count while the entry is filled in. False if nothing is stored. */
static noinline bool generic_probe_again(const struct tchan_event_source *source,
					 struct level *level, int pose, u64 *payload,
					 unsigned long caller, const ulong *args)
{
	unsigned int attempts = MAX_ATTEMPTS;
	long size = -1;
	u64 *entry;

	__preempt_count_add(pose);
	barrier();
	entry = level->entry || find_buffer(level) ? READ_ONCE(level->idle) : NULL;
	if (entry)
		WRITE_ONCE(level->idle, NULL);
	while (entry && size < 0 && attempts--)
		size = attempt(entry, source, payload, args);
	barrier();
	__preempt_count_sub(pose);
	if (size >= 0)
		store(source, payload, size, caller);
	barrier();
	if (entry)
		WRITE_ONCE(level->idle, entry);
	return size >= 0;
}

/* Whether the place of the last argument is in the same page as the stack below @stacked. */
static __always_inline bool ends_in_same_page(const ulong *stacked)
{
	return offset_in_page(stacked + NR_ON_STACK - 1) >= NR_ON_STACK * sizeof(*stacked);
}

/*
 * An interrupt's first function is so near the top of its stack, that the place of arguments which
 * it does not pass is in the guard page. A fault there would be slow, and fire a tracepoint.
 */
static void read_stacked(ulong *args, const ulong *stacked)
{
	const ulong *last = stacked + NR_ON_STACK - 1;
	size_t size = NR_ON_STACK * sizeof(*args);

	if (!ends_in_same_page(stacked) && is_vmalloc_addr(last) && !vmalloc_to_page(last))
		size -= offset_in_page(last) + sizeof(*last);
	copy_from_kernel_nofault(args, stacked, size);
}

/*
 * The start and the end of an interrupt count as the context that it has stopped, whose buffer
 * may be in use. That of interrupts is free then, and no other interrupt can come and want it.
 */
static noinline void record_slowly(const struct tchan_event_source *source, IN_REGISTERS,
				   const ulong *stacked, unsigned long caller)
{
	const unsigned int context = interrupt_context_level();
	struct level *all = raw_cpu_ptr(&levels[0]);
	ulong args[NR_ARGS] = { REGISTERS };
	u64 *payload = tchan_scratch_get();

	if (!payload) {
		tchan_source_refuse(source);
		return;
	}
	read_stacked(args + NR_ARGS - NR_ON_STACK, stacked);
	if (!generic_probe_again(source, &all[context], 0, payload, caller, args) &&
	    !(context < HARDIRQ_LEVEL && irqs_disabled() &&
	      generic_probe_again(source, &all[HARDIRQ_LEVEL], HARDIRQ_OFFSET, payload, caller,
				  args)))
		tchan_source_refuse(source);
	tchan_scratch_put();
}

/* pointers.c knows the two callers of the kernel's function by the start of their names. */
static void generic_probe(void *data, IN_REGISTERS)
{
	const ulong *stacked = tchan_arch_stack_arguments();
	const struct tchan_event_source *source = data;
	ulong args[NR_ARGS] = { REGISTERS };
	u64 *entry, *payload = NULL;
	struct level *level;
	long size = -1;
	unsigned int i;

	/* Or the compiler would take it that the stack can be read before the check below. */
	OPTIMIZER_HIDE_VAR(stacked);
	preempt_disable_notrace();
	level = raw_cpu_ptr(&levels[likely(!irq_count()) ? 0 : interrupt_context_level()]);
	entry = READ_ONCE(level->idle);
	if (likely(entry && ends_in_same_page(stacked)))
		payload = tchan_scratch_get();
	if (likely(payload)) {
		WRITE_ONCE(level->idle, NULL);
		barrier();
#pragma GCC unroll 8
		for (i = 0; i < NR_ON_STACK; i++)
			args[NR_ARGS - NR_ON_STACK + i] = IS_ENABLED(CONFIG_KASAN) ?
				READ_ONCE_NOCHECK(stacked[i]) : stacked[i];
		size = attempt(entry, source, payload, args);
		if (likely(size >= 0))
			store(source, payload, size, _RET_IP_);
		barrier();
		WRITE_ONCE(level->idle, entry);
		tchan_scratch_put();
	}
	if (unlikely(size < 0))
		record_slowly(source, REGISTERS, tchan_arch_stack_arguments(), _RET_IP_);
	preempt_enable_notrace();
}

const char *tchan_generic_obstacle(const struct trace_event_call *call)
{
	if (!TCHAN_ARCH_KNOWS_ARGUMENTS)
		return "only x86-64 and arm64 can record it";
	if (IS_ENABLED(CONFIG_CFI_CLANG) || IS_ENABLED(CONFIG_CFI))
		return "this kernel checks the types of indirect calls";
	return call->class->perf_probe ? NULL : "it has no probe for perf";
}

/* This one fires only while the kernel boots. */
static int find_idle_event(struct trace_event_call *call, void *unused)
{
	return strcmp(trace_event_name(call), "initcall_level") ? 0 : call->event.type;
}

void *tchan_generic_start(void)
{
	/* The counter is off, and would ignore the kernel's events even if it were on. */
	struct perf_event_attr attr = {
		.type = PERF_TYPE_TRACEPOINT,
		.size = sizeof(attr),
		.disabled = true,
		.exclude_kernel = true,
	};
	struct perf_event *counter;
	unsigned int cpu, context;
	int id;

	if (anchor)
		return generic_probe;
	id = tchan_address_hash_start() ?: tchan_symbols_start() ?:
	     tchan_walk_events(find_idle_event, NULL);
	if (id <= 0)
		return ERR_PTR(id ?: -ENOENT);
	attr.config = id;
	/* The counter outlives its CPU, and that is all that we need of it. */
	counter = perf_event_create_kernel_counter(&attr, raw_smp_processor_id(), NULL, NULL, NULL);
	if (IS_ERR(counter))
		return counter;

	anchor = counter;
	for_each_possible_cpu(cpu) {
		for (context = 0; context < PERF_NR_CONTEXTS; context++)
			*per_cpu_ptr(&levels[context], cpu) = (struct level){};
		per_cpu(listeners, cpu).first = &anchor->hlist_entry;
	}
	return generic_probe;
}

void tchan_generic_stop(void)
{
	if (anchor)
		perf_event_release_kernel(anchor);
	anchor = NULL;
	tchan_symbols_stop();
	tchan_address_hash_stop();
}
