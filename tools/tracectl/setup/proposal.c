// SPDX-License-Identifier: GPL-2.0
/* Works out which RAM to reserve on this machine, and the kernel's parameters for that. */
#include <stdio.h>

#include "kernel/module.h"
#include "util/container.h"
#include "util/message.h"
#include "machine.h"
#include "proposal.h"

static void write_size(char text[SIZE_TEXT], u64 size)
{
	snprintf(text, SIZE_TEXT, "%llu%c", size >> (size % MIB ? 10 : 20), size % MIB ? 'K' : 'M');
}

static struct span choose(const struct memory_map *map, struct span wanted, struct span present)
{
	const struct span own = placement_own(map);
	const bool keeps_own = own.size && !placement_is_near_program(own);
	const char *refusal;
	struct span span = wanted;

	if (!span.size)
		span.size = keeps_own ? own.size : placement_default_size(machine_cpus());
	if (span.start) {
		refusal = placement_refusal(map, span, present);
		if (refusal)
			fail("cannot reserve %lluK at %#llx: %s", span.size >> 10, span.start,
			     refusal);
		return span;
	}
	if (keeps_own && span.size <= own.size)
		return (struct span){ own.start, span.size };
	wanted = placement_choose(map, span.size);
	if (!wanted.size)
		fail("this machine has no safe range of %lluK; try a smaller --size, or more RAM",
		     span.size >> 10);
	return wanted;
}

/*
 * The usual form, SIZE$ADDRESS, does not get through a shell, and kdump-tools passes the command
 * line through one. The kdump kernel then takes what is left for a limit on all its RAM.
 *
 * SIZE%ADDRESS-1+2 has no $, but the kernel's decompressor takes it for such a limit too. It then
 * gives up its random address, or picks one inside the range. So the first item here marks the
 * range as ACPI data (type 3), which the decompressor avoids. The empty item ends its parsing, but
 * not the kernel's. The last item turns the range into reserved memory (type 2).
 */
static void write_memmap(struct proposal *proposal, struct span span)
{
	char size[SIZE_TEXT];

	write_size(size, span.size);
	snprintf(proposal->reservation, sizeof(proposal->reservation),
		 "memmap=%s#%#llx,,%s%%%#llx-3+2", size, span.start, size, span.start);
}

static void propose_by_address(struct proposal *proposal, const struct memory_map *map,
			       struct span wanted)
{
	const struct span own = placement_own(map);
	struct span region;

	proposal->present = own.size ? placement_reservation(map, own) : own;
	region = choose(map, wanted, proposal->present);
	proposal->region = region;
	proposal->reserved = own.size && placement_reservation(map, region).size;
	write_size(proposal->size, region.size);
	/* The rest of a reservation that is kept as it is may be someone else's. */
	write_memmap(proposal, region.start == own.start && region.size == own.size ?
			       proposal->present : region);
	snprintf(proposal->parameters, sizeof(proposal->parameters),
		 "%s tracechan.mem_address=%#llx tracechan.mem_size=%s", proposal->reservation,
		 region.start, proposal->size);
}

static void propose_by_name(struct proposal *proposal, struct span wanted)
{
	if (wanted.start)
		fail_usage("--address: only x86 can reserve RAM by its address");
	proposal->region.size = wanted.size ?: proposal->recorder.region_size ?:
				placement_default_size(machine_cpus());
	write_size(proposal->size, proposal->region.size);
	snprintf(proposal->reservation, sizeof(proposal->reservation),
		 "reserve_mem=%s:2M:tracechan", proposal->size);
	snprintf(proposal->parameters, sizeof(proposal->parameters),
		 "%s tracechan.mem_name=tracechan", proposal->reservation);
}

struct proposal proposal_make(struct span wanted)
{
	struct proposal proposal = { .has_memmap = machine_is_x86() };
	struct memory_map map;

	container_require_host_user();
	map = machine_map();
	proposal.named = placement_is_by_name(&map);
	proposal.loaded = module_is_loaded();
	if (proposal.loaded)
		proposal.recorder = kernel_recorder();
	if (proposal.has_memmap)
		propose_by_address(&proposal, &map, wanted);
	else
		propose_by_name(&proposal, wanted);
	machine_map_free(&map);
	return proposal;
}
