/* SPDX-License-Identifier: GPL-2.0 */
/* Reading this machine's memory map, and counting its CPUs. */
#ifndef TRACECTL_MACHINE_H
#define TRACECTL_MACHINE_H

#include "placement.h"

bool machine_is_x86(void);
bool machine_has_reserve_mem(void);
unsigned int machine_cpus(void);

/* Fails unless the real addresses can be seen. */
struct memory_map machine_map(void);
void machine_map_free(struct memory_map *map);

#endif /* TRACECTL_MACHINE_H */
