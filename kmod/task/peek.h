/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _TCHAN_PEEK_H
#define _TCHAN_PEEK_H

#include <linux/uaccess.h>

#include "base/arch/address.h"

/*
 * Copies from an address that is only a guess. False, with @to zeroed, if no RAM is there.
 * Any context.
 */
static inline bool tchan_peek_bytes(void *to, const void *from, size_t size)
{
	unsigned long flags;
	bool copied;

	/* Before x86 frees a page table or reuses an address, it waits for this CPU's interrupt. */
	local_irq_save(flags);
	copied = tchan_arch_is_ram(from) && tchan_arch_is_ram(from + size - 1) &&
		 /* The memory may be free, or be changing. The caller checks what it finds. */
		 !data_race(copy_from_kernel_nofault(to, from, size));
	local_irq_restore(flags);
	if (!copied)
		memset(to, 0, size);
	return copied;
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
