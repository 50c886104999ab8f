/* SPDX-License-Identifier: GPL-2.0 */
/* What surviving a crash, and saving its stack, need of an architecture. */
#ifndef _TCHAN_ARCH_CRASH_H
#define _TCHAN_ARCH_CRASH_H

#include <linux/libnvdimm.h>
#include <linux/ptrace.h>
#include <linux/sched/task_stack.h>

#if defined(CONFIG_X86_64)

#include <linux/sizes.h>
#include <linux/uaccess.h>
#include <asm/unwind.h>

/* The kernel lists ROM as "reserved" too: the first megabyte, and the top of the first 4G. */
static inline bool tchan_arch_is_rom(u64 address, u64 size)
{
	return address < SZ_1M || (address < SZ_4G && address + size > 0xfec00000);
}

/* Whether /sys/firmware/memmap has the firmware's own map, which memmap= does not change. */
#define TCHAN_ARCH_HAS_FIRMWARE_MAP	true

/*
 * The stack above a call to an address with no code or no unwind data, where the usual
 * walk stops. The call has left its return address on the stack. 0 if it cannot be had.
 */
static inline unsigned int tchan_arch_wild_callers(const struct pt_regs *regs,
						   unsigned long *addresses, unsigned int room)
{
	struct pt_regs caller = *regs;
	struct unwind_state state;
	unsigned int count = 0;

	if (copy_from_kernel_nofault(&caller.ip, (void *)regs->sp, sizeof(caller.ip)))
		return 0;
	caller.sp += sizeof(caller.ip);
	addresses[count++] = caller.ip;
	for (unwind_start(&state, current, &caller, (unsigned long *)caller.sp);
	     count < room && !unwind_done(&state); unwind_next_frame(&state)) {
		addresses[count] = unwind_get_return_address(&state);
		if (!addresses[count])
			break;
		count++;
	}
	return count;
}

#else

static inline bool tchan_arch_is_rom(u64 address, u64 size)
{
	return false;
}

#define TCHAN_ARCH_HAS_FIRMWARE_MAP	false

static inline unsigned int tchan_arch_wild_callers(const struct pt_regs *regs,
						   unsigned long *addresses, unsigned int room)
{
	return 0;
}

#endif

/* Returns once the range is in RAM. Does nothing where the kernel knows no way. */
#if defined(CONFIG_ARM64)

#include <linux/bitfield.h>
#include <asm/cpufeature.h>

/* The field of CTR_EL0 with the smallest line of any data cache, as the log of its words. */
#define TCHAN_CTR_LINE_ORDER	GENMASK(19, 16)

/* Modules have no call for this without CONFIG_ARM64_PMEM, but the instruction is theirs too. */
static inline void tchan_arch_write_back(void *start, size_t size)
{
	const unsigned long line = 4UL << FIELD_GET(TCHAN_CTR_LINE_ORDER,
						    read_sanitised_ftr_reg(SYS_CTR_EL0));
	unsigned long address = ALIGN_DOWN((unsigned long)start, line);

	/* It invalidates too, since a plain clean is not reliable on some Cortex-A53s. */
	for (; address < (unsigned long)start + size; address += line)
		asm volatile("dc civac, %0" : : "r"(address) : "memory");
	dsb(sy);
}

#else

static inline void tchan_arch_write_back(void *start, size_t size)
{
	arch_wb_cache_pmem(start, size);
	/* Waits for the write-backs, which are not ordered with stores. */
	wmb();
}

#endif

#endif /* _TCHAN_ARCH_CRASH_H */
