// SPDX-License-Identifier: GPL-2.0
#include "lib/image/chunk.h"
#include "system.h"

/* Several times as many modules, or tasks, as a recorder has room for. */
#define MAX_ITEMS	16384
#define MIN_ITEMS	16

void tchan_surroundings_start_image(struct tchan_surroundings *surroundings)
{
	/* The image may be of another run, and then this run's system has to stay. */
	surroundings->is_old = true;
	surroundings->snapshot.has_head = false;
	surroundings->snapshot.nr_tasks = 0;
	surroundings->snapshot.nr_blockers = 0;
}

/* Returns the array @items, with the first @size bytes of @chunk's body added; or NULL. */
static void *append(void *items, size_t *count, size_t *capacity, size_t size,
		    const struct tchan_chunk *chunk, struct tchan_store *store, int *err)
{
	void *old = items;

	if (tchan_chunk_body_size(chunk) < size || *count == MAX_ITEMS) {
		*err = *count == MAX_ITEMS ? -E2BIG : -EBADMSG;
		return NULL;
	}
	if (*count == *capacity) {
		items = tchan_store_alloc(store, tchan_max(2 * *count, MIN_ITEMS) * size, err);
		if (!items)
			return NULL;
		*capacity = tchan_max(2 * *count, MIN_ITEMS);
		if (old) {
			memcpy(items, old, *count * size);
			tchan_store_free(store, old);
		}
	}
	memcpy(items + (*count)++ * size, (const void *)(chunk + 1), size);
	return items;
}

static int add_kernel(struct tchan_system *system, const struct tchan_chunk *chunk)
{
	const struct tchan_kernel_def *def = (const void *)(chunk + 1);
	const size_t size = tchan_chunk_body_size(chunk);
	const char *end;
	size_t length;

	end = size > sizeof(*def) ? memchr(def->command_line, 0, size - sizeof(*def)) : NULL;
	if (!end)
		return -EBADMSG;
	length = tchan_min((size_t)(end - def->command_line), sizeof(system->command_line) - 1);
	system->has_kernel = true;
	memcpy(system->build_id, def->build_id, sizeof(system->build_id));
	system->flags = def->flags | (def->command_line[length] ? TCHAN_KERNEL_LINE_CUT : 0);
	memcpy(system->command_line, def->command_line, length);
	system->command_line[length] = '\0';
	return 0;
}

static int add_module(struct tchan_system *system, struct tchan_store *store,
		      const struct tchan_chunk *chunk)
{
	int err = 0;
	struct tchan_module_def *modules = append(system->modules, &system->nr_modules,
						  &system->capacity, sizeof(*modules), chunk, store,
						  &err);

	if (!modules)
		return err;
	modules[system->nr_modules - 1].name[sizeof(modules->name) - 1] = '\0';
	system->modules = modules;
	return 0;
}

static int add_to_system(struct tchan_surroundings *surroundings, struct tchan_store *store,
			 const struct tchan_chunk *chunk)
{
	struct tchan_system *system = surroundings->system;
	int err = 0;

	if (!system)
		system = tchan_store_alloc(store, sizeof(*system), &err);
	if (!system)
		return err;
	if (surroundings->is_old)
		system->nr_modules = 0;
	surroundings->is_old = false;
	surroundings->system = system;
	return chunk->type == TCHAN_CHUNK_KERNEL ? add_kernel(system, chunk) :
						   add_module(system, store, chunk);
}

int tchan_surroundings_add(struct tchan_surroundings *surroundings, struct tchan_store *store,
			   const struct tchan_chunk *chunk)
{
	struct tchan_snapshot_info *snapshot = &surroundings->snapshot;
	int err = 0;

	switch (chunk->type) {
	case TCHAN_CHUNK_SNAPSHOT:
		if (tchan_chunk_body_size(chunk) < sizeof(snapshot->head))
			return -EBADMSG;
		memcpy(&snapshot->head, (const void *)(chunk + 1), sizeof(snapshot->head));
		snapshot->has_head = true;
		return 0;
	case TCHAN_CHUNK_TASK:
		snapshot->tasks = append(snapshot->tasks, &snapshot->nr_tasks, &snapshot->capacity,
					 sizeof(*snapshot->tasks), chunk, store, &err) ?:
				  snapshot->tasks;
		return err;
	case TCHAN_CHUNK_BLOCKER:
		snapshot->blockers = append(snapshot->blockers, &snapshot->nr_blockers,
					    &snapshot->blockers_capacity,
					    sizeof(*snapshot->blockers), chunk, store, &err) ?:
				     snapshot->blockers;
		return err;
	default:
		return add_to_system(surroundings, store, chunk);
	}
}
