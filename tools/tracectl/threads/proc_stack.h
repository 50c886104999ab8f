/* SPDX-License-Identifier: GPL-2.0 */
/* What /proc/PID/stack and /proc/PID/syscall say. */
#ifndef TRACECTL_PROC_STACK_H
#define TRACECTL_PROC_STACK_H

#include "symbols/frames.h"

/* From the text of the first, which it cuts up, with the running kernel's build ids. */
struct frames proc_frames(char *stack);

/*
 * What the system call in the text of the second sleeps on, or NULL; the caller frees it.
 * @task is the task's directory.
 */
char *proc_sleeps_on(int task, const char *syscall, const struct frames *frames);

#endif /* TRACECTL_PROC_STACK_H */
