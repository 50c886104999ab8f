// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "machine.h"

#define CLOCKSOURCE	"/sys/devices/system/clocksource/clocksource0/current_clocksource"
#define CGROUPS		"/tmp/cgroups"
#define CGROUP		CGROUPS "/limited"

int module_open(const char *name)
{
	struct utsname system;

	uname(&system);
	return file_open(text("/lib/modules/%s/extra/%s.ko", system.release, name), O_RDONLY);
}

int module_try_load(const char *name, const char *parameters)
{
	const int fd = module_open(name);
	const int err = syscall(SYS_finit_module, fd, parameters, 0) ? errno : 0;

	close(fd);
	return err;
}

void module_load(const char *name, const char *parameters)
{
	int err = module_try_load(name, parameters);

	if (err)
		fail("cannot load %s %s: %s", name, parameters, strerror(err));
}

int module_try_unload(const char *name)
{
	return syscall(SYS_delete_module, name, O_NONBLOCK) ? errno : 0;
}

void module_unload(const char *name)
{
	int err;

	WAIT_UNTIL((err = module_try_unload(name)) != EWOULDBLOCK);
	if (err)
		fail("cannot unload %s: %s", name, strerror(err));
}

bool module_is_loaded(const char *name)
{
	return !access(text("/sys/module/%s", name), F_OK);
}

int module_try_command(const char *name, const char *command)
{
	return file_try_write(text("/sys/kernel/debug/%s/command", name), command);
}

void module_command(const char *name, const char *command)
{
	int err = module_try_command(name, command);

	if (err)
		fail("%s: '%s' failed: %s", name, command, strerror(err));
}

bool kernel_is_realtime(void)
{
	return !access("/sys/kernel/realtime", F_OK);
}

const char *mutex_group(void)
{
	return kernel_is_realtime() ? "rtmutex" : "mutex";
}

int cpu_count(void)
{
	return (int)sysconf(_SC_NPROCESSORS_CONF);
}

void cpu_pin(int cpu)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	if (sched_setaffinity(0, sizeof(set), &set))
		fail("cannot move to CPU %d: %m", cpu);
}

void cpu_set_online(int cpu, bool online)
{
	file_write(text("/sys/devices/system/cpu/cpu%d/online", cpu), online ? "1" : "0");
}

char *clocksource(void)
{
	return file_value(CLOCKSOURCE);
}

void clocksource_set(const char *name)
{
	file_write(CLOCKSOURCE, name);
	if (strcmp(clocksource(), name))
		fail("the clock source is %s, not %s", clocksource(), name);
}

long meminfo_kib(const char *key)
{
	return strtol(strstr(file_read("/proc/meminfo").data, key) + strlen(key), NULL, 10);
}

const char *cgroup_create(const char *limit)
{
	if (mkdir(CGROUPS, 0755) || mount("none", CGROUPS, "cgroup2", 0, NULL))
		fail("cannot mount cgroups: %m");
	file_write(CGROUPS "/cgroup.subtree_control", "+memory");
	if (mkdir(CGROUP, 0755))
		fail("cannot make a cgroup: %m");
	file_write(CGROUP "/memory.max", limit);
	return CGROUP;
}

void cgroup_join(const char *cgroup)
{
	file_write(text("%s/cgroup.procs", cgroup), "0");
}

void cgroup_remove(void)
{
	if (!exists(CGROUPS))
		return;
	WAIT_UNTIL(!rmdir(CGROUP) || errno == ENOENT);
	umount(CGROUPS);
	rmdir(CGROUPS);
}

char *kernel_log(void)
{
	struct buffer log = {};
	static int fd = -1;
	char record[8192];
	ssize_t size;

	if (fd < 0) {
		fd = file_open("/dev/kmsg", O_RDONLY | O_NONBLOCK);
		lseek(fd, 0, SEEK_END);
	}
	buffer_add(&log, "", 0);
	while ((size = read(fd, record, sizeof(record))) > 0)
		buffer_add(&log, record, size);
	return log.data;
}

bool small_kernel_fails(const char *command)
{
	const char *kernel = getenv("TC_KERNEL");

	return kernel && strstr("clang kasan kcsan", kernel) && system(command);
}
