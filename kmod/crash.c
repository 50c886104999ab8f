// SPDX-License-Identifier: GPL-2.0
/*
 * The ways in which a run ends. Recovery needs none of these hooks: they stop the
 * lead-up from being overwritten, say why it ended, and empty the caches.
 *
 * In each, what cannot fail comes before what reads a broken kernel.
 */
#include <linux/kdebug.h>
#include <linux/kexec.h>
#include <linux/kmsg_dump.h>
#include <linux/panic_notifier.h>
#include <linux/reboot.h>

#include "base/arch/backtrace.h"
#include "base/compat.h"
#include "base/klog.h"
#include "base/probe.h"
#include "base/scratch.h"
#include "builtin/exceptions.h"
#include "history/incident.h"
#include "memory/bank.h"
#include "memory/run.h"
#include "read/last_records.h"
#include "task/final_snapshot.h"
#include "write/echo.h"
#include "crash.h"
#include "hibernation.h"

static DEFINE_PER_CPU(bool, recording_oops);

/* On the CPU that is recording the kernel's death: why it is dying. */
static DEFINE_PER_CPU(const char *, dying_of);

/* From here until it is given NULL, a fault on this CPU leads to escape_from_fault(). */
static void guard_against_faults(const char *cause)
{
	barrier();
	raw_cpu_write(dying_of, cause);
	barrier();
}

/*
 * This comes after the kernel has chosen the CPU that panics, and if possible before that stops
 * the others. @entry is as for tchan_stack_save_last().
 */
static void take_final_snapshot(const struct pt_regs *entry)
{
	static atomic_t done;

	if (atomic_xchg(&done, true))
		return;
	tchan_snapshot_final(entry);
	tchan_bank_flush(&tchan_live_bank);
}

/*
 * The kernel might only kill the task that has faulted, and its panic would then never get to the
 * kdump or the reboot. It lets the same CPU panic again, which skips the step that failed.
 */
static void escape_from_fault(void)
{
	const char *cause = raw_cpu_xchg(dying_of, NULL);

	if (!cause)
		return;
	tchan_bank_flush(&tchan_live_bank);
	panic("%s", cause);
}

/* The notifier is told only the kind of trap. Returns whether it is that of a BUG(). */
static bool explain_oops(const char *trap, char *reason)
{
	const bool maybe_bug = strstr(trap, "invalid opcode") || strstr(trap, "BUG");

	if (tchan_klog_take(maybe_bug ? TCHAN_WORDS_BUG : TCHAN_WORDS_FAULT, reason))
		return maybe_bug;
	strscpy(reason, trap, TCHAN_LINE_SIZE);
	return false;
}

static int died(struct notifier_block *block, unsigned long event, void *data)
{
	const struct die_args *args = data;
	char reason[TCHAN_LINE_SIZE];
	bool to_keep, is_bug, is_cause;

	/* Breakpoints and user-space traps come here too. */
	if (event != DIE_OOPS)
		return NOTIFY_DONE;
	escape_from_fault();
	/* If it is this that oopses, the kernel must still get on with its own handling. */
	if (raw_cpu_xchg(recording_oops, true)) {
		/* The outer call will never return, so this is the last chance to finish it. */
		tchan_incident_oops_recorded(true);
		raw_cpu_write(recording_oops, false);
		return NOTIFY_DONE;
	}

	tchan_hibernation_interrupt();
	to_keep = tchan_incident_oops_begins();
	tchan_scratch_abandon();
	is_bug = explain_oops(args->str, reason);
	is_cause = tchan_run_oops(reason);
	tchan_bank_flush(&tchan_live_bank);
	tchan_exceptions_oops(reason, is_bug, is_cause, args->regs);
	tchan_bank_flush(&tchan_live_bank);
	tchan_incident_oops_recorded(to_keep);
	raw_cpu_write(recording_oops, false);
	return NOTIFY_DONE;
}

/* Last, since a debugger before it may let the task go on. */
static struct notifier_block die_notifier = { .notifier_call = died, .priority = INT_MIN };

/* Of the CPUs that may end the run at once, only the first gets true. */
static bool is_first_to_end(void)
{
	static atomic_t done;

	return !atomic_xchg(&done, true);
}

/* @kdump is the entry to __crash_kexec(), at which the other CPUs still run; or NULL. */
static void record_panic(const char *message, const struct pt_regs *kdump)
{
	if (!is_first_to_end())
		return;
	guard_against_faults(message);
	tchan_hibernation_interrupt();
	tchan_run_freeze(TCHAN_FROZEN_PANIC);
	tchan_run_end(TCHAN_ENDING_PANIC, message);
	tchan_bank_flush(&tchan_live_bank);
	tchan_exceptions_panic(message, kdump);
	tchan_bank_flush(&tchan_live_bank);
	tchan_echo_flush();
	tchan_last_records_print("panic", message, !kdump);
	take_final_snapshot(kdump);
	guard_against_faults(NULL);
}

/* With kdump loaded, a fatal oops goes to the new kernel without any panic. It is recorded. */
static void finish_fatal_oops(const struct pt_regs *kdump)
{
	static struct tchan_run run;

	if (!is_first_to_end())
		return;
	guard_against_faults(run.oops);
	tchan_run_freeze(TCHAN_FROZEN_OOPS);
	tchan_bank_flush(&tchan_live_bank);
	tchan_run_describe(&run);
	tchan_echo_flush();
	tchan_last_records_print("oops", run.oops, false);
	take_final_snapshot(kdump);
	guard_against_faults(NULL);
}

static int panicked(struct notifier_block *block, unsigned long event, void *message)
{
	record_panic(message, NULL);
	return NOTIFY_DONE;
}

/* First, since another may reset the machine. */
static struct notifier_block panic_notifier = { .notifier_call = panicked, .priority = INT_MAX };

/* The notifiers will record the panic, but by then the other CPUs have been stopped. */
static void before_cpus_stop(const struct pt_regs *entry)
{
	char message[TCHAN_LINE_SIZE];

	tchan_hibernation_interrupt();
	tchan_run_freeze(TCHAN_FROZEN_PANIC);
	/* Stopping a stuck CPU takes the kernel seconds, in which a watchdog may reset it. */
	if (tchan_klog_take(TCHAN_WORDS_PANIC, message))
		tchan_run_end(TCHAN_ENDING_PANIC, message);
	guard_against_faults(message);
	take_final_snapshot(entry);
	guard_against_faults(NULL);
}

static int stopping_cpus(struct kprobe *kprobe, struct pt_regs *regs)
{
	/* A reboot stops them too. */
	if (READ_ONCE(oops_in_progress))
		before_cpus_stop(regs);
	return 0;
}

/* With kdump built in, this is for crash_kexec_post_notifiers, which puts off __crash_kexec(). */
static struct kprobe stop_probe = {
	.symbol_name = IS_ENABLED(CONFIG_CRASH_DUMP) ? "crash_smp_send_stop" : TCHAN_ARCH_STOP_CPUS,
	.pre_handler = stopping_cpus,
};

/*
 * __crash_kexec() runs before any notifier, and returns only if no kdump kernel is loaded. Only an
 * oops passes registers.
 */
static int entering_kdump(struct kprobe *kprobe, struct pt_regs *regs)
{
	const bool is_oops = regs_get_kernel_argument(regs, 0);
	char message[TCHAN_LINE_SIZE];

	if (!kexec_crash_loaded()) {
		if (!is_oops)
			before_cpus_stop(regs);
	} else if (is_oops) {
		finish_fatal_oops(regs);
	} else {
		tchan_klog_take(TCHAN_WORDS_PANIC, message);
		record_panic(message, regs);
	}
	return 0;
}

static struct kprobe kdump_probe = {
	.symbol_name = "__crash_kexec",
	.pre_handler = entering_kdump,
};

static int shutting_down(struct notifier_block *block, unsigned long event, void *command)
{
	tchan_exceptions_shutdown(event == SYS_RESTART ? "restart" :
				  event == SYS_HALT ? "halt" : "power off");
	return NOTIFY_DONE;
}

static struct notifier_block reboot_notifier = { .notifier_call = shutting_down };

/* The restart that follows a panic also comes here, and is then not the first ending. */
static void record_emergency_restart(void)
{
	if (!is_first_to_end())
		return;
	tchan_hibernation_interrupt();
	tchan_run_end(TCHAN_ENDING_EMERGENCY, NULL);
	tchan_bank_flush(&tchan_live_bank);
	preempt_disable();
	tchan_exceptions_emergency();
	preempt_enable();
	tchan_bank_flush(&tchan_live_bank);
}

/* Unlike the reboot notifier, this runs after the drivers' shutdown, which may hang. */
static void log_dumped(struct kmsg_dumper *dumper, tchan_compat_dump_detail detail)
{
	if (tchan_compat_dump_reason(detail) == KMSG_DUMP_EMERG) {
		record_emergency_restart();
	} else if (tchan_compat_dump_reason(detail) == KMSG_DUMP_SHUTDOWN) {
		tchan_run_end(TCHAN_ENDING_SHUTDOWN, NULL);
		tchan_bank_flush(&tchan_live_bank);
	}
}

static struct kmsg_dumper shutdown_dumper = {
	.dump = log_dumped,
	.max_reason = KMSG_DUMP_SHUTDOWN,
};

/* add_taint(flag, lockdep_ok). The heartbeat would save the flag too, but up to a second later. */
static void tainting(struct tchan_hooked_call *call)
{
	tchan_run_note_taint(call->args[0]);
}

static struct tchan_function_hook taint_hook = { .name = "add_taint", .handler = tainting };

int tchan_crash_init(void)
{
	register_die_notifier(&die_notifier);
	/* Only x86 lets a CPU that is in die() enter it again, and so get to the notifier. */
	if (!IS_ENABLED(CONFIG_X86))
		tchan_klog_on_fault(escape_from_fault);
	atomic_notifier_chain_register(&panic_notifier_list, &panic_notifier);
	register_reboot_notifier(&reboot_notifier);
	kmsg_dump_register(&shutdown_dumper);
	if (IS_ENABLED(CONFIG_CRASH_DUMP))
		tchan_kprobe_attach(&kdump_probe);
	if (IS_ENABLED(CONFIG_SMP))
		tchan_kprobe_attach(&stop_probe);
	tchan_function_attach(&taint_hook);
	return 0;
}

void tchan_crash_exit(void)
{
	tchan_function_detach(&taint_hook);
	tchan_kprobe_detach(&stop_probe);
	tchan_kprobe_detach(&kdump_probe);
	kmsg_dump_unregister(&shutdown_dumper);
	unregister_reboot_notifier(&reboot_notifier);
	atomic_notifier_chain_unregister(&panic_notifier_list, &panic_notifier);
	if (!IS_ENABLED(CONFIG_X86))
		tchan_klog_on_fault(NULL);
	unregister_die_notifier(&die_notifier);
}
