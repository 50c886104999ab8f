/* SPDX-License-Identifier: GPL-2.0 */
/* Reading this x86 machine's memory map. */
#ifndef TRACECTL_MACHINE_H
#define TRACECTL_MACHINE_H

#include "placement.h"

bool machine_is_x86(void);

/* Fails unless the real addresses can be seen. */
struct memory_map machine_map(void);
void machine_map_free(struct memory_map *map);

#endif /* TRACECTL_MACHINE_H */
