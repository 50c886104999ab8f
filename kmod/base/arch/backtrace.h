/* SPDX-License-Identifier: GPL-2.0 */
/* What finding the stack of another task, or of another CPU, needs of an architecture. */
#ifndef _TCHAN_ARCH_BACKTRACE_H
#define _TCHAN_ARCH_BACKTRACE_H

#include <linux/ptrace.h>
#include <linux/sched/task_stack.h>
#include <linux/stacktrace.h>
#include <linux/uaccess.h>

/*
 * Each architecture has these two, which return how many addresses they have stored:
 *
 * tchan_arch_unwind_regs() starts at the instruction that the present interrupt has stopped.
 *
 * tchan_arch_unwind_task() walks the stack of a task that is on no CPU. Preemption is off, which
 * keeps the stack mapped: the kernel frees one after a grace period, or when a CPU has gone
 * offline. If the task runs meanwhile, the result is wrong but harmless.
 */
#if defined(CONFIG_X86_64)

#include <asm/unwind.h>

static inline unsigned int tchan_arch_unwind(struct task_struct *task, struct pt_regs *regs,
					     unsigned long *addresses, unsigned int room)
{
	struct unwind_state state;
	unsigned int count = 0;

	for (unwind_start(&state, task, regs, NULL); count < room && !unwind_done(&state);
	     unwind_next_frame(&state)) {
		addresses[count] = unwind_get_return_address(&state);
		if (!addresses[count])
			break;
		count++;
	}
	return count;
}

static inline unsigned int tchan_arch_unwind_regs(struct pt_regs *regs, unsigned long *addresses,
						  unsigned int room)
{
	addresses[0] = instruction_pointer(regs);
	return 1 + tchan_arch_unwind(current, regs, addresses + 1, room - 1);
}

static inline unsigned int tchan_arch_unwind_task(struct task_struct *task,
						  unsigned long *addresses, unsigned int room)
{
	/* The unwinder reads the saved registers before it checks that they are on the stack. */
	if (READ_ONCE(task->thread.sp) - (unsigned long)READ_ONCE(task->stack) >
	    THREAD_SIZE - sizeof(struct inactive_task_frame))
		return 0;
	return tchan_arch_unwind(task, NULL, addresses, room);
}

#else

/* Modules have no call that starts from registers, so the interrupt's own frames are dropped. */
static inline unsigned int tchan_arch_unwind_regs(struct pt_regs *regs, unsigned long *addresses,
						  unsigned int room)
{
	const unsigned int count = stack_trace_save(addresses, room, 0);
	unsigned int own;

	for (own = 0; own < count; own++)
		if (addresses[own] == instruction_pointer(regs))
			return stack_trace_save(addresses, room, own);
	addresses[0] = instruction_pointer(regs);
	return 1;
}

#if defined(CONFIG_ARM64)

/* A frame record is the caller's frame pointer and the return address, which may be signed. */
static inline unsigned int tchan_arch_unwind_task(struct task_struct *task,
						  unsigned long *addresses, unsigned int room)
{
	const unsigned long base = (unsigned long)READ_ONCE(task->stack);
	unsigned long frame = thread_saved_fp(task), record[2];
	unsigned int count = 0;

	addresses[count++] = thread_saved_pc(task);
	while (count < room && frame - base < THREAD_SIZE - sizeof(struct pt_regs) &&
	       !copy_from_kernel_nofault(record, (void *)frame, sizeof(record)) &&
	       record[0] > frame) {
		addresses[count++] = record[1] | GENMASK(63, VA_BITS_MIN);
		frame = record[0];
	}
	return count;
}

#else

static inline unsigned int tchan_arch_unwind_task(struct task_struct *task,
						  unsigned long *addresses, unsigned int room)
{
	return 0;
}

#endif /* CONFIG_ARM64 */
#endif /* CONFIG_X86_64 */

/* The stack pointer of a task that is on no CPU, or 0 if it is not known. */
static inline unsigned long tchan_arch_saved_sp(const struct task_struct *task)
{
#if defined(CONFIG_X86_64)
	return READ_ONCE(task->thread.sp);
#elif defined(CONFIG_ARM64)
	return READ_ONCE(task->thread.cpu_context.sp);
#else
	return 0;
#endif
}

/* Only x86 lets a module send an NMI. Elsewhere, a CPU with interrupts off cannot be reached. */
#if defined(CONFIG_X86_64) && defined(CONFIG_X86_LOCAL_APIC)

#include <asm/apic.h>
#include <asm/nmi.h>

#define TCHAN_ARCH_HAS_NMI

static inline void tchan_arch_send_nmi(unsigned int cpu)
{
	apic->send_IPI_mask(cpumask_of(cpu), NMI_VECTOR);
}

#endif

/* The function with which a panic that has no kdump to care for stops the other CPUs. */
#define TCHAN_ARCH_STOP_CPUS (IS_ENABLED(CONFIG_X86) ? "native_stop_other_cpus" : "smp_send_stop")

#endif /* _TCHAN_ARCH_BACKTRACE_H */
