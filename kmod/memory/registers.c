// SPDX-License-Identifier: GPL-2.0
#include <linux/sched.h>

#include "base/arch/registers.h"
#include "registers.h"

#define PLACE_SIZE	TCHAN_PLACE_SIZE(tchan_registers_def)

static void *places;

void tchan_registers_post(bool is_first, const struct pt_regs *regs, u32 stack)
{
	static unsigned long posting;
	struct tchan_registers_def def = { .pid = current->pid, .stack = stack };
	const unsigned int index = !is_first;

	def.count = tchan_arch_dwarf_registers(regs, def.values);
	/* Several CPUs may oops together, and a place has one writer. */
	if (test_and_set_bit_lock(index, &posting))
		return;
	tchan_place_post(places + index * PLACE_SIZE, TCHAN_CHUNK_REGISTERS, index, &def,
			 sizeof(def));
	clear_bit_unlock(index, &posting);
}

bool tchan_registers_read(unsigned int *position, struct tchan_batch *batch)
{
	const unsigned int count = TCHAN_REGISTERS_SIZE / PLACE_SIZE;
	u64 copy[PLACE_SIZE / sizeof(u64)];

	for (; *position < count && tchan_batch_has_room(batch); ++*position)
		if (tchan_place_read(places + *position * PLACE_SIZE, PLACE_SIZE, copy))
			tchan_batch_copy(batch, (const void *)copy);
	return *position == count;
}

void tchan_registers_set_area(void *area)
{
	places = area;
}
