/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Asking other CPUs what they are running. Each is interrupted, leaves a sighting of its task,
 * and goes on. Several roll calls may overlap. Any context, with preemption off.
 */
#ifndef _TCHAN_ROLL_CALL_H
#define _TCHAN_ROLL_CALL_H

#include "sighting.h"

/**
 * struct tchan_roll_call - one round of questions
 * @round: an answer counts if it was given in this round or a later one
 * @start_ns: when it started. It waits for a second from then, for all CPUs together.
 * @polls_left: ends the wait too, since the clock of a broken kernel may stand still
 */
struct tchan_roll_call {
	int round;
	u64 start_ns;
	unsigned int polls_left;
};

void tchan_roll_call_start(struct tchan_roll_call *call);

/* Does not wait, so that many CPUs can answer at once. It passes over this CPU. */
void tchan_roll_call_ask(unsigned int cpu);

/* Waits for the answer of a CPU that was asked. Without one, @sighting has TCHAN_TASK_SILENT. */
void tchan_roll_call_hear(struct tchan_roll_call *call, unsigned int cpu,
			  struct tchan_sighting *sighting);

/* In the handler of the kernel's NMI watchdog: the registers of what it has stopped, or NULL. */
struct pt_regs *tchan_nmi_regs(void);

int tchan_roll_call_init(void);
void tchan_roll_call_exit(void);

#endif /* _TCHAN_ROLL_CALL_H */
