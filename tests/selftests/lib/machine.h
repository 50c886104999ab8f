/* SPDX-License-Identifier: GPL-2.0 */
/* The guest: its modules, CPUs, clock and kernel log. */
#ifndef _TC_MACHINE_H
#define _TC_MACHINE_H

#include "util.h"

#define NOBODY	65534
#define PRINTK	"/proc/sys/kernel/printk"

/* The file of one of this project's modules. */
int module_open(const char *name);
/* Without its dependencies. Returns 0 or an errno. */
int module_try_load(const char *name, const char *parameters);
void module_load(const char *name, const char *parameters);
/* Returns 0 or an errno. */
int module_try_unload(const char *name);
/* Waits while the module is in use. */
void module_unload(const char *name);
bool module_is_loaded(const char *name);

/* Writes to a test module's command file. Returns 0 or an errno. */
int module_try_command(const char *name, const char *command);
void module_command(const char *name, const char *command);

bool kernel_is_realtime(void);
/* The group of "locks" that has the waits for a mutex. */
const char *mutex_group(void);

int cpu_count(void);
void cpu_pin(int cpu);
void cpu_set_online(int cpu, bool online);

char *clocksource(void);
void clocksource_set(const char *name);

/* A line of /proc/meminfo, in KiB. @key ends with the colon. */
long meminfo_kib(const char *key);

/* Makes an empty cgroup with this memory.max, and returns its directory. */
const char *cgroup_create(const char *limit);
void cgroup_join(const char *cgroup);
/* Does nothing if there is none. */
void cgroup_remove(void);

/* What the kernel has logged since the last call; nothing at the first. */
char *kernel_log(void);

/* Whether this is one of the small kernels that the tests build, and @command fails on it. */
bool small_kernel_fails(const char *command);

#endif /* _TC_MACHINE_H */
