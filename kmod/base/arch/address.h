/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _TCHAN_ARCH_ADDRESS_H
#define _TCHAN_ARCH_ADDRESS_H

#include <linux/mm.h>
#include <linux/sizes.h>
#include <linux/vmalloc.h>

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

/* Returns the physical address of any byte that the kernel has mapped, or 0 if it is not known. */
static inline phys_addr_t tchan_arch_physical_address(const void *address)
{
#if defined(CONFIG_X86)
	return slow_virt_to_phys((void *)address);
#elif defined(CONFIG_ARM64)
	unsigned long flags;
	u64 result;

	/* An interrupt may translate an address of its own. */
	local_irq_save(flags);
	asm volatile("at s1e1r, %0" : : "r"(address));
	isb();
	result = read_sysreg_par();
	local_irq_restore(flags);
	if (result & SYS_PAR_EL1_F)
		return 0;
	return (result & GENMASK(51, 12)) | ((unsigned long)address % SZ_4K);
#else
	return 0;
#endif
}

/*
 * Whether @address, which may be any number, lies in RAM if it is mapped at all. Reading a device's
 * register can have effects, or hang the machine. Any context, with interrupts off.
 */
static inline bool tchan_arch_is_ram(const void *address)
{
	const unsigned long value = (unsigned long)address;
	struct page *page;

	if (!tchan_arch_is_kernel_address(value))
		return false;
	/* The first megabyte of x86 is always mapped, and has devices and ROMs in it. */
	if (virt_addr_valid(address))
		return !IS_ENABLED(CONFIG_X86) || __pa(address) >= SZ_1M;
#ifdef MODULES_VADDR
	if (value >= MODULES_VADDR && value < MODULES_END)
		return true;
#endif
	page = is_vmalloc_addr(address) ? vmalloc_to_page(address) : NULL;
	if (!page || !pfn_valid(page_to_pfn(page)))
		return false;
#ifdef CONFIG_ARM64
	/* The kernel's own image lies in this range too, and its pages are reserved. */
	if (page_to_phys(page) == (value & PAGE_MASK) - kimage_voffset)
		return true;
#endif
	return !PageReserved(page);
}

#endif /* _TCHAN_ARCH_ADDRESS_H */
