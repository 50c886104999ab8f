// SPDX-License-Identifier: GPL-2.0
/*
 * Stacks, each stored once. A frame is symbolised when it is first seen, so the
 * image needs no address, and outlives the code. Any context.
 */
#include <linux/hash.h>
#include <linux/stacktrace.h>
#include <linux/tracechan.h>

#include "base/arch/crash.h"
#include "base/arch/unwind.h"
#include "memory/tables.h"
#include "object.h"
#include "stack.h"
#include "stack_cache.h"

/* Room for the tracer's frames, and those of an exception, which are then dropped. */
#define MAX_OWN_FRAMES	16

#define SYMBOL_SIZE	192

/*
 * Spares most frames the symbol search. An entry is one word, so that it needs no
 * lock: the frame's offset in the table, and above it the low 46 bits of the
 * address, which no two pieces of code share.
 */
#define CACHE_BITS	13
#define CACHE_WAYS	4
#define OFFSET_BITS	18

static u64 frame_cache[BIT(CACHE_BITS) + CACHE_WAYS];

/* If the recorder could not start, drivers still call here. */
static bool started;

/**
 * struct request - how a stack is to be stored
 * @whole: with what an interrupt has stopped, and not only the interrupt's own frames
 * @interrupted: the first address is that of an instruction, and no return address
 * @reserve: as in struct tchan_entry
 * @holder: as in struct tchan_entry
 */
struct request {
	bool whole;
	bool interrupted;
	u32 reserve;
	u32 holder;
};

static const struct tchan_chunk *define_frame(unsigned long address, bool exact, u32 reserve)
{
	char symbol[SYMBOL_SIZE], *module, *end;
	u32 object;

	/* Of a function's first instruction, %pB would name the function before it. */
	snprintf(symbol, sizeof(symbol), exact ? "%pS" : "%pB", (void *)address);
	/* Without a symbol, that gives the address, which must not be stored. */
	if (str_has_prefix(symbol, "0x"))
		strscpy(symbol, "?", sizeof(symbol));

	module = strchr(symbol, '[');
	end = module ? strchr(module, ']') : NULL;
	if (end) {
		*end = '\0';
		object = tchan_object_intern(module + 1, reserve);
		*end = ']';
	} else {
		object = module || *symbol == '?' ? 0 : tchan_object_intern("vmlinux", reserve);
	}
	return tchan_dictionary_intern(&tchan_stacks, &(const struct tchan_entry){
		.type = TCHAN_CHUNK_FRAME,
		.parts = (const struct kvec[]){
			{ &object, sizeof(object) },
			{ symbol, strlen(symbol) + 1 },
		},
		.nr_parts = 2,
		.reserve = reserve,
	});
}

static const struct tchan_chunk *intern_frame(unsigned long address, u32 reserve)
{
	const u64 tag = address & (U64_MAX >> OFFSET_BITS);
	u64 *ways = &frame_cache[hash_64(address, CACHE_BITS)];
	unsigned int way, victim = address % CACHE_WAYS;
	const struct tchan_chunk *frame;

	for (way = 0; way < CACHE_WAYS; way++) {
		const u64 entry = READ_ONCE(ways[way]);

		if (entry >> OFFSET_BITS == tag && entry)
			return tchan_stacks.area +
			       (entry & (BIT(OFFSET_BITS) - 1)) * TCHAN_CHUNK_ALIGN;
		if (!entry)
			victim = way;
	}

	frame = define_frame(address, false, reserve);
	if (frame)
		/* The frame before its use, which depends on the address that is read here. */
		smp_store_release(&ways[victim], tag << OFFSET_BITS |
				  ((const void *)frame - tchan_stacks.area) / TCHAN_CHUNK_ALIGN);
	return frame;
}

/* With preemption off. */
static u32 intern_stack(const unsigned long *addresses, unsigned int count,
			const struct request *request)
{
	const struct tchan_chunk *chunk;
	u32 frames[TCHAN_MAX_FRAMES];
	unsigned int i;

	count = min_t(unsigned int, count, TCHAN_MAX_FRAMES);
	if (!count)
		return TCHAN_STACK_NONE;

	for (i = 0; i < count; i++) {
		chunk = !i && request->interrupted ?
			define_frame(addresses[i], true, request->reserve) :
			intern_frame(addresses[i], request->reserve);
		if (!chunk)
			return TCHAN_STACK_TABLE_FULL;
		frames[i] = chunk->id;
	}
	chunk = tchan_dictionary_intern(&tchan_stacks, &(const struct tchan_entry){
		.type = TCHAN_CHUNK_STACK,
		.parts = &(const struct kvec){ frames, count * sizeof(*frames) },
		.nr_parts = 1,
		.reserve = request->reserve,
		.holder = request->holder,
	});
	return chunk ? chunk->id : TCHAN_STACK_TABLE_FULL;
}

/* The index of @address, or 0 if it is not there. */
static unsigned int find_frame(const unsigned long *addresses, unsigned int count,
			       unsigned long address)
{
	unsigned int i;

	for (i = 0; i < count; i++)
		if (addresses[i] == address)
			return i;
	return 0;
}

/* Stores the stack from the frame @from on; or else from @caller on, without our own frames. */
static noinline u32 unwind(unsigned long from, unsigned long caller, const struct request *request)
{
	unsigned long addresses[MAX_OWN_FRAMES + TCHAN_MAX_FRAMES];
	unsigned int count = stack_trace_save(addresses, ARRAY_SIZE(addresses), 0);
	unsigned int first;

	/* Whatever an interrupt happened to stop would make each stack a new one. */
	if (!in_task() && !request->whole)
		count = filter_irq_stacks(addresses, count);
	first = find_frame(addresses, count, from ?: caller);
	while (first < count && addresses[first] != from &&
	       within_module(addresses[first], THIS_MODULE))
		first++;
	return intern_stack(addresses + first, count - first, request);
}

/* The recorder itself keeps an id only in a ring or an open wait. A reclaim searches both. */
noinline u32 __tchan_stack_save(const struct tchan_channel *chan, unsigned long from)
{
	const unsigned long *top = tchan_arch_return_place();
	u32 id;

	preempt_disable_notrace();
	id = tchan_stack_cache_find(top, from);
	if (!id && READ_ONCE(started)) {
		const bool own = within_module(_RET_IP_, THIS_MODULE);

		id = unwind(from, _RET_IP_, &(const struct request){
			.whole = __tchan_is_channel(chan) && chan->flags & TCHAN_IGNORE_FREEZE,
			.holder = own ? TCHAN_HOLDER_NONE : tchan_object_holder(_RET_IP_),
		});
		if (id >= TCHAN_ID_FIRST_STACK)
			tchan_stack_cache_add(top, from, id);
	}
	preempt_enable_notrace();
	return id;
}
EXPORT_SYMBOL_GPL(__tchan_stack_save);

static u32 save_callers(const struct pt_regs *regs, unsigned long from,
			const struct request *request)
{
	unsigned long addresses[MAX_OWN_FRAMES + TCHAN_MAX_FRAMES];
	const unsigned int count = tchan_arch_wild_callers(regs, addresses, ARRAY_SIZE(addresses));
	const unsigned int first = find_frame(addresses, count, from);

	if (!count)
		return unwind(from, 0, request);
	return intern_stack(addresses + first, count - first, request);
}

u32 tchan_stack_save_callers(const struct tchan_channel *chan, const struct pt_regs *regs,
			     unsigned long from)
{
	const struct request request = { .whole = chan->flags & TCHAN_IGNORE_FREEZE };

	return save_callers(regs, from, &request);
}

u32 tchan_stack_save_oops(struct pt_regs *regs)
{
	const struct request request = {
		.whole = true,
		.interrupted = true,
		.reserve = tchan_stack_reserves[TCHAN_RANK_OOPS],
	};
	unsigned long addresses[MAX_OWN_FRAMES + TCHAN_MAX_FRAMES];
	const unsigned int count = stack_trace_save(addresses, ARRAY_SIZE(addresses), 0);
	const unsigned int first = find_frame(addresses, count, instruction_pointer(regs));
	unsigned int callers;

	if (first)
		return intern_stack(addresses + first, count - first, &request);
	/* No code is there. A symbol would be that of data, or of code that has been freed. */
	callers = tchan_arch_wild_callers(regs, addresses + 1, TCHAN_MAX_FRAMES - 1);
	if (!callers)
		return unwind(0, 0, &request);
	addresses[0] = 0;
	return intern_stack(addresses, 1 + callers, &request);
}

u32 tchan_stack_save_last(const struct pt_regs *entry)
{
	const struct request request = {
		.whole = true,
		.reserve = tchan_stack_reserves[TCHAN_RANK_ENDING],
	};

	return entry ? save_callers(entry, 0, &request) : unwind(0, 0, &request);
}

u32 tchan_stack_store(const unsigned long *addresses, unsigned int count, bool interrupted,
		      enum tchan_stack_rank rank)
{
	return intern_stack(addresses, count, &(const struct request){
		.interrupted = interrupted,
		.reserve = tchan_stack_reserves[rank],
	});
}

void tchan_stack_empty_caches(void)
{
	unsigned int i;

	might_sleep();
	for (i = 0; i < ARRAY_SIZE(frame_cache); i++)
		WRITE_ONCE(frame_cache[i], 0);
	tchan_stack_cache_empty();
}

/* New code may come to an address that has been another module's. */
static int module_changed(struct notifier_block *block, unsigned long event, void *module)
{
	if (event == MODULE_STATE_COMING)
		tchan_stack_empty_caches();
	return NOTIFY_OK;
}

static struct notifier_block module_notifier = { .notifier_call = module_changed };

int tchan_stack_init(void)
{
	WRITE_ONCE(started, true);
	return register_module_notifier(&module_notifier);
}

void tchan_stack_exit(void)
{
	unregister_module_notifier(&module_notifier);
	WRITE_ONCE(started, false);
}
