// SPDX-License-Identifier: GPL-2.0
/*
 * The probes are generated from the kernel's own definitions of the tracepoints, so their entries
 * are the same as ftrace's on every kernel. They build the entry on the stack, with the writer
 * inline, and know its size at compile time unless it has a string.
 */
#include <linux/blk-mq.h>
#include <linux/blktrace_api.h>
#include <linux/hash.h>
#include <linux/interrupt.h>

#include "write/copy.h"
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

/* A longer string is cut. Each class has one at most, which is the name of a task or interrupt. */
#define STRING_ROOM	128

#define LETTERS_BITS	6

/* After the members come a string, the word that pads it, and the id of a stack. */
#define STACK_WORDS(entry)	((sizeof(*(entry)) + STRING_ROOM) / sizeof(u64) + 3)

/* The kernel's header has this only where it creates the tracepoints. */
static __always_inline long __trace_sched_switch_state(bool preempted, unsigned int state,
						       const struct task_struct *task)
{
	return preempted ? TASK_REPORT_MAX : BIT(__task_state_index(state, task->exit_state)) >> 1;
}

#ifdef CONFIG_BLOCK
/* Each word has a request's flags, inverted, and above them their letters. */
static DEFINE_PER_CPU(u64, known_letters[BIT(LETTERS_BITS)]);

struct letters {
	char text[16];
};

static noinline struct letters learn_letters(blk_opf_t flags, unsigned int index)
{
	struct letters letters = {};

	blk_fill_rwbs(letters.text, flags);
	if (!letters.text[sizeof(u32)])
		this_cpu_write(known_letters[index],
			       (u64)get_unaligned((u32 *)letters.text) << 32 | ~(__force u32)flags);
	return letters;
}

/* Requests come with few combinations of flags, whose letters take long to work out. */
static __always_inline void fill_letters(char *to, size_t size, blk_opf_t flags)
{
	const unsigned int index = hash_32((__force u32)flags, LETTERS_BITS);
	const u64 known = this_cpu_read(known_letters[index]);
	struct letters letters;

	BUILD_BUG_ON(size > sizeof(letters));
	if (likely((u32)known == ~(__force u32)flags)) {
		put_unaligned(known >> 32, (u32 *)to);
	} else {
		letters = learn_letters(flags, index);
		memcpy(to, letters.text, size);
	}
}

#define blk_fill_rwbs(array, flags)	fill_letters(array, sizeof(array), flags)
#endif

/* Zeroes the members of an entry, which take @size bytes, and the bytes that pad them. */
static __always_inline void *begin(u64 *entry, size_t size)
{
	size_t word;

	/* So that the compiler can drop the stores that the members repeat. */
#pragma GCC unroll 10
	for (word = 1; word < DIV_ROUND_UP(size, sizeof(u64)); word++)
		entry[word] = 0;
	return entry;
}

/* Takes @length zeroed bytes from the end of @entry, which has @size, and returns their locator. */
static __always_inline u32 add_bytes(void *entry, size_t *size, size_t length)
{
	const size_t offset = *size;

	BUILD_BUG_ON(length > STRING_ROOM);
	/* A block request's command is always an empty string, whose NUL need not be stored. */
	if (length == 1)
		return offset;
	memset(entry + offset, 0, length + sizeof(u32));
	*size += length;
	return length << 16 | offset;
}

/* The locator of a string that is cut reaches beyond the record, which tells the reader so. */
static __always_inline u32 add_string(void *entry, size_t *size, const char *string)
{
	const size_t offset = *size;
	const size_t length = tchan_copy_string(entry + offset, string ?: "(null)", STRING_ROOM);

	put_unaligned(0, (u64 *)(entry + offset + length));
	*size += length + (length < STRING_ROOM);
	return (length + (length < STRING_ROOM ? 1 : sizeof(u64))) << 16 | offset;
}

static __always_inline void finish(const struct tchan_event_source *source, u64 *entry, size_t size)
{
	preempt_disable_notrace();
	tchan_source_store(source, entry + 1, ALIGN(size - TCHAN_ENTRY_HEADER, sizeof(u32)));
	preempt_enable_notrace();
}

#define TRACE_HEADER_MULTI_READ

#undef DECLARE_TRACE
#undef DECLARE_TRACE_CONDITION
#undef DECLARE_EVENT_CLASS
#undef DEFINE_EVENT
#undef DEFINE_EVENT_NOP
#undef TRACE_EVENT
#undef TRACE_EVENT_FN
#undef TRACE_EVENT_NOP
#undef TRACE_EVENT_SYSCALL
#define DECLARE_TRACE(...)
#define DECLARE_TRACE_CONDITION(...)
#define DEFINE_EVENT(...)
#define DEFINE_EVENT_NOP(...)
#define TRACE_EVENT_NOP(...)
#define TRACE_EVENT(name, proto, args, members, assign, ...)				\
	DECLARE_EVENT_CLASS(name, PARAMS(proto), PARAMS(args), PARAMS(members),		\
			    PARAMS(assign), unused)					\
	DEFINE_EVENT(name, name, unused)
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

/* The probes. The kernel measures a string before it copies it, but one pass will do. */
#include <trace/stages/stage3_trace_output.h>
#include <trace/stages/stage6_event_callback.h>
#undef __assign_str
#undef __dynamic_array
#undef __string
#define __assign_str(...)
#define __dynamic_array(type, item, count) \
	entry->__data_loc_##item = add_bytes(entry, &__size, (count) * sizeof(type));
#define __string(item, string) \
	entry->__data_loc_##item = add_string(entry, &__size, string);

#undef DECLARE_EVENT_CLASS
#define DECLARE_EVENT_CLASS(class, proto, args, members, assign, ...) IF_HOT(class,	\
	static void probe_##class(void *__source, proto)				\
	{										\
		struct trace_event_raw_##class *entry;					\
		u64 __stack[STACK_WORDS(entry)] __tchan_uninitialized;			\
		size_t __size = offsetof(typeof(*entry), __data);			\
											\
		entry = begin(__stack, __size);						\
		members									\
		{ assign; }								\
		finish(__source, __stack, __size);					\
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
	if (call->module)
		return NULL;
#include "hot_headers.h"
	return NULL;
}
