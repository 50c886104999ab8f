// SPDX-License-Identifier: GPL-2.0
#include <linux/delay.h>
#include <linux/percpu.h>
#include <linux/sched/clock.h>
#include <linux/smp.h>
#include <asm/irq_regs.h>

#include "base/arch/backtrace.h"
#include "roll_call.h"

/* As long as the kernel waits for a CPU to stop. The host of a guest may need much of it. */
#define PATIENCE_US	USEC_PER_SEC
#define POLL_US		20

/**
 * struct answer - what a CPU has last answered. Only that CPU writes the members after @wanted.
 * @wanted: an interrupt is on its way
 * @sequence: odd while the rest is being written
 * @round: the latest round that had started by then
 * @sighting: its task
 */
struct answer {
	atomic_t wanted;
	unsigned int sequence;
	int round;
	struct tchan_sighting sighting;
};

static struct answer __percpu *answers;
static atomic_t rounds;

/* Returns whether this CPU has been asked. */
static bool give_answer(struct pt_regs *regs)
{
	struct answer *answer = this_cpu_ptr(answers);

	if (!atomic_read(&answer->wanted) || !atomic_xchg(&answer->wanted, false))
		return false;
	WRITE_ONCE(answer->sequence, answer->sequence + 1);
	/* The odd number before the rest. Pairs with take_answer(). */
	smp_wmb();
	WRITE_ONCE(answer->round, atomic_read(&rounds));
	tchan_sight_current(&answer->sighting, regs);
	/* Pairs with take_answer(). */
	smp_store_release(&answer->sequence, answer->sequence + 1);
	return true;
}

#ifdef TCHAN_ARCH_HAS_NMI

static DEFINE_PER_CPU(struct pt_regs *, nmi_regs);

static int nmi_came(unsigned int type, struct pt_regs *regs)
{
	raw_cpu_write(nmi_regs, regs);
	return give_answer(regs) ? NMI_HANDLED : NMI_DONE;
}

struct pt_regs *tchan_nmi_regs(void)
{
	return in_nmi() ? raw_cpu_read(nmi_regs) : NULL;
}

static void interrupt_cpu(unsigned int cpu)
{
	tchan_arch_send_nmi(cpu);
}

/* Before the watchdog's handler, for tchan_nmi_regs(). */
static int start_listening(void)
{
	return register_nmi_handler(NMI_LOCAL, nmi_came, NMI_FLAG_FIRST, KBUILD_MODNAME);
}

static void stop_listening(void)
{
	unregister_nmi_handler(NMI_LOCAL, KBUILD_MODNAME);
}

#else

static DEFINE_PER_CPU(call_single_data_t, questions);

static void question_came(void *unused)
{
	give_answer(get_irq_regs());
}

struct pt_regs *tchan_nmi_regs(void)
{
	return get_irq_regs();
}

static void interrupt_cpu(unsigned int cpu)
{
	if (smp_call_function_single_async(cpu, per_cpu_ptr(&questions, cpu)) == -ENXIO)
		atomic_set(&per_cpu_ptr(answers, cpu)->wanted, false);
}

static int start_listening(void)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu)
		INIT_CSD(per_cpu_ptr(&questions, cpu), question_came, NULL);
	return 0;
}

/* A CPU answers a question no later than in the interrupt that brings it this call. */
static void stop_listening(void)
{
	kick_all_cpus_sync();
	synchronize_rcu();
}

#endif /* TCHAN_ARCH_HAS_NMI */

void tchan_roll_call_start(struct tchan_roll_call *call)
{
	call->round = atomic_inc_return(&rounds);
	call->start_ns = local_clock();
	call->polls_left = PATIENCE_US / POLL_US;
}

static bool can_be_asked(unsigned int cpu)
{
	return answers && cpu_online(cpu) && cpu != smp_processor_id();
}

void tchan_roll_call_ask(unsigned int cpu)
{
	/* A second NMI would find no question, and the kernel may panic over such a one. */
	if (can_be_asked(cpu) && !atomic_xchg(&per_cpu_ptr(answers, cpu)->wanted, true))
		interrupt_cpu(cpu);
}

static bool take_answer(const struct answer *answer, int round, struct tchan_sighting *sighting)
{
	/* Pairs with give_answer(). */
	const unsigned int sequence = smp_load_acquire(&answer->sequence);

	if (sequence & 1 || READ_ONCE(answer->round) - round < 0)
		return false;
	/* The second look tells whether it changed meanwhile. */
	data_race(memcpy(sighting, &answer->sighting, sizeof(*sighting)));
	/* Pairs with give_answer(). */
	smp_rmb();
	return READ_ONCE(answer->sequence) == sequence;
}

void tchan_roll_call_hear(struct tchan_roll_call *call, unsigned int cpu,
			  struct tchan_sighting *sighting)
{
	for (; can_be_asked(cpu); call->polls_left--) {
		if (take_answer(per_cpu_ptr(answers, cpu), call->round, sighting))
			return;
		if (!call->polls_left ||
		    local_clock() - call->start_ns > PATIENCE_US * NSEC_PER_USEC)
			break;
		udelay(POLL_US);
	}
	sighting->count = 0;
	sighting->task = (struct tchan_task_def){
		.cpu = cpu,
		.flags = TCHAN_TASK_ON_CPU | TCHAN_TASK_SILENT | TCHAN_TASK_UNKNOWN,
	};
}

int tchan_roll_call_init(void)
{
	int err;

	answers = alloc_percpu(struct answer);
	err = answers ? start_listening() : -ENOMEM;
	if (err) {
		free_percpu(answers);
		answers = NULL;
	}
	return err;
}

void tchan_roll_call_exit(void)
{
	stop_listening();
	free_percpu(answers);
}
