/* SPDX-License-Identifier: GPL-2.0 */
/* Works out which RAM to reserve on this machine, and the kernel's parameters for that. */
#ifndef TRACECTL_PROPOSAL_H
#define TRACECTL_PROPOSAL_H

#include "kernel/recorder.h"
#include "placement.h"

#define SIZE_TEXT	24

/**
 * struct proposal - the RAM to reserve, and the state that it was worked out from
 * @has_memmap: the kernel takes memmap=, as only x86 does
 * @named: the module's options have mem_name=
 * @loaded: the module is loaded
 * @recorder: the recorder's state, or zeros if the module is not loaded
 * @present: the memmap= range that the running kernel has for tracechan, if it has one
 * @region: the proposed range; without @has_memmap, only its size is set
 * @reserved: the running kernel has reserved @region
 * @size: the size of @region, as text
 * @reservation: the parameter that reserves @region, and maybe more
 * @parameters: that parameter, and then those of the module
 */
struct proposal {
	bool has_memmap;
	bool named;
	bool loaded;
	struct recorder recorder;
	struct span present;
	struct span region;
	bool reserved;
	char size[SIZE_TEXT];
	char reservation[128];
	char parameters[256];
};

/* @wanted has what the user chose. A size of 0 is to suit the CPUs, and a start of 0 is free. */
struct proposal proposal_make(struct span wanted);

#endif /* TRACECTL_PROPOSAL_H */
