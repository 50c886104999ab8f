// SPDX-License-Identifier: GPL-2.0
/*
 * Unwinding costs some 300 instructions a frame, and hot paths have few stacks.
 * So a trail remembers where on the stack each return address of one lay.
 *
 * The stack is that one again if they are all in those places. The first place is
 * known to be a live return address. The code at that address has a frame of fixed
 * size, as the kernel has no variable-length arrays, which makes the second place
 * live too, and so on. A stack with an interrupt's frame in it is not remembered.
 *
 * The exception is a system call's outermost frame, whose size is random. So the
 * last place is measured from the base of the stack, and the others from the first.
 */
#include <linux/hash.h>
#include <linux/sched/task_stack.h>
#include <asm/syscall.h>

#include "base/arch/unwind.h"
#include "stack_cache.h"

#define TRAIL_FRAMES	32
#define SET_BITS	5
#define WAYS		16
#define STACK_WORDS	(THREAD_SIZE / sizeof(long))

/* @sequence is odd while it is being written. Nobody waits for that. */
struct trail {
	unsigned int sequence;
	u32 id;
	unsigned long from;
	int origin;
	unsigned int count;
	u16 places[TRAIL_FRAMES];	/* in words */
	unsigned long addresses[TRAIL_FRAMES];
};

static struct trail trails[BIT(SET_BITS)][WAYS];
static DEFINE_PER_CPU(unsigned int, next_victim);

static const unsigned long *stack_base(void)
{
	return task_stack_page(current);
}

/* What tells the stacks of one call site apart at a glance: the system call, or else the depth. */
static int origin_of(const unsigned long *top)
{
	const int call = current->flags & PF_KTHREAD ? -1 :
			 syscall_get_nr(current, task_pt_regs(current));

	return call < 0 ? top - stack_base() : ~call;
}

static struct trail *set_of(const unsigned long *top, int origin)
{
	return trails[hash_long(READ_ONCE_NOCHECK(*top) + origin, SET_BITS)];
}

static bool is_on_task_stack(const unsigned long *top)
{
	return (size_t)(top - stack_base()) < STACK_WORDS;
}

/* Whatever is in @trail, this reads only the task's stack. */
static bool has_frame(const struct trail *trail, unsigned int i, const unsigned long *base,
		      size_t start)
{
	return READ_ONCE_NOCHECK(base[(start + READ_ONCE(trail->places[i])) % STACK_WORDS]) ==
	       READ_ONCE(trail->addresses[i]);
}

static bool follows(const struct trail *trail, const unsigned long *top)
{
	const unsigned int count = READ_ONCE(trail->count);
	const unsigned long *base = stack_base();
	unsigned int i;

	if (!count)
		return false;
	for (i = 0; i < count - 1; i++)
		if (!has_frame(trail, i, base, top - base))
			return false;
	return has_frame(trail, i, base, 0);
}

u32 tchan_stack_cache_find(const unsigned long *top, unsigned long from)
{
	const struct trail *trail, *set;
	int origin;

	if (!is_on_task_stack(top))
		return 0;
	origin = origin_of(top);
	set = set_of(top, origin);
	for (trail = set; trail < set + WAYS; trail++) {
		/* Pairs with unlock_trail(). */
		const unsigned int sequence = smp_load_acquire(&trail->sequence);
		const u32 id = READ_ONCE(trail->id);

		if (READ_ONCE(trail->origin) != origin || READ_ONCE(trail->from) != from ||
		    sequence & 1 || !follows(trail, top))
			continue;
		/* The trail before the second look. Pairs with lock_trail(). */
		smp_rmb();
		if (READ_ONCE(trail->sequence) == sequence)
			return id;
	}
	return 0;
}

static bool lock_trail(struct trail *trail)
{
	const unsigned int sequence = READ_ONCE(trail->sequence);

	return !(sequence & 1) && cmpxchg(&trail->sequence, sequence, sequence + 1) == sequence;
}

static void unlock_trail(struct trail *trail)
{
	/* Pairs with tchan_stack_cache_find(). */
	smp_store_release(&trail->sequence, trail->sequence + 1);
}

void tchan_stack_cache_add(const unsigned long *top, unsigned long from, u32 id)
{
	const unsigned long *places[TRAIL_FRAMES];
	unsigned int count, way, i;
	struct trail *set, *trail;
	int origin;

	if (!is_on_task_stack(top))
		return;
	count = tchan_arch_return_places(top, places, ARRAY_SIZE(places));
	origin = origin_of(top);
	set = set_of(top, origin);
	for (way = 0; way < WAYS && READ_ONCE(set[way].count); way++)
		;
	trail = &set[way < WAYS ? way : raw_cpu_inc_return(next_victim) % WAYS];
	if (!count || !lock_trail(trail))
		return;

	WRITE_ONCE(trail->id, id);
	WRITE_ONCE(trail->from, from);
	WRITE_ONCE(trail->origin, origin);
	for (i = 0; i < count; i++) {
		WRITE_ONCE(trail->places[i], places[i] - (i < count - 1 ? top : stack_base()));
		WRITE_ONCE(trail->addresses[i], READ_ONCE_NOCHECK(*places[i]));
	}
	WRITE_ONCE(trail->count, count);
	unlock_trail(trail);
}

void tchan_stack_cache_empty(void)
{
	unsigned int set, way;

	might_sleep();
	/* One that is being written is of a stack that is live now. */
	for (set = 0; set < ARRAY_SIZE(trails); set++) {
		for (way = 0; way < WAYS; way++) {
			struct trail *trail = &trails[set][way];

			preempt_disable();
			if (READ_ONCE(trail->count) && lock_trail(trail)) {
				WRITE_ONCE(trail->count, 0);
				unlock_trail(trail);
			}
			preempt_enable();
		}
	}
}
