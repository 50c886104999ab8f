// SPDX-License-Identifier: GPL-2.0
/*
 * New choices join the list on trial, as rules do, and those that are no longer needed are marked
 * as leaving. The choosers see only the outcome, so applying the same files again switches
 * nothing off, even for a moment.
 */
#include <linux/slab.h>
#include <linux/stringify.h>

#include "choose.h"
#include "trigger_list.h"

#define TOO_MANY	"with those made before, this is more than " \
			__stringify(TCHAN_MAX_CHOICES) " choices; use globs, or take some back " \
			"with tracectl events --off or tracectl sites --reset"

#define for_each_earlier(earlier, choice) \
	for (earlier = list_prev_entry(choice, link); \
	     !list_entry_is_head(earlier, &tchan_choices, link); \
	     earlier = list_prev_entry(earlier, link))

static const char *flaw_of(const struct tchan_choice *draft)
{
	if ((draft->filter || draft->stack) && draft->to != TCHAN_SWITCH_ON)
		return "only a choice that switches on can have a filter or a stack";
	if ((draft->filter || draft->stack) && draft->kind != TCHAN_CHOOSE_EVENTS)
		return "only a choice of tracepoints can have a filter or a stack";
	if (draft->selector.first_line > draft->selector.last_line)
		return "the first line is after the last";
	return NULL;
}

static size_t size_of(const char *string)
{
	return string ? strlen(string) + 1 : 0;
}

static void move_to(char **room, const char **string)
{
	const size_t size = size_of(*string);

	if (size)
		*string = memcpy(*room, *string, size);
	*room += size;
}

struct tchan_choice *tchan_choice_new(const struct tchan_choice *draft, struct tchan_text *why)
{
	size_t size = size_of(draft->filter) + size_of(draft->origin);
	const char *flaw = flaw_of(draft);
	struct tchan_choice *choice;
	unsigned int i;
	char *room;

	if (flaw) {
		tchan_text_string(why, flaw);
		return ERR_PTR(-EINVAL);
	}
	for (i = 0; i < TCHAN_NR_CRITERIA; i++)
		size += size_of(draft->selector.by[i]);
	choice = kmalloc(struct_size(choice, strings, size), GFP_KERNEL);
	if (!choice)
		return ERR_PTR(-ENOMEM);
	*choice = *draft;
	room = choice->strings;
	move_to(&room, &choice->filter);
	move_to(&room, &choice->origin);
	for (i = 0; i < TCHAN_NR_CRITERIA; i++)
		move_to(&room, &choice->selector.by[i]);
	return choice;
}

void tchan_choices_free(struct list_head *choices)
{
	struct tchan_choice *choice, *next;

	list_for_each_entry_safe(choice, next, choices, link)
		kfree(choice);
	INIT_LIST_HEAD(choices);
}

/* A file can be taken back, and what it has overridden then counts again. */
static bool supersedes(const struct tchan_choice *choice, const struct tchan_choice *earlier)
{
	if (choice->origin && (!earlier->origin || strcmp(choice->origin, earlier->origin)))
		return false;
	return choice->kind == earlier->kind &&
	       tchan_selector_covers(&choice->selector, &earlier->selector);
}

/* Whether @choice only undoes earlier ones, and none of those is left. */
static bool is_idle(const struct tchan_choice *choice)
{
	const struct tchan_choice *earlier;

	/* A site that was switched off is not the same as one that nobody has chosen. */
	if (choice->to == TCHAN_SWITCH_ON ||
	    (choice->to == TCHAN_SWITCH_OFF && choice->kind == TCHAN_CHOOSE_SITES))
		return false;
	for_each_earlier(earlier, choice)
		if (!earlier->leaving && earlier->kind == choice->kind &&
		    earlier->to != choice->to &&
		    tchan_selectors_overlap(&choice->selector, &earlier->selector))
			return false;
	return true;
}

/* Returns the link after which the new choices stand. */
static struct list_head *begin_trial(struct tchan_apply *apply)
{
	struct list_head *last_old = tchan_choices.prev;
	struct tchan_choice *choice, *earlier;

	list_for_each_entry(choice, &tchan_choices, link)
		choice->leaving = choice->origin && apply->replaces(apply, choice->origin);
	while (!list_empty(&apply->choices)) {
		choice = list_first_entry(&apply->choices, struct tchan_choice, link);
		list_move_tail(&choice->link, &tchan_choices);
		for_each_earlier(earlier, choice)
			earlier->leaving = earlier->leaving || supersedes(choice, earlier);
		cond_resched();
	}
	list_for_each_entry(choice, &tchan_choices, link) {
		choice->leaving = choice->leaving || is_idle(choice);
		cond_resched();
	}
	return last_old;
}

static int check_count(struct tchan_apply *apply)
{
	const struct tchan_choice *choice;
	unsigned int count = 0;

	list_for_each_entry(choice, &tchan_choices, link) {
		if (!choice->leaving && ++count > TCHAN_MAX_CHOICES) {
			apply->blamed_choice = choice;
			tchan_text_string(&apply->why, TOO_MANY);
			return -ENOSPC;
		}
	}
	return 0;
}

static int check_filters(struct tchan_apply *apply)
{
	const struct tchan_choice *choice;

	list_for_each_entry(choice, &apply->choices, link) {
		/* A profile has to apply on a kernel whose tracepoint has other members too. */
		const int err = choice->optional ? 0 :
						   tchan_choice_check_filter(choice, &apply->why);

		if (err) {
			apply->blamed_choice = choice;
			return err;
		}
	}
	return 0;
}

/* The new choices go back to the caller, in their order. */
static void abandon_trial(struct tchan_apply *apply, struct list_head *last_old)
{
	while (tchan_choices.prev != last_old)
		list_move(tchan_choices.prev, &apply->choices);
}

/* Those that are leaving go to the caller. @kinds has the bits of the new choices' kinds. */
static void commit(struct tchan_apply *apply, unsigned int kinds)
{
	struct tchan_choice *choice, *next;

	list_for_each_entry_safe(choice, next, &tchan_choices, link) {
		if (choice->leaving) {
			kinds |= BIT(choice->kind);
			list_move_tail(&choice->link, &apply->choices);
		}
	}
	tchan_choosers_follow(kinds);
}

/* The rules come first, so that a channel which a chooser then registers has its size at once. */
static int choose_and_apply(struct tchan_apply *apply)
{
	const struct tchan_choice *choice;
	struct list_head *last_old;
	unsigned int kinds = 0;
	int err = check_filters(apply) ?: tchan_triggers_check(apply);

	if (err)
		return err;
	list_for_each_entry(choice, &apply->choices, link)
		kinds |= BIT(choice->kind);
	last_old = begin_trial(apply);
	err = check_count(apply) ?: tchan_apply(apply);
	if (err || apply->only_check) {
		abandon_trial(apply, last_old);
		return err;
	}
	/* The triggers before the choices, so that they see the first records. */
	tchan_triggers_commit(apply);
	commit(apply, kinds);
	return 0;
}

int tchan_choose_and_apply(struct tchan_apply *apply)
{
	int err = mutex_lock_killable(&tchan_choices_lock);

	if (err)
		return err;
	err = choose_and_apply(apply);
	mutex_unlock(&tchan_choices_lock);
	return err;
}

void tchan_choices_clear_waiting(void)
{
	struct tchan_choice *choice, *next;
	unsigned int kinds = 0;

	mutex_lock(&tchan_choices_lock);
	list_for_each_entry_safe(choice, next, &tchan_choices, link) {
		choice->leaving = false;
		if ((!choice->optional && tchan_choice_is_waiting(choice)) || is_idle(choice)) {
			kinds |= BIT(choice->kind);
			list_del(&choice->link);
			kfree(choice);
		}
	}
	tchan_choosers_follow(kinds);
	mutex_unlock(&tchan_choices_lock);
}

void tchan_choices_exit(void)
{
	tchan_choices_free(&tchan_choices);
}
