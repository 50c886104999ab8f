// SPDX-License-Identifier: GPL-2.0
/* Follows the holders from a task that waits, and lists them. */
#include <stdio.h>

#include "chain.h"
#include "plumbing.h"

const struct thread *chain_end(const struct thread *thread)
{
	while (!thread->deadlocked && thread_blocker(thread))
		thread = thread_blocker(thread);
	return thread;
}

struct longest_chain {
	const struct thread *through;
	const struct thread *start;
	size_t links;
};

static void find_longest_chain(void *item, void *context)
{
	struct longest_chain *longest = context;
	const struct thread *thread = item;
	size_t links = 0;

	for (; thread && thread != longest->through && !thread->deadlocked; links++)
		thread = thread_blocker(thread);
	if (thread == longest->through && links > longest->links) {
		longest->start = item;
		longest->links = links;
	}
}

const struct thread *chain_start(const struct threads *threads, const struct thread *thread)
{
	struct longest_chain longest = { .through = thread, .start = thread };

	map_for_each(&threads->tasks, find_longest_chain, &longest);
	return longest.start;
}

struct phrase chain_awaited(const struct lock *lock)
{
	struct phrase phrase;

	if (tchan_glob(TCHAN_FROZEN_FS_NAME " *", lock->name))
		snprintf(phrase.text, sizeof(phrase.text), "the %s", lock->name);
	else
		snprintf(phrase.text, sizeof(phrase.text), "%s %s",
			 lock->is_work ? "the work item" : lock->kind, lock->name);
	return phrase;
}

static void list_link(struct page *page, const struct thread *thread)
{
	const struct phrase task = phrase_of_task(thread->comm, thread->pid);
	const struct frames *frames = thread_frames(thread);
	const size_t code = plumbing_skip(frames, 0);
	const struct frame *frame = code < frames->count ? frames->items[code] : NULL;
	const struct lock *lock = thread->wait ? thread->wait->lock : NULL;
	char others[48] = "";

	page_begin_entry();
	jsonl_number("pid", thread->pid);
	jsonl_string("comm", thread->comm);
	jsonl_string_or_null("function", frame ? frame->function : NULL);
	jsonl_string_or_null("waits_for", lock ? lock->name : NULL);
	if (!lock) {
		page_end_entry(page, LIST_CHAIN, "%s is %s in %s", task.text,
			       *thread->state == 'R' ? "running" :
			       *thread->state == 'D' ? "blocked" :
			       *thread->state ? "asleep" : "last seen",
			       phrase_of_frame(frame).text);
		return;
	}
	if (lock->waiting > 1)
		snprintf(others, sizeof(others), " (with %zu more)", lock->waiting - 1);
	page_end_entry(page, LIST_CHAIN, "%s waits in %s for %s%s%s%s", task.text,
		       phrase_of_frame(frame).text, chain_awaited(lock).text, others,
		       !lock->holder ? "" : lock->is_work ? ", run by " : ", held by ",
		       lock->holder ? phrase_of_task(lock->holder->comm, lock->holder->pid).text :
		       "");
}

void chain_list(struct page *page, const struct thread *first)
{
	const struct thread *thread = first, *entry = chain_end(first);
	bool in_cycle = false;

	while (thread && !(thread == entry && in_cycle)) {
		in_cycle |= thread == entry;
		list_link(page, thread);
		thread = thread_blocker(thread);
	}
}
