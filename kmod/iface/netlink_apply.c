// SPDX-License-Identifier: GPL-2.0
/* A refusal has a reply, since on Linux 6.1 an acknowledgment can hold only a constant text. */
#include <linux/slab.h>
#include <linux/stringify.h>

#include "settings/choose.h"
#include "netlink_apply.h"
#include "netlink_choice.h"
#include "netlink_message.h"
#include "netlink_trigger.h"

#define TOO_MANY_RULES		"the files hold more than " __stringify(TCHAN_MAX_RULES) " settings"
#define TOO_MANY_CHOICES	"there are more than " __stringify(TCHAN_MAX_CHOICES) " choices"
#define TOO_MANY_TRIGGERS	"there are more than " __stringify(TCHAN_MAX_TRIGGERS) " triggers"

/* The blamed ones are counted from 1, in the order of the request. */
struct request {
	struct tchan_apply apply;
	struct genl_info *info;
	u32 blamed_rule;
	u32 blamed_choice;
	u32 blamed_trigger;
	char why[TCHAN_WHY_SIZE + 1];
};

static bool replaces(const struct tchan_apply *apply, const char *file)
{
	const struct genl_info *info = container_of(apply, struct request, apply)->info;
	const struct nlattr *attr;
	int left;

	nlmsg_for_each_attr(attr, info->nlhdr, GENL_HDRLEN, left) {
		const char *name = nla_data(attr);
		size_t length;

		if (nla_type(attr) != TCHAN_A_APPLY_FILE)
			continue;
		length = strlen(name);
		if (!strncmp(name, file, length) &&
		    (!file[length] || (length && name[length - 1] == '/')))
			return true;
	}
	return false;
}

static int take_rule(struct tchan_apply *apply, const char *file, const struct nlattr *nest)
{
	const struct nlattr *line = nla_find_nested(nest, TCHAN_A_RULE_LINE);
	const struct tchan_rule_text text = {
		.file = file,
		.line = line ? nla_get_u32(line) : 0,
		.pattern = tchan_netlink_string_in(nest, TCHAN_A_RULE_PATTERN),
		.name = tchan_netlink_string_in(nest, TCHAN_A_RULE_NAME),
		.value = tchan_netlink_string_in(nest, TCHAN_A_RULE_VALUE),
	};
	struct tchan_rule *rule;

	if (!text.file || !text.name || !text.value) {
		tchan_text_string(&apply->why, "a rule needs a file before it, a name and a value");
		return -EINVAL;
	}
	rule = tchan_rule_new(&text, &apply->why);
	if (IS_ERR(rule))
		return PTR_ERR(rule);
	list_add_tail(&rule->link, &apply->rules);
	return 0;
}

static int take_choice(struct tchan_apply *apply, const char *file, const struct nlattr *nest)
{
	struct tchan_choice draft = tchan_netlink_choice(nest), *choice;

	draft.origin = file;
	choice = tchan_choice_new(&draft, &apply->why);
	if (IS_ERR(choice))
		return PTR_ERR(choice);
	list_add_tail(&choice->link, &apply->choices);
	return 0;
}

static int take_trigger(struct tchan_apply *apply, const char *file, const struct nlattr *nest)
{
	struct tchan_trigger *trigger = tchan_netlink_trigger(nest, file, &apply->why);

	if (IS_ERR(trigger))
		return PTR_ERR(trigger);
	list_add_tail(&trigger->link, &apply->triggers);
	return 0;
}

static int refuse_excess(struct tchan_apply *apply, const char *cause)
{
	tchan_text_string(&apply->why, cause);
	return -ENOSPC;
}

static int take_all(struct request *request)
{
	struct tchan_apply *apply = &request->apply;
	u32 rules = 0, choices = 0, triggers = 0;
	const struct nlattr *attr;
	const char *file = NULL;
	int left, err = 0;

	nlmsg_for_each_attr(attr, request->info->nlhdr, GENL_HDRLEN, left) {
		if (nla_type(attr) == TCHAN_A_APPLY_FILE) {
			file = nla_data(attr);
		} else if (nla_type(attr) == TCHAN_A_APPLY_RULE) {
			err = ++rules > TCHAN_MAX_RULES ? refuse_excess(apply, TOO_MANY_RULES) :
							  take_rule(apply, file, attr);
			request->blamed_rule = err ? rules : 0;
		} else if (nla_type(attr) == TCHAN_A_APPLY_CHOICE) {
			err = ++choices > TCHAN_MAX_CHOICES ?
			      refuse_excess(apply, TOO_MANY_CHOICES) :
			      take_choice(apply, file, attr);
			request->blamed_choice = err ? choices : 0;
		} else if (nla_type(attr) == TCHAN_A_APPLY_TRIGGER) {
			err = ++triggers > TCHAN_MAX_TRIGGERS ?
			      refuse_excess(apply, TOO_MANY_TRIGGERS) :
			      take_trigger(apply, file, attr);
			request->blamed_trigger = err ? triggers : 0;
		}
		if (err)
			return err;
	}
	return 0;
}

/* The place of @blamed in @list, counted from 1; or 0. */
static u32 place_in(const struct list_head *list, const struct list_head *blamed)
{
	const struct list_head *link;
	u32 place = 0;

	list_for_each(link, list) {
		place++;
		if (link == blamed)
			return place;
	}
	return 0;
}

static int carry_out(struct request *request)
{
	struct tchan_apply *apply = &request->apply;
	const int err = tchan_choose_and_apply(apply);

	if (apply->blame)
		request->blamed_rule = place_in(&apply->rules, &apply->blame->link);
	if (apply->blamed_choice)
		request->blamed_choice = place_in(&apply->choices, &apply->blamed_choice->link);
	if (apply->blamed_trigger)
		request->blamed_trigger = place_in(&apply->triggers, &apply->blamed_trigger->link);
	return err;
}

static int put_refusal(struct sk_buff *skb, struct request *request)
{
	request->why[request->apply.why.length] = '\0';
	return tchan_netlink_put_nonzero(skb, TCHAN_A_APPLY_BLAMED, request->blamed_rule) ?:
	       tchan_netlink_put_nonzero(skb, TCHAN_A_APPLY_BLAMED_CHOICE,
					 request->blamed_choice) ?:
	       tchan_netlink_put_nonzero(skb, TCHAN_A_APPLY_BLAMED_TRIGGER,
					 request->blamed_trigger) ?:
	       nla_put_string(skb, TCHAN_A_APPLY_CAUSE, request->why);
}

static int put_trigger_id(struct sk_buff *skb, struct request *request)
{
	return nla_put_u32(skb, TCHAN_A_APPLY_TRIGGER_ID, request->apply.trigger_id);
}

static void reply(struct request *request, int (*put)(struct sk_buff *, struct request *))
{
	struct sk_buff *skb = genlmsg_new(sizeof(request->why) + NLA_HDRLEN * 4, GFP_KERNEL);
	void *header = NULL;

	if (skb)
		header = genlmsg_put_reply(skb, request->info, &tchan_family, 0, TCHAN_CMD_APPLY);
	if (!header || put(skb, request)) {
		nlmsg_free(skb);
		return;
	}
	genlmsg_end(skb, header);
	genlmsg_reply(skb, request->info);
}

int tchan_netlink_apply(struct sk_buff *skb, struct genl_info *info)
{
	struct request *request = kzalloc(sizeof(*request), GFP_KERNEL);
	struct tchan_apply *apply;
	int err;

	if (!request)
		return -ENOMEM;
	request->info = info;
	apply = &request->apply;
	INIT_LIST_HEAD(&apply->rules);
	INIT_LIST_HEAD(&apply->choices);
	INIT_LIST_HEAD(&apply->triggers);
	apply->replaces = replaces;
	apply->only_check = info->attrs[TCHAN_A_APPLY_CHECK];
	apply->why = (struct tchan_text){ .data = request->why, .size = TCHAN_WHY_SIZE };

	err = take_all(request) ?: carry_out(request);
	if (err && apply->why.length)
		reply(request, put_refusal);
	else if (apply->trigger_id)
		reply(request, put_trigger_id);
	tchan_rules_free(&apply->rules);
	tchan_choices_free(&apply->choices);
	tchan_triggers_free(&apply->triggers);
	kfree(request);
	return err;
}
