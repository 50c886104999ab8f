/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _TCHAN_PEEK_H
#define _TCHAN_PEEK_H

#include <linux/uaccess.h>

#include "base/arch/address.h"

/*
 * Copies from an address that is only a guess. False, with @to zeroed, if no RAM is there.
 * Any context, with preemption off.
 */
static inline bool tchan_peek_bytes(void *to, const void *from, size_t size)
{
	/* The memory may be free, or be changing. The caller checks what it finds. */
	if (tchan_arch_is_ram(from) && tchan_arch_is_ram(from + size - 1) &&
	    !data_race(copy_from_kernel_nofault(to, from, size)))
		return true;
	memset(to, 0, size);
	return false;
}

/* The value of @member, which is reached through such an address; or 0. */
#define tchan_peek(member)							\
({										\
	typeof(((void)0, member)) __value;					\
										\
	tchan_peek_bytes(&__value, (const void __force *)&(member), sizeof(__value)); \
	__value;								\
})

#endif /* _TCHAN_PEEK_H */
