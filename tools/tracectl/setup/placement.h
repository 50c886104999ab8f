/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Chooses the RAM to reserve on an x86 machine. These functions look only at their arguments,
 * so that tests can give them any machine's memory map.
 */
#ifndef TRACECTL_PLACEMENT_H
#define TRACECTL_PLACEMENT_H

#include "lib/text/platform.h"

#define MIB	(1ULL << 20)
#define GIB	(1ULL << 30)

/* The sizes and the alignment of a region that the module accepts. */
#define REGION_MIN	MIB
#define REGION_MAX	(4 * GIB)
#define REGION_PAGE	4096

/* A range of physical addresses. */
struct span {
	u64 start;
	u64 size;
};

/**
 * struct memory_map - what the kernel tells of a machine
 * @firmware: the RAM that the firmware reported at boot, in any order
 * @nr_firmware: how many ranges
 * @iomem: the text of /proc/iomem
 * @cmdline: the text of /proc/cmdline
 * @options: tracechan's own, from modprobe.d and the kernel's command line
 * @initrd: where the boot loader put it
 */
struct memory_map {
	const struct span *firmware;
	size_t nr_firmware;
	const char *iomem;
	const char *cmdline;
	const char *options;
	struct span initrd;
};

u64 placement_default_size(unsigned int cpus);

/* Chooses a new range of @size bytes. The result's size is 0 if there is no safe range. */
struct span placement_choose(const struct memory_map *map, u64 size);

/*
 * Whether @span lies where UEFI often loads a program. The firmware's map shows that memory as
 * free, once the program has ended.
 */
bool placement_is_near_program(struct span span);

/* Returns why a range that the user chose cannot be had, or NULL. @own is already tracechan's. */
const char *placement_refusal(const struct memory_map *map, struct span span, struct span own);

/* Whether the module's options have mem_name=. */
bool placement_is_by_name(const struct memory_map *map);

/*
 * The reserved range that is known to be tracechan's: the one that the module uses, or else
 * the one that its options name. Any other may fence off faulty RAM, or belong to a driver
 * that is not loaded now. Its size is 0 if there is none.
 */
struct span placement_own(const struct memory_map *map);

/* The memmap= range that holds @span. Its size is 0 if there is none. */
struct span placement_reservation(const struct memory_map *map, struct span span);

#endif /* TRACECTL_PLACEMENT_H */
