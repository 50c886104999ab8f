// SPDX-License-Identifier: GPL-2.0
/* The tree of "tracectl locks". Stacks go by names, so that a reloaded driver's add up. */
#include <stdint.h>
#include <stdio.h>

#include "blame.h"

const char *const blame_key_names[NR_BLAME_KEYS] = {
	[BLAME_LOCK] = "lock",
	[BLAME_WAITER] = "waiter",
	[BLAME_WAITER_STACK] = "waiter-stack",
	[BLAME_HOLDER] = "holder",
	[BLAME_HOLDER_STACK] = "holder-stack",
};

struct known_stack {
	const struct tchan_stack_info *stack;
	const struct subject *subject;
};

static int compare_frames(const struct frame *a, const struct frame *b)
{
	return strcmp(a->function, b->function) ?: strcmp(a->module ?: "", b->module ?: "") ?:
	       order(a->line, b->line);
}

static int compare_subjects(const void *left, const void *right)
{
	const struct subject *a = left, *b = right;
	int result;

	if (!a || !b)
		return order(!a, !b);
	result = order(a->id, b->id) ?: strcmp(a->name, b->name) ?: strcmp(a->kind, b->kind);
	for (size_t i = 0; !result && i < MIN(a->frames.count, b->frames.count); i++)
		result = compare_frames(a->frames.items[i], b->frames.items[i]);
	return result ?: order(a->frames.count, b->frames.count);
}

static int compare_known_stacks(const void *left, const void *right)
{
	const struct known_stack *a = left, *b = right;

	return order((uintptr_t)a->stack, (uintptr_t)b->stack);
}

static int compare_nodes(const void *left, const void *right)
{
	const struct blame_node *a = left, *b = right;

	return order((uintptr_t)a->subject, (uintptr_t)b->subject);
}

static int by_total(const void *left, const void *right)
{
	const struct blame_node *a = *(void *const *)left, *b = *(void *const *)right;

	return order(b->total_ns, a->total_ns) ?: compare_subjects(a->subject, b->subject);
}

const struct subject *blame_subject(struct blame *blame, const struct subject *key)
{
	return set_item(&blame->subjects, key, sizeof(*key), compare_subjects);
}

const struct subject *blame_stack(struct blame *blame, const struct tchan_stack_info *stack)
{
	struct known_stack *known;
	struct subject key = {};

	if (!stack)
		return NULL;
	known = set_item(&blame->stacks, &(struct known_stack){ .stack = stack }, sizeof(*known),
			 compare_known_stacks);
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

static void add_to_node(struct blame_node *node, u64 wait, u64 ns)
{
	if (node->last_wait != wait) {
		node->last_wait = wait;
		node->last_ns = 0;
		node->count++;
	}
	add_up(&node->last_ns, ns);
	add_up(&node->total_ns, ns);
	node->max_ns = MAX(node->max_ns, node->last_ns);
}

void blame_add(struct blame *blame, u64 wait, const struct subject *const subjects[NR_BLAME_KEYS],
	       u64 ns)
{
	struct blame_node *node = &blame->root;

	if (!subjects[BLAME_HOLDER])
		add_up(&blame->unknown_ns, ns);
	add_to_node(node, wait, ns);
	for (size_t i = 0; i < blame->options.nr_keys; i++) {
		const struct blame_node key = { .subject = subjects[blame->options.keys[i]] };

		node = set_item(&node->children, &key, sizeof(key), compare_nodes);
		add_to_node(node, wait, ns);
	}
}

struct blame_node **blame_children(struct blame_node *node, size_t *count)
{
	return set_sorted(&node->children, by_total, count);
}

/* No deeper than there are keys. */
static void free_children(struct blame_node *node) /* NOLINT(misc-no-recursion) */
{
	size_t count;
	struct blame_node **children = blame_children(node, &count);

	while (count--)
		free_children(children[count]);
	set_free(&node->children);
}

void blame_free(struct blame *blame)
{
	struct subject **subjects = (struct subject **)blame->subjects.pointers.data;

	free_children(&blame->root);
	for (size_t i = 0; i < blame->subjects.pointers.length / sizeof(void *); i++)
		frames_free(&subjects[i]->frames);
	set_free(&blame->subjects);
	set_free(&blame->stacks);
}
