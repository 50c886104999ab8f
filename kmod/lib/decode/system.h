/* SPDX-License-Identifier: GPL-2.0 */
/* What an image says of the system that it was taken on, and of that system's tasks. May sleep. */
#ifndef _TCHAN_LIB_SYSTEM_H
#define _TCHAN_LIB_SYSTEM_H

#include "store.h"

/**
 * struct tchan_system - the kernel and its modules, as the latest image of a run has them
 * @has_kernel: the next three are valid
 * @build_id: the kernel's
 * @flags: TCHAN_KERNEL_*
 * @command_line: ended by a NUL
 * @modules: the modules, each with its name ended by a NUL
 * @nr_modules: how many there are
 * @capacity: how many @modules has room for
 */
struct tchan_system {
	bool has_kernel;
	u8 build_id[TCHAN_BUILD_ID_SIZE];
	u32 flags;
	char command_line[TCHAN_COMMAND_LINE_SIZE];
	struct tchan_module_def *modules;
	size_t nr_modules;
	size_t capacity;
};

/**
 * struct tchan_snapshot_info - the snapshot of the current image
 * @has_head: @head is valid. Damage may have taken it, and left the tasks.
 * @head: the snapshot as a whole
 * @tasks: in the image's order. Their names need not end in a NUL.
 * @nr_tasks: how many there are
 * @capacity: how many @tasks has room for
 * @blockers: what some of the tasks wait for. Their strings need not end in a NUL either.
 * @nr_blockers: how many there are
 * @blockers_capacity: how many @blockers has room for
 */
struct tchan_snapshot_info {
	bool has_head;
	struct tchan_snapshot head;
	struct tchan_task_def *tasks;
	size_t nr_tasks;
	size_t capacity;
	struct tchan_blocker_def *blockers;
	size_t nr_blockers;
	size_t blockers_capacity;
};

/**
 * struct tchan_surroundings - the decoder's state for these; it starts as all zeros
 * @system: that of the current run, or NULL. Those of earlier runs stay as they were.
 * @is_old: @system is from an earlier image than the current one
 * @snapshot: that of the current image
 */
struct tchan_surroundings {
	struct tchan_system *system;
	bool is_old;
	struct tchan_snapshot_info snapshot;
};

void tchan_surroundings_start_image(struct tchan_surroundings *surroundings);

/*
 * Takes a TCHAN_CHUNK_KERNEL, a TCHAN_CHUNK_MODULE, or a chunk of a snapshot.
 * Returns 0, -EBADMSG for a malformed one, -E2BIG or -ENOMEM.
 */
int tchan_surroundings_add(struct tchan_surroundings *surroundings, struct tchan_store *store,
			   const struct tchan_chunk *chunk);

#endif /* _TCHAN_LIB_SYSTEM_H */
