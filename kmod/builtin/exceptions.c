// SPDX-License-Identifier: GPL-2.0
#include <linux/ptrace.h>
#include <linux/tracechan.h>
#include <trace/events/oom.h>
#include <uapi/linux/tracechan_image.h>

#include "base/compat.h"
#include "base/klog.h"
#include "channel/pin.h"
#include "memory/registers.h"
#include "memory/run.h"
#include "stack/stack.h"
#include "exceptions.h"

#define ON_OOPS		BIT_ULL(0)
#define ON_BUG		BIT_ULL(1)
#define ON_WARN		BIT_ULL(2)
#define ON_PANIC	BIT_ULL(3)
#define ON_OOM		BIT_ULL(4)
#define ON_SHUTDOWN	BIT_ULL(5)

TCHAN_DEFINE(tchan_exceptions, "exceptions",
	     .groups = { "oops", "bug", "warn", "panic", "oom", "shutdown", "hung", "lockup",
			 "stall" },
	     .mask = ON_OOPS | ON_BUG | ON_WARN | ON_PANIC | ON_OOM | ON_SHUTDOWN |
		     TCHAN_ON_HUNG | TCHAN_ON_LOCKUP | TCHAN_ON_STALL,
	     .size = SZ_16K,
	     .flags = TCHAN_IGNORE_FREEZE);

#define record(mask, stack, ...) \
	tchan_log_saved_stack(&tchan_exceptions, mask, TCHAN_WARN, stack, __VA_ARGS__)

/* A fatal record gets room of its own, which no storm of later ones can take. */
#define record_fatal(pin, mask, stack, ...)						\
do {											\
	if (tchan_enabled(&tchan_exceptions, mask, TCHAN_ERR)) {			\
		tchan_log_saved_stack(&tchan_exceptions, mask, TCHAN_ERR, stack,	\
				      __VA_ARGS__);					\
		if ((pin) < TCHAN_NR_PINS)						\
			tchan_pin_set(pin, &tchan_exceptions);				\
	}										\
} while (0)

/* An oops that may only be the consequence of another takes a free pin, but displaces no record. */
static enum tchan_pin pin_for_oops(bool is_cause)
{
	if (!tchan_pin_get(TCHAN_PIN_FIRST_OOPS))
		return TCHAN_PIN_FIRST_OOPS;
	if (is_cause || !tchan_pin_get(TCHAN_PIN_LATEST_OOPS))
		return TCHAN_PIN_LATEST_OOPS;
	return TCHAN_NR_PINS;
}

void tchan_exceptions_oops(const char *reason, bool is_bug, bool is_cause, struct pt_regs *regs)
{
	const enum tchan_pin pin = pin_for_oops(is_cause);
	const u64 group = is_bug ? ON_BUG : ON_OOPS;
	u32 stack;

	if (!tchan_enabled(&tchan_exceptions, group, TCHAN_ERR))
		return;
	stack = regs ? tchan_stack_save_oops(regs) : TCHAN_STACK_NONE;
	record_fatal(pin, group, stack, "%s%s", is_bug ? "" : "oops: ", reason);
	if (regs && pin < TCHAN_NR_PINS)
		tchan_registers_post(pin == TCHAN_PIN_FIRST_OOPS, regs, stack);
}

/* __crash_kexec() has no unwind data, so a stack that is taken inside it ends there. */
void tchan_exceptions_panic(const char *message, const struct pt_regs *kdump)
{
	record_fatal(TCHAN_PIN_ENDING, ON_PANIC, tchan_stack_save_last(kdump),
		     "panic: %s", message);
}

void tchan_exceptions_emergency(void)
{
	record_fatal(TCHAN_PIN_ENDING, ON_SHUTDOWN, tchan_stack_save_last(NULL),
		     "emergency restart");
}

void tchan_exceptions_shutdown(const char *how)
{
	tchan_notice(&tchan_exceptions, ON_SHUTDOWN, "shutting down: %s", how);
}

/* As in kernel/panic.c, where the architecture does not trap for a WARN with a message. */
struct warn_message {
	const char *format;
	va_list args;
};

/* __warn(file, line, caller, taint, regs, message). A WARN runs no notifier. */
static int warned(struct kprobe *kprobe, struct pt_regs *regs)
{
	const char *file = (const char *)regs_get_kernel_argument(regs, 0);
	const int line = regs_get_kernel_argument(regs, 1);
	struct pt_regs *trap = (void *)regs_get_kernel_argument(regs, 4);
	/* For a trap, recent kernels give as the caller a place that is not on the stack. */
	const unsigned long caller = trap ? instruction_pointer(trap) :
					    regs_get_kernel_argument(regs, 2);
	struct warn_message *message = (void *)regs_get_kernel_argument(regs, 5);
	char text[TCHAN_LINE_SIZE];
	u32 stack;

	/* The compiler may have put add_taint() inline here, where its hook is not. */
	tchan_run_note_taint(regs_get_kernel_argument(regs, 3));
	tchan_klog_take(TCHAN_WORDS_WARNING, text);
	if (!tchan_enabled(&tchan_exceptions, ON_WARN, TCHAN_WARN))
		return 0;
	/* Not from here: an optimised kprobe's trampoline has no unwind data. */
	stack = tchan_stack_save_callers(&tchan_exceptions, regs, caller);
	if (message) {
		const struct va_format format = { message->format, &message->args };

		record(ON_WARN, stack, "WARNING at %s:%d: %pV", file, line, &format);
	} else if (*text) {
		record(ON_WARN, stack, "WARNING at %s:%d: %s", file, line, text);
	} else {
		record(ON_WARN, stack, "WARNING at %s:%d", file, line);
	}
	/* The kernel's WARNs are this channel's failed checks. */
	__tchan_check_failed(&tchan_exceptions, "WARN");
	return 0;
}

static struct kprobe warn_probe = { .symbol_name = "__warn", .pre_handler = warned };

/* The stack is that of the allocation which found no memory. */
static void oom_killed_task(void *unused, struct task_struct *task, uid_t uid)
{
	record(ON_OOM, tchan_stack_save(&tchan_exceptions, 0),
	       "out of memory: killed %.*s, pid %d", TASK_COMM_LEN, task->comm, task->pid);
}

static void oom_killed_pid(void *unused, int pid)
{
	record(ON_OOM, tchan_stack_save(&tchan_exceptions, 0), "out of memory: killed pid %d",
	       pid);
}

static struct tchan_tracepoint probes[] = {
	{ "mark_victim", tchan_compat_oom_victim_is_task() ? (void *)oom_killed_task :
							     (void *)oom_killed_pid },
};

static void start(void)
{
	tchan_kprobe_attach(&warn_probe);
}

static void stop(void)
{
	tchan_kprobe_detach(&warn_probe);
}

static struct tchan_hooks hooks = { TCHAN_PROBES(probes), .start = start, .stop = stop };

struct tchan_builtin tchan_exceptions_builtin = { .channel = &tchan_exceptions, .always = &hooks };
