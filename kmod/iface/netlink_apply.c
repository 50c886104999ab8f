// SPDX-License-Identifier: GPL-2.0
/* A refusal has a reply, since on Linux 6.1 an acknowledgment can hold only a constant text. */
#include <linux/slab.h>
#include <linux/stringify.h>

#include "settings/apply.h"
#include "netlink_apply.h"
#include "netlink_message.h"

struct request {
	struct tchan_apply apply;
	struct genl_info *info;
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

static const char *string_in(const struct nlattr *nest, int type)
{
	const struct nlattr *attr = nla_find_nested(nest, type);

	return attr ? nla_data(attr) : NULL;
}

static int take_rule(struct tchan_apply *apply, const char *file, const struct nlattr *nest)
{
	const struct nlattr *line = nla_find_nested(nest, TCHAN_A_RULE_LINE);
	const struct tchan_rule_text text = {
		.file = file,
		.line = line ? nla_get_u32(line) : 0,
		.pattern = string_in(nest, TCHAN_A_RULE_PATTERN),
		.name = string_in(nest, TCHAN_A_RULE_NAME),
		.value = string_in(nest, TCHAN_A_RULE_VALUE),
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

/* @count gets the number of rules that were looked at. The last of them has caused any error. */
static int take_rules(struct request *request, u32 *count)
{
	const struct nlattr *attr;
	const char *file = NULL;
	int left, err;

	nlmsg_for_each_attr(attr, request->info->nlhdr, GENL_HDRLEN, left) {
		if (nla_type(attr) == TCHAN_A_APPLY_FILE)
			file = nla_data(attr);
		if (nla_type(attr) != TCHAN_A_APPLY_RULE)
			continue;
		if (++*count > TCHAN_MAX_RULES) {
			tchan_text_string(&request->apply.why, "the files hold more than "
					  __stringify(TCHAN_MAX_RULES) " settings");
			return -ENOSPC;
		}
		err = take_rule(&request->apply, file, attr);
		if (err)
			return err;
	}
	return 0;
}

/* The place of the rule that is to blame, counted from 1; or 0. */
static u32 place_of_blame(const struct tchan_apply *apply)
{
	const struct tchan_rule *rule;
	u32 place = 0;

	list_for_each_entry(rule, &apply->rules, link) {
		place++;
		if (rule == apply->blame)
			return place;
	}
	return 0;
}

static void explain(struct request *request, u32 blamed)
{
	struct sk_buff *skb = genlmsg_new(sizeof(request->why) + NLA_HDRLEN * 4, GFP_KERNEL);
	void *header = NULL;

	if (skb)
		header = genlmsg_put_reply(skb, request->info, &tchan_family, 0, TCHAN_CMD_APPLY);
	request->why[request->apply.why.length] = '\0';
	if (!header || (blamed && nla_put_u32(skb, TCHAN_A_APPLY_BLAMED, blamed)) ||
	    nla_put_string(skb, TCHAN_A_APPLY_CAUSE, request->why)) {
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
	u32 blamed = 0;
	int err;

	if (!request)
		return -ENOMEM;
	request->info = info;
	apply = &request->apply;
	INIT_LIST_HEAD(&apply->rules);
	apply->replaces = replaces;
	apply->only_check = info->attrs[TCHAN_A_APPLY_CHECK];
	apply->why = (struct tchan_text){ .data = request->why, .size = TCHAN_WHY_SIZE };

	err = take_rules(request, &blamed);
	if (!err) {
		err = tchan_apply(apply);
		blamed = place_of_blame(apply);
	}
	if (err && apply->why.length)
		explain(request, blamed);
	tchan_rules_free(&apply->rules);
	kfree(request);
	return err;
}
