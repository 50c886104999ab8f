// SPDX-License-Identifier: GPL-2.0
/*
 * Builds the tree. Stacks are compared by the names of their functions, so that the stacks of a
 * reloaded driver add up with its earlier ones.
 */
#include <stdint.h>
#include <stdio.h>

#include "util/arith.h"
#include "blame.h"

struct known_stack {
	const struct tchan_stack_info *stack;
	const struct subject *subject;
};

static int compare_frames(const struct frame *a, const struct frame *b)
{
	return strcmp(a->function, b->function) ?: strcmp(a->module ?: "", b->module ?: "") ?:
	       compare_u64(a->line, b->line);
}

static int compare_subjects(const void *left, const void *right)
{
	const struct subject *a = left, *b = right;
	int result;

	if (!a || !b)
		return compare_u64(!a, !b);
	result = compare_u64(a->id, b->id) ?: strcmp(a->name, b->name) ?: strcmp(a->kind, b->kind);
	for (size_t i = 0; !result && i < MIN(a->frames.count, b->frames.count); i++)
		result = compare_frames(a->frames.items[i], b->frames.items[i]);
	return result ?: compare_u64(a->frames.count, b->frames.count);
}

static int compare_known_stacks(const void *left, const void *right)
{
	const struct known_stack *a = left, *b = right;

	return compare_u64((uintptr_t)a->stack, (uintptr_t)b->stack);
}

static int compare_nodes(const void *left, const void *right)
{
	const struct blame_node *a = left, *b = right;

	return compare_u64((uintptr_t)a->subject, (uintptr_t)b->subject);
}

static void release_subject(void *subject)
{
	frames_free(&((struct subject *)subject)->frames);
}

static void release_node(void *node);

static const struct map_type subject_map = {
	.item_size = sizeof(struct subject),
	.compare = compare_subjects,
	.release = release_subject,
};

static const struct map_type stack_map = {
	.item_size = sizeof(struct known_stack),
	.compare = compare_known_stacks,
};

static const struct map_type node_map = {
	.item_size = sizeof(struct blame_node),
	.compare = compare_nodes,
	.release = release_node,
};

static void release_node(void *node)
{
	map_clear(&((struct blame_node *)node)->children, &node_map);
}

static int by_total(const void *left, const void *right)
{
	const struct blame_node *a = left, *b = right;

	return compare_u64(b->total_ns, a->total_ns) ?: compare_subjects(a->subject, b->subject);
}

struct subject *blame_subject(struct blame *blame, const struct subject *key)
{
	return map_find_or_add(&blame->subjects, &subject_map, key);
}

const struct subject *blame_stack(struct blame *blame, const struct tchan_stack_info *stack)
{
	struct known_stack *known;
	struct subject key = {};

	if (!stack)
		return NULL;
	blame->stackless += stack->table_full;
	known = map_find_or_add(&blame->stacks, &stack_map,
				&(struct known_stack){ .stack = stack });
	if (known->subject)
		return known->subject;

	key.frames = frames_of(stack);
	if (!key.frames.count)
		snprintf(key.name, sizeof(key.name),
			 stack->table_full ? "table full" : "undefined");
	known->subject = blame_subject(blame, &key);
	if (known->subject->frames.items != key.frames.items)
		frames_free(&key.frames);
	return known->subject;
}

const struct subject *blame_recorder(struct blame *blame, const struct tchan_event *event)
{
	const bool by_task = event->context == TCHAN_CONTEXT_TASK;
	struct subject task = { .id = by_task ? event->pid : 0 };

	snprintf(task.name, sizeof(task.name), "%s", by_task ? event->comm : "(interrupt)");
	return blame_subject(blame, &task);
}

bool blame_take_event(struct blame *blame, const struct tchan_event *event)
{
	if (event->type == TCHAN_EVENT_DAMAGE)
		blame->damaged = true;
	else
		blame->end_ns = MAX(blame->end_ns, event->time_ns);
	if (!event->channel || strcmp(event->channel->name, blame->options.topic->channel))
		return false;
	if (event->type != TCHAN_EVENT_LOST && tchan_site_is_real(event->site))
		return true;
	add_saturating(&blame->lost, event->type == TCHAN_EVENT_LOST ? event->count : 1);
	return false;
}

void blame_count_open(struct blame *blame, u64 start_ns)
{
	blame->open++;
	if (blame->end_ns > start_ns)
		blame->oldest_open_ns = MAX(blame->oldest_open_ns, blame->end_ns - start_ns);
}

static void add_to_node(struct blame_node *node, u64 wait, u64 ns)
{
	if (node->last_wait != wait) {
		node->last_wait = wait;
		node->last_ns = 0;
		node->count++;
	}
	add_saturating(&node->last_ns, ns);
	add_saturating(&node->total_ns, ns);
	node->max_ns = MAX(node->max_ns, node->last_ns);
}

void blame_add(struct blame *blame, u64 wait, const struct subject *const subjects[NR_BLAME_KEYS],
	       u64 ns)
{
	struct blame_node *node = &blame->root;

	if (!subjects[BLAME_HOLDER])
		add_saturating(&blame->unknown_ns, ns);
	add_to_node(node, wait, ns);
	for (size_t i = 0; i < blame->options.nr_keys; i++) {
		const struct blame_node key = { .subject = subjects[blame->options.keys[i]] };

		node = map_find_or_add(&node->children, &node_map, &key);
		add_to_node(node, wait, ns);
	}
}

struct blame_node **blame_children(const struct blame_node *node)
{
	return map_sorted(&node->children, by_total);
}

void blame_free(struct blame *blame)
{
	release_node(&blame->root);
	map_clear(&blame->subjects, &subject_map);
	map_clear(&blame->stacks, &stack_map);
}
