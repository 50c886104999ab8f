// SPDX-License-Identifier: GPL-2.0
#include <linux/slab.h>

#include "wishes.h"

/* The newest comes first. */
struct wish {
	struct wish *next;
	struct tchan_selector selector;
	bool on;
};

static struct wish __rcu *wishes;

#define first_wish() \
	rcu_dereference_sched_check(wishes, lockdep_is_held(&tchan_choices_lock))

bool tchan_wishes_want(const struct tchan_candidate *candidate)
{
	const struct wish *wish;

	for (wish = first_wish(); wish; wish = wish->next)
		if (tchan_selector_matches(&wish->selector, candidate))
			return wish->on;
	return false;
}

bool tchan_wishes_may_want(const char *module)
{
	const struct tchan_candidate any = { .module = module };
	const struct tchan_choice *choice;

	lockdep_assert_held(&tchan_choices_lock);
	list_for_each_entry_reverse(choice, &tchan_choices, link) {
		struct tchan_selector rest = choice->selector;
		const bool partial = rest.by[TCHAN_BY_FUNCTION] || rest.by[TCHAN_BY_FORMAT];

		rest.by[TCHAN_BY_FUNCTION] = NULL;
		rest.by[TCHAN_BY_FORMAT] = NULL;
		if (choice->kind != TCHAN_CHOOSE_SITES || !tchan_selector_matches(&rest, &any))
			continue;
		if (choice->to == TCHAN_SWITCH_ON || !partial)
			return choice->to == TCHAN_SWITCH_ON;
	}
	return false;
}

static void free_wishes(struct wish *wish)
{
	while (wish) {
		struct wish *next = wish->next;
		unsigned int i;

		for (i = 0; i < TCHAN_NR_CRITERIA; i++)
			kfree(wish->selector.by[i]);
		kfree(wish);
		wish = next;
	}
}

static int add_wish(struct wish **first, const struct tchan_choice *choice)
{
	struct wish *wish = kzalloc(sizeof(*wish), GFP_KERNEL);
	unsigned int i;

	if (!wish)
		return -ENOMEM;
	wish->next = *first;
	*first = wish;
	wish->on = choice->to == TCHAN_SWITCH_ON;
	wish->selector.first_line = choice->selector.first_line;
	wish->selector.last_line = choice->selector.last_line;
	for (i = 0; i < TCHAN_NR_CRITERIA; i++) {
		wish->selector.by[i] = kstrdup(choice->selector.by[i], GFP_KERNEL);
		if (choice->selector.by[i] && !wish->selector.by[i])
			return -ENOMEM;
	}
	return 0;
}

int tchan_wishes_update(void)
{
	const struct tchan_choice *choice;
	struct wish *first = NULL;

	list_for_each_entry(choice, &tchan_choices, link) {
		if (choice->kind == TCHAN_CHOOSE_SITES && add_wish(&first, choice)) {
			free_wishes(first);
			return -ENOMEM;
		}
	}
	first = rcu_replace_pointer(wishes, first, lockdep_is_held(&tchan_choices_lock));
	if (first)
		synchronize_rcu();
	free_wishes(first);
	return 0;
}

void tchan_wishes_drop(void)
{
	free_wishes(rcu_replace_pointer(wishes, NULL, lockdep_is_held(&tchan_choices_lock)));
}
