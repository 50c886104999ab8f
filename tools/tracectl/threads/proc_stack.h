/* SPDX-License-Identifier: GPL-2.0 */
/* What /proc/PID/stack and /proc/PID/syscall say. */
#ifndef TRACECTL_PROC_STACK_H
#define TRACECTL_PROC_STACK_H

#include "symbols/frames.h"

/*
 * Returns the frames in @stack, the text of /proc/PID/stack, which it cuts up. They are looked
 * up with the build ids of the running kernel and its modules.
 */
struct frames proc_frames(char *stack);

/*
 * Says what the system call in @syscall, the text of /proc/PID/syscall, sleeps on. Returns a
 * string to be freed, or NULL. @task is a descriptor for the task's directory.
 */
char *proc_sleeps_on(int task, const char *syscall, const struct frames *frames);

#endif /* TRACECTL_PROC_STACK_H */
