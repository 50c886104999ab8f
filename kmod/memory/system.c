// SPDX-License-Identifier: GPL-2.0
#include <linux/slab.h>

#include "base/arch/crash.h"
#include "base/kernel_file.h"
#include "place.h"
#include "run.h"
#include "system.h"

#define KERNEL_SIZE	(TCHAN_PLACE_SIZE(tchan_kernel_def) + TCHAN_COMMAND_LINE_SIZE)
#define MODULE_SIZE	TCHAN_PLACE_SIZE(tchan_module_def)

/* Place 0 is the kernel's, and those after it are for modules. */
static void *places;
static unsigned int nr_places;

static struct tchan_chunk *place_of(unsigned int number)
{
	return places + (number ? KERNEL_SIZE + (number - 1) * MODULE_SIZE : 0);
}

/* These change seldom, so they do not wait for the heartbeat to be written back. */
static void post(unsigned int number, enum tchan_chunk_type type, const void *body, size_t size)
{
	tchan_place_post(place_of(number), type, number, body, size);
	tchan_arch_write_back(place_of(number), sizeof(struct tchan_chunk) + size);
}

void tchan_system_post_kernel(const u8 *build_id)
{
	const size_t room = TCHAN_COMMAND_LINE_SIZE;
	struct tchan_kernel_def *def = kzalloc(struct_size(def, command_line, room), GFP_KERNEL);
	size_t length;

	if (!def)
		return;
	memcpy(def->build_id, build_id, sizeof(def->build_id));
	/* A whole line ends in a newline, whose place the NUL takes. */
	length = tchan_read_kernel_file("/proc/cmdline", def->command_line, room);
	if (!length)
		def->flags = TCHAN_KERNEL_LINE_UNKNOWN;
	else if (def->command_line[--length] != '\n')
		def->flags = TCHAN_KERNEL_LINE_CUT;
	def->command_line[length] = '\0';
	post(0, TCHAN_CHUNK_KERNEL, def, ALIGN(sizeof(*def) + length + 1, TCHAN_CHUNK_ALIGN));
	kfree(def);
}

int tchan_system_add_module(const struct tchan_module_def *module)
{
	unsigned int number;

	for (number = 1; number < nr_places; number++) {
		if (!place_of(number)->sync) {
			post(number, TCHAN_CHUNK_MODULE, module, sizeof(*module));
			return number;
		}
	}
	tchan_run_count_unlisted(1);
	return -ENOSPC;
}

void tchan_system_remove_module(int number)
{
	if (number < 0)
		tchan_run_count_unlisted(-1);
	else
		post(number, TCHAN_CHUNK_MODULE, NULL, 0);
}

bool tchan_system_read(unsigned int *position, struct tchan_batch *batch)
{
	for (; *position < nr_places && tchan_batch_has_room(batch); ++*position) {
		struct tchan_chunk *copy = tchan_batch_body(batch) - sizeof(*copy);

		if (tchan_place_read(place_of(*position), *position ? MODULE_SIZE : KERNEL_SIZE,
				     copy)) {
			tchan_batch_commit(batch, copy->type, copy->id,
					   tchan_chunk_body_size(copy));
		} else {
			/* The batch may be a bank's tables, where this would pass for damage. */
			memset(copy, 0, *position ? MODULE_SIZE : KERNEL_SIZE);
		}
	}
	return *position == nr_places;
}

void tchan_system_set_area(void *area, size_t size)
{
	places = area;
	nr_places = 1 + (size - KERNEL_SIZE) / MODULE_SIZE;
}
