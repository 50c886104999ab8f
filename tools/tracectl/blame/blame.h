/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The figures of "tracectl locks" and "tracectl sleeps": time spent waiting, in a tree with a level
 * for each key. For a sleep, the state stands in the place of the lock, and the waker in that of
 * the holder.
 */
#ifndef TRACECTL_BLAME_H
#define TRACECTL_BLAME_H

#include "symbols/frames.h"
#include "util/buffer.h"
#include "util/map.h"

enum blame_key {
	BLAME_LOCK,
	BLAME_WAITER,
	BLAME_WAITER_STACK,
	BLAME_HOLDER,
	BLAME_HOLDER_STACK,
	NR_BLAME_KEYS
};

/**
 * struct blame_key_words - what a key is called
 * @option: in --by, or NULL if the command has no such key
 * @json: in JSON
 * @role: before a subject in text
 */
struct blame_key_words {
	const char *option;
	const char *json;
	const char *role;
};

/**
 * struct blame_topic - what differs between the two commands
 * @channel: the channel that has the records
 * @wait: the word for one wait
 * @holder: the word for who is to blame
 * @row_type: the type of a row in JSON
 * @default_keys: as for --by
 * @keys: the names of the keys
 */
struct blame_topic {
	const char *channel;
	const char *wait;
	const char *holder;
	const char *row_type;
	const char *default_keys;
	struct blame_key_words keys[NR_BLAME_KEYS];
};

enum blame_format { BLAME_TEXT, BLAME_JSON, BLAME_FOLDED };

/**
 * struct blame_options - what to sum up, and how to show it
 * @topic: the command's
 * @keys: the outermost first, and each at most once
 * @nr_keys: how many there are
 * @format: that of the output
 * @min_wait_ns: shorter waits are left out
 * @top: how many entries of the first level to show, or 0 for all of every level
 */
struct blame_options {
	const struct blame_topic *topic;
	enum blame_key keys[NR_BLAME_KEYS];
	size_t nr_keys;
	enum blame_format format;
	u64 min_wait_ns;
	u64 top;
};

/**
 * struct subject - a lock, a task or a stack. Each exists once, and NULL is an unknown one.
 * @name: the name of a lock or a task. For a stack it is empty, or says why the stack is lost.
 * @kind: the kind of a lock, and otherwise empty
 * @id: a task's thread id, or what tells locks of one name apart
 * @frames: the frames of a stack. Two stacks are the same subject if they have the same
 *	functions, and the same lines where those are known.
 * @taken_in: for a lock without a name, the function that has waited longest for it; or NULL
 * @longest_ns: the length of that wait
 */
struct subject {
	char name[TCHAN_LOCK_NAME_SIZE];
	char kind[TCHAN_GROUP_SIZE];
	u32 id;
	struct frames frames;
	const struct frame *taken_in;
	u64 longest_ns;
};

/**
 * struct blame_node - the waits, or parts of waits, that have some subjects in common
 * @subject: the subject that this node has in addition to those of its parent
 * @children: the nodes of the next level, by their subjects
 * @count: how many waits have a part here
 * @total_ns: the sum of those parts
 * @max_ns: the most that one wait has here
 * @last_wait: the number of the wait that was last added to
 * @last_ns: how much of that wait is here so far
 */
struct blame_node {
	const struct subject *subject;
	struct map children;
	u64 count;
	u64 total_ns;
	u64 max_ns;
	u64 last_wait;
	u64 last_ns;
};

/**
 * struct blame - set @options; the rest starts as zeros
 * @options: from the command line
 * @root: every wait
 * @subjects: every subject that a node names
 * @stacks: the subject of each recorded stack
 * @unknown_ns: the part of @root's time for which no holder is known
 * @lost: records that are missing or cannot be read
 * @untracked: waits that the recorder could not follow
 * @for_children: sleeps that are left out, since they only waited for other tasks that count
 * @open: waits that had not ended
 * @oldest_open_ns: the age of the oldest of them, when its run ended or was dumped
 * @end_ns: the latest time that the present run is known to reach
 * @stackless: records whose stack did not fit in the table
 * @damaged: the input is damaged or cut off, so more may be missing than @lost says
 */
struct blame {
	struct blame_options options;
	struct blame_node root;
	struct map subjects;
	struct map stacks;
	u64 unknown_ns;
	u64 lost;
	u64 untracked;
	u64 for_children;
	u64 open;
	u64 oldest_open_ns;
	u64 end_ns;
	u64 stackless;
	bool damaged;
};

/* Returns the one subject that equals @key, which is a lock or a task, or the one for @stack. */
struct subject *blame_subject(struct blame *blame, const struct subject *key);
const struct subject *blame_stack(struct blame *blame, const struct tchan_stack_info *stack);

/* Returns the task that has recorded @event. */
const struct subject *blame_recorder(struct blame *blame, const struct tchan_event *event);

/* Counts the losses and the damage. Returns whether @event is a record of the topic's channel. */
bool blame_take_event(struct blame *blame, const struct tchan_event *event);

/* Counts a wait that began at @start_ns, and had not ended by @blame->end_ns. */
void blame_count_open(struct blame *blame, u64 start_ns);

/*
 * Adds @ns of the wait numbered @wait. Waits are numbered from 1, and all the parts of one
 * wait must be added before those of the next.
 */
void blame_add(struct blame *blame, u64 wait, const struct subject *const subjects[NR_BLAME_KEYS],
	       u64 ns);

/* Returns an array of the node's children, the longest total first. The caller frees it. */
struct blame_node **blame_children(const struct blame_node *node);

void blame_print(struct blame *blame);
void blame_free(struct blame *blame);

#endif /* TRACECTL_BLAME_H */
