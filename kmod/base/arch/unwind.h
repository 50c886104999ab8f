/* SPDX-License-Identifier: GPL-2.0 */
/* What recognising a stack without unwinding it needs of an architecture. */
#ifndef _TCHAN_ARCH_UNWIND_H
#define _TCHAN_ARCH_UNWIND_H

#include <linux/ptrace.h>
#include <linux/sched/task_stack.h>

#if defined(CONFIG_X86_64) && defined(CONFIG_UNWINDER_ORC)

#include <asm/unwind.h>

#ifdef __CHECKER__
void *__builtin_dwarf_cfa(void);
#endif

/* Where the calling function's return address lies. */
#define tchan_arch_return_place()	((const unsigned long *)__builtin_dwarf_cfa() - 1)

/*
 * Where each return address lies, from @top to the end of the task's stack. 0 if
 * they are too many, or one is not an untouched return from a plain call.
 */
static inline unsigned int tchan_arch_return_places(const unsigned long *top,
						    const unsigned long **places, unsigned int room)
{
	struct unwind_state state;
	unsigned int count = 0;

	for (unwind_start(&state, current, NULL, NULL); !unwind_done(&state);
	     unwind_next_frame(&state)) {
		const unsigned long *place = (const unsigned long *)state.sp - 1;

		if (state.regs && user_mode(state.regs))
			break;
		if (place < top && !state.regs)
			continue;
		if (state.regs || count == room || !object_is_on_stack(place) ||
		    READ_ONCE_NOCHECK(*place) != state.ip)
			return 0;
		places[count++] = place;
	}
	return count && places[0] == top && !unwind_error(&state) ? count : 0;
}

#else

#define tchan_arch_return_place()	((const unsigned long *)NULL)

static inline unsigned int tchan_arch_return_places(const unsigned long *top,
						    const unsigned long **places, unsigned int room)
{
	return 0;
}

#endif

#endif /* _TCHAN_ARCH_UNWIND_H */
