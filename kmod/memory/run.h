/* SPDX-License-Identifier: GPL-2.0 */
/* The state of the recorder as a whole. Any context, but for init and exit. */
#ifndef _TCHAN_RUN_H
#define _TCHAN_RUN_H

#include <linux/types.h>
#include <uapi/linux/tracechan_image.h>

struct tchan_bank;

/* Returns false if the recorder was frozen already. It then keeps its first reason. */
bool tchan_run_freeze(enum tchan_frozen reason);

/* As that, but it also returns true if it has made the pause of an oops last. */
bool tchan_run_freeze_for(const struct tchan_trigger_note *note);

/* Whether a panic has asked for a freeze, even if the recorder was frozen already. */
bool tchan_run_is_panicking(void);
void tchan_run_thaw(void);
enum tchan_frozen tchan_run_frozen(void);

/* When the present freeze began, or 0 if there is none. */
u64 tchan_run_frozen_since(void);

/* A pause is a freeze for an oops. Resuming ends it, unless a lasting freeze came meanwhile. */
void tchan_run_pause(void);
void tchan_run_resume(void);

/* Notes that the lead-up to the freeze at @frozen_ns need not be kept again after a reboot. */
void tchan_run_note_kept(u64 frozen_ns);

/* Notes that this freeze holds the only lead-up to an oops. 0 takes that back. */
void tchan_run_note_waiting(u64 frozen_ns);

/*
 * An oops is how the run ends, until the machine is known to have survived it. Further ones
 * in that time are taken for its consequences, and for those this returns false.
 */
bool tchan_run_oops(const char *reason);
void tchan_run_survived(void);

/* Saves how the run ends. A panic and an emergency restart are final. @message may be NULL. */
void tchan_run_end(enum tchan_ending ending, const char *message);

/* Takes back a shutdown, since the machine has woken up instead. */
void tchan_run_go_on(void);

/* Notes that a hibernation has taken its snapshot, or that the hibernation is over. */
void tchan_run_note_snapshot(bool taken);

/* Saves the clocks and counters, and that the machine is still running. */
void tchan_run_heartbeat(void);

void tchan_run_count_refusal(void);
/* With @at_once, the count does not wait for the heartbeat to be saved. */
void tchan_run_count_held_refusal(bool at_once);
void tchan_run_count_dictionary_miss(void);
void tchan_run_count_eviction(u64 records);
void tchan_run_count_untraced(void);
void tchan_run_count_unnamed(int change);
void tchan_run_count_unlisted(int change);

/* Saves a flag of taint that the kernel is about to set, since a reset may follow at once. */
void tchan_run_note_taint(unsigned int flag);

/* The bank that has the run's header. It is of size 0 if the run is in ordinary memory. */
const struct tchan_bank *tchan_run_home(void);

/* The number by which a block tells which run wrote it. */
u32 tchan_run_number(void);

void tchan_run_describe(struct tchan_run *run);

/* Changes a description to show the latest freeze, even if that has ended. */
void tchan_run_describe_freeze(struct tchan_run *run);

int tchan_run_init(void);
void tchan_run_exit(void);

#endif /* _TCHAN_RUN_H */
