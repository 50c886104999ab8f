// SPDX-License-Identifier: GPL-2.0
/* Detects the namespaces of a container, and corrects for its clock. */
#include <stdio.h>
#include <sys/stat.h>

#include "container.h"
#include "message.h"

#define NS_PER_SECOND	1000000000ULL
#define TIME_OFFSETS	"/proc/self/timens_offsets"

bool container_has_own(enum namespace_kind kind)
{
	/* The kernel gives each of the host's namespaces a fixed inode number. */
	static const struct {
		const char *path;
		ino_t host_inode;
	} namespaces[] = {
		[NAMESPACE_PID] = { "/proc/self/ns/pid", 0xeffffffcU },
		[NAMESPACE_TIME] = { "/proc/self/ns/time", 0xeffffffaU },
		[NAMESPACE_USER] = { "/proc/self/ns/user", 0xeffffffdU },
	};
	struct stat status;

	return !stat(namespaces[kind].path, &status) &&
	       status.st_ino != namespaces[kind].host_inode;
}

/* A negative offset wraps around here, and wraps back when it is subtracted from the time. */
static u64 read_monotonic_offset(void)
{
	FILE *file = fopen(TIME_OFFSETS, "re");
	char line[128], *rest;
	u64 seconds;

	if (!file || !fgets(line, sizeof(line), file))
		fail("this is a time namespace, and its offset cannot be read from " TIME_OFFSETS);
	fclose(file);
	seconds = strtoll(line + strcspn(line, " "), &rest, 10);
	return seconds * NS_PER_SECOND + strtoull(rest, NULL, 10);
}

u64 container_host_now_ns(void)
{
	static bool has_offset;
	static u64 offset_ns;
	struct timespec now;

	if (!has_offset && container_has_own(NAMESPACE_TIME))
		offset_ns = read_monotonic_offset();
	has_offset = true;
	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * NS_PER_SECOND + now.tv_nsec - offset_ns;
}

void container_require_host_user(void)
{
	if (container_has_own(NAMESPACE_USER))
		fail("the recorder is closed to a user namespace, even to its root; %s",
		     "run tracectl on the host");
}
