/* SPDX-License-Identifier: GPL-2.0 */
/* Nothing here is for drivers to use directly: include <linux/tracechan.h>. */
#ifndef _LINUX_TRACECHAN_JUMP_H
#define _LINUX_TRACECHAN_JUMP_H

#include <linux/compiler.h>

/* A call is not a constant expression, so an array of this length has a variable size. */
static __always_inline int __tchan_variable_length(void)
{
	return 1;
}

/*
 * Goes before a declaration whose initializer must not be skipped, without a
 * semicolon. A goto or case label that jumps past it is then an error, since C
 * forbids a jump into the scope of a variably modified type. No array is made, so
 * it costs neither code nor stack. The compiler's error shows the type's name.
 */
#ifdef __CHECKER__
#define __TCHAN_NO_JUMP_PAST
#else
#define __TCHAN_NO_JUMP_PAST								\
	__diag_push()									\
	__diag_ignore_all("-Wvla", "only a type is declared")				\
	typedef char __UNIQUE_ID(tchan_do_not_jump_past_this)[__tchan_variable_length()] \
		__maybe_unused;								\
	__diag_pop()
#endif

#endif /* _LINUX_TRACECHAN_JUMP_H */
