// SPDX-License-Identifier: GPL-2.0
#include <linux/slab.h>

#include "netlink_choice.h"
#include "netlink_message.h"
#include "netlink_snapshot.h"

#define CANDIDATE_TEXT_MAX	1023

static_assert(TCHAN_A_CHOICE_FORMAT - TCHAN_A_CHOICE_EITHER == TCHAN_NR_CRITERIA - 1);

struct tchan_choice tchan_netlink_choice(const struct nlattr *nest)
{
	struct tchan_choice choice = {
		.kind = tchan_netlink_number_in(nest, TCHAN_A_CHOICE_KIND),
		.to = tchan_netlink_number_in(nest, TCHAN_A_CHOICE_SWITCH),
		.selector.first_line = tchan_netlink_number_in(nest, TCHAN_A_CHOICE_FIRST_LINE),
		.selector.last_line = tchan_netlink_number_in(nest, TCHAN_A_CHOICE_LAST_LINE),
		.filter = tchan_netlink_string_in(nest, TCHAN_A_CHOICE_FILTER),
		.stack = nla_find_nested(nest, TCHAN_A_CHOICE_STACK),
		.optional = nla_find_nested(nest, TCHAN_A_CHOICE_OPTIONAL),
	};
	unsigned int i;

	for (i = 0; i < TCHAN_NR_CRITERIA; i++)
		choice.selector.by[i] = tchan_netlink_string_in(nest, TCHAN_A_CHOICE_EITHER + i);
	return choice;
}

/* These two leave out what is NULL or false. */
static int put_text(struct sk_buff *skb, int type, const char *text, size_t most)
{
	const size_t length = text ? strnlen(text, most) : 0;
	struct nlattr *attr;

	if (!text)
		return 0;
	attr = nla_reserve(skb, type, length + 1);
	if (!attr)
		return -EMSGSIZE;
	memcpy_and_pad(nla_data(attr), length + 1, text, length, 0);
	return 0;
}

static int put_flag(struct sk_buff *skb, int type, bool is_set)
{
	return is_set ? nla_put_flag(skb, type) : 0;
}

static int put_choice(struct sk_buff *skb, const void *item)
{
	const struct tchan_choice *choice = item;
	const struct tchan_selector *selector = &choice->selector;
	unsigned int i;

	for (i = 0; i < TCHAN_NR_CRITERIA; i++)
		if (put_text(skb, TCHAN_A_CHOICE_EITHER + i, selector->by[i], TCHAN_CRITERION_MAX))
			return -EMSGSIZE;
	return nla_put_u32(skb, TCHAN_A_CHOICE_KIND, choice->kind) ?:
	       nla_put_u32(skb, TCHAN_A_CHOICE_SWITCH, choice->to) ?:
	       tchan_netlink_put_nonzero(skb, TCHAN_A_CHOICE_FIRST_LINE, selector->first_line) ?:
	       tchan_netlink_put_nonzero(skb, TCHAN_A_CHOICE_LAST_LINE, selector->last_line) ?:
	       put_text(skb, TCHAN_A_CHOICE_FILTER, choice->filter, TCHAN_FILTER_MAX) ?:
	       put_flag(skb, TCHAN_A_CHOICE_STACK, choice->stack) ?:
	       put_flag(skb, TCHAN_A_CHOICE_OPTIONAL, choice->optional) ?:
	       put_text(skb, TCHAN_A_CHOICE_ORIGIN, choice->origin, PATH_MAX) ?:
	       put_flag(skb, TCHAN_A_CHOICE_WAITING, tchan_choice_is_waiting(choice));
}

/* Runs @fill under the lock. */
static int take_snapshot(struct netlink_callback *cb, int (*fill)(struct netlink_callback *cb))
{
	int err = mutex_lock_killable(&tchan_choices_lock);

	if (err)
		return err;
	err = fill(cb);
	mutex_unlock(&tchan_choices_lock);
	if (err)
		tchan_netlink_snapshot_done(cb);
	return err;
}

static int add_choices(struct netlink_callback *cb)
{
	const struct tchan_choice *choice;

	list_for_each_entry(choice, &tchan_choices, link) {
		const int err = tchan_netlink_snapshot_add(cb, put_choice, choice);

		if (err)
			return err;
	}
	return 0;
}

int tchan_netlink_choice_start(struct netlink_callback *cb)
{
	return take_snapshot(cb, add_choices);
}

/* What a dump asks for of one kind, and the candidate that it has come to. */
struct listing {
	struct netlink_callback *cb;
	enum tchan_choice_kind kind;
	const struct tchan_candidate *candidate;
	unsigned int count;
	struct tchan_selector selectors[TCHAN_MAX_CHOICES];
};

static int put_drivers_site(struct sk_buff *skb, const struct tchan_candidate *site)
{
	if (!site->type)
		return 0;
	return nla_put_string(skb, TCHAN_A_CANDIDATE_TYPE, site->type) ?:
	       put_text(skb, TCHAN_A_CANDIDATE_CHANNEL, site->channel, TCHAN_NAME_SIZE) ?:
	       put_text(skb, TCHAN_A_CANDIDATE_GROUPS, site->groups, CANDIDATE_TEXT_MAX) ?:
	       tchan_netlink_put_nonzero(skb, TCHAN_A_CANDIDATE_LEVEL, site->level) ?:
	       nla_put_u64_64bit(skb, TCHAN_A_CANDIDATE_SUPPRESSED, site->suppressed,
				 TCHAN_A_CANDIDATE_PAD);
}

static int put_candidate(struct sk_buff *skb, const void *item)
{
	const struct listing *listing = item;
	const struct tchan_candidate *candidate = listing->candidate;
	const struct tchan_verdict verdict = tchan_verdict_on(listing->kind, candidate);
	const size_t most = CANDIDATE_TEXT_MAX;

	return put_text(skb, TCHAN_A_CANDIDATE_SYSTEM, candidate->system, most) ?:
	       put_text(skb, TCHAN_A_CANDIDATE_NAME, candidate->name, most) ?:
	       put_text(skb, TCHAN_A_CANDIDATE_MODULE, candidate->module, most) ?:
	       put_text(skb, TCHAN_A_CANDIDATE_FUNCTION, candidate->function, most) ?:
	       put_text(skb, TCHAN_A_CANDIDATE_FILE, candidate->file, most) ?:
	       put_text(skb, TCHAN_A_CANDIDATE_FORMAT, candidate->format, most) ?:
	       tchan_netlink_put_nonzero(skb, TCHAN_A_CANDIDATE_LINE, candidate->line) ?:
	       put_flag(skb, TCHAN_A_CANDIDATE_CHOSEN, verdict.on) ?:
	       put_flag(skb, TCHAN_A_CANDIDATE_ON, candidate->on) ?:
	       put_text(skb, TCHAN_A_CANDIDATE_FILTER, verdict.filter, most) ?:
	       put_flag(skb, TCHAN_A_CANDIDATE_STACK, verdict.stack) ?:
	       put_flag(skb, TCHAN_A_CANDIDATE_PRINTED, candidate->printed) ?:
	       put_text(skb, TCHAN_A_CANDIDATE_OBSTACLE, candidate->obstacle, most) ?:
	       put_flag(skb, TCHAN_A_CANDIDATE_SILENCED, verdict.off) ?:
	       put_drivers_site(skb, candidate);
}

static int add_if_selected(const struct tchan_candidate *candidate, void *data)
{
	struct listing *listing = data;
	unsigned int i;

	listing->candidate = candidate;
	for (i = 0; i < listing->count; i++)
		if (tchan_selector_matches(&listing->selectors[i], candidate))
			return tchan_netlink_snapshot_add(listing->cb, put_candidate, listing);
	cond_resched();
	return 0;
}

static int add_kind(struct listing *listing, enum tchan_choice_kind kind)
{
	const struct nlattr *nest;
	int left;

	listing->kind = kind;
	listing->count = 0;
	/* The policy allows no other attribute. */
	nlmsg_for_each_attr(nest, listing->cb->nlh, GENL_HDRLEN, left) {
		const struct tchan_choice choice = tchan_netlink_choice(nest);

		if (choice.kind != kind)
			continue;
		if (listing->count == ARRAY_SIZE(listing->selectors))
			return -E2BIG;
		listing->selectors[listing->count++] = choice.selector;
	}
	return listing->count ? tchan_candidates_walk(kind, add_if_selected, listing) : 0;
}

static int add_candidates(struct netlink_callback *cb)
{
	struct listing *listing = kvmalloc(sizeof(*listing), GFP_KERNEL_ACCOUNT);
	int err;

	if (!listing)
		return -ENOMEM;
	listing->cb = cb;
	err = add_kind(listing, TCHAN_CHOOSE_EVENTS) ?: add_kind(listing, TCHAN_CHOOSE_SITES);
	kvfree(listing);
	return err;
}

int tchan_netlink_candidate_start(struct netlink_callback *cb)
{
	return take_snapshot(cb, add_candidates);
}
