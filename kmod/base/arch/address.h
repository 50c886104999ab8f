/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _TCHAN_ARCH_ADDRESS_H
#define _TCHAN_ARCH_ADDRESS_H

#include <linux/mm.h>
#include <linux/sizes.h>

/* Whether @value could be the address of the kernel's code or data. Any context. */
static __always_inline bool tchan_arch_is_kernel_address(u64 value)
{
#ifdef CONFIG_ARM64
	/* KASAN may keep a tag in the highest byte. */
	value = __tag_reset(value);
#endif
	/* Most values end here. Errors, masks and small negative numbers lie at the very top. */
	if (likely((s64)value >= -(s64)SZ_16M))
		return false;
#if defined(CONFIG_X86_64)
	/* Below the kernel's text lie 1T that hold nothing of interest. */
	return value >= __START_KERNEL_map || (value >= PAGE_OFFSET && value < -(u64)SZ_1T);
#elif defined(CONFIG_ARM64)
	return value >= PAGE_OFFSET;
#else
	return value >= TASK_SIZE_MAX;
#endif
}

#endif /* _TCHAN_ARCH_ADDRESS_H */
