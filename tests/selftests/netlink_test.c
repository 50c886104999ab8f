// SPDX-License-Identifier: GPL-2.0
/*
 * The running module does what Documentation/netlink/tracechan.yaml says, and no more.
 * The build turns that file into JSON with tests/netlink-spec, since Python starts slowly here.
 */
#include <netlink/genl/ctrl.h>
#include <netlink/genl/genl.h>

#include "lib/fixture.h"
#include "lib/netlink.h"
#include "lib/region.h"

#define json_for_each(item, object, key)						\
	for (size_t at = 0;								\
	     ((item) = json_object_array_get_idx(json_object_object_get(object, key), at)); at++)

#define for_each_message(message, buffer, left)						\
	for ((message) = (struct nlmsghdr *)(buffer).data, (left) = (int)(buffer).size;	\
	     nlmsg_ok(message, left); (message) = nlmsg_next(message, &(left)))

/* The specification's types, as a policy names them, and the size of those that have one. */
static const struct type {
	const char *name;
	unsigned int in_policy;
	int size;
} types[] = {
	{ "flag", NL_ATTR_TYPE_FLAG, 0 },
	{ "u8", NL_ATTR_TYPE_U8, 1 },
	{ "u16", NL_ATTR_TYPE_U16, 2 },
	{ "u32", NL_ATTR_TYPE_U32, 4 },
	{ "u64", NL_ATTR_TYPE_U64, 8 },
	{ "string", NL_ATTR_TYPE_NUL_STRING, -1 },
	{ "binary", NL_ATTR_TYPE_BINARY, -1 },
	{ "nest", NL_ATTR_TYPE_NESTED, -1 },
};

static struct json_object *spec;
static struct nl_sock *sock;
static int family_id;
/* What the next request is to end with. */
static int expected_error;

static void start_socket(void)
{
	sock = nl_socket_alloc();
	if (genl_connect(sock))
		fail("cannot connect to generic netlink");
}

static void start(void)
{
	spec = json_line(file_value(text("%s/tests/selftests/install/tracechan/netlink.json",
					 getenv("TC_BUILD"))));
	start_socket();
}

static const struct type *type_of(struct json_object *attribute)
{
	for (size_t i = 0; i < ARRAY_SIZE(types); i++)
		if (!strcmp(types[i].name, json_text(attribute, "type")))
			return &types[i];
	fail("this test does not know the type %s", json_text(attribute, "type"));
}

static bool has_mode(struct json_object *operation, const char *mode)
{
	return !strcmp(json_text(operation, "mode"), mode);
}

/* The item with that number in one of the specification's lists, or NULL. */
static struct json_object *numbered(struct json_object *object, const char *list, uint64_t number)
{
	struct json_object *item;

	json_for_each(item, object, list)
		if (json_number(item, "number") == number)
			return item;
	return NULL;
}

/* Notes that the module has shown this part of the specification. */
static void see(struct json_object *item)
{
	json_object_object_add(item, "seen", NULL);
}

static bool was_seen(struct json_object *item)
{
	return json_object_object_get_ex(item, "seen", NULL);
}

/* NULL if there is no such attribute, or no @nest. */
static struct nlattr *inside(struct nlattr *nest, uint64_t type)
{
	return nest ? nla_find(nla_data(nest), nla_len(nest), (int)type) : NULL;
}

static struct nlattr *attribute_of(struct nlmsghdr *message, int type)
{
	return nlmsg_find_attr(message, GENL_HDRLEN, type);
}

/* An unsigned integer of any size, or 0 if there is none. */
static uint64_t integer(struct nlattr *attr)
{
	switch (attr ? nla_len(attr) : 0) {
	case 1: return nla_get_u8(attr);
	case 2: return nla_get_u16(attr);
	case 4: return nla_get_u32(attr);
	case 8: return nla_get_u64(attr);
	default: return 0;
	}
}

/* Returns all that arrives before the request's end, which must be the expected one. */
static struct buffer exchange(struct nl_msg *request)
{
	static char datagram[1 << 16] __attribute__((aligned(NLMSG_ALIGNTO)));
	const int command = genlmsg_hdr(nlmsg_hdr(request))->cmd;
	struct buffer messages = {};
	struct nlmsghdr *message;
	int left;

	if (nl_send_auto(sock, request) < 0)
		fail("cannot send command %d", command);
	while ((left = (int)recv(nl_socket_get_fd(sock), datagram, sizeof(datagram), 0)) > 0) {
		for (message = (struct nlmsghdr *)datagram; nlmsg_ok(message, left);
		     message = nlmsg_next(message, &left)) {
			const int *err = nlmsg_data(message);

			if (message->nlmsg_type >= NLMSG_MIN_TYPE)
				buffer_add(&messages, message, NLMSG_ALIGN(message->nlmsg_len));
			else if (*err != expected_error)
				fail("command %d failed: %s", command, strerror(-*err));
			else
				return messages;
		}
	}
	fail("no answer to command %d: %m", command);
}

static struct buffer ask_controller(int command, int flags)
{
	struct nl_msg *request = nlmsg_alloc();

	genlmsg_put(request, NL_AUTO_PORT, NL_AUTO_SEQ, GENL_ID_CTRL, 0, flags, command, 1);
	nla_put_string(request, CTRL_ATTR_FAMILY_NAME, json_text(spec, "name"));
	return exchange(request);
}

CASE(commands_and_groups_are_as_specified)
{
	const unsigned int compared = GENL_ADMIN_PERM | GENL_UNS_ADMIN_PERM | GENL_CMD_CAP_DO |
				      GENL_CMD_CAP_DUMP;
	unsigned int specified[UINT8_MAX + 1] = {}, found[UINT8_MAX + 1] = {};
	struct json_object *operation;
	struct nlmsghdr *family;
	const char *groups = "";
	struct nlattr *entry;
	int left;

	start();
	family = (struct nlmsghdr *)ask_controller(CTRL_CMD_GETFAMILY, 0).data;
	EXPECT_EQ(json_number(spec, "version"), integer(attribute_of(family, CTRL_ATTR_VERSION)));
	EXPECT_EQ(0, integer(attribute_of(family, CTRL_ATTR_HDRSIZE)));

	json_for_each(operation, spec, "operations")
		specified[json_number(operation, "number")] |=
			(has_mode(operation, "do") ? GENL_CMD_CAP_DO : 0) |
			(has_mode(operation, "dump") ? GENL_CMD_CAP_DUMP : 0) |
			(json_flag(operation, "admin") ? GENL_ADMIN_PERM : 0);
	nla_for_each_nested(entry, attribute_of(family, CTRL_ATTR_OPS), left)
		found[integer(inside(entry, CTRL_ATTR_OP_ID))] |=
			integer(inside(entry, CTRL_ATTR_OP_FLAGS)) & compared;
	for (size_t command = 0; command < ARRAY_SIZE(found); command++) {
		EXPECT_EQ(specified[command], found[command])
			TH_LOG("in the GENL_* flags of command %zu", command);
	}

	nla_for_each_nested(entry, attribute_of(family, CTRL_ATTR_MCAST_GROUPS), left)
		groups = text("%s%s%s", groups, *groups ? "," : "",
			      nla_get_string(inside(entry, CTRL_ATTR_MCAST_GRP_NAME)));
	EXPECT_STREQ(json_list(spec, "groups"), groups);
}

static const char *rule_text(uint64_t type, uint64_t min, uint64_t max)
{
	const char *name = text("policy type %" PRIu64, type);

	for (size_t i = 0; i < ARRAY_SIZE(types); i++)
		if (types[i].in_policy == type)
			name = types[i].name;
	return text("%s from %" PRIu64 " to %" PRIu64, name, min, max);
}

/* A rule limits either a value or a length, so one of each pair is absent. */
static const char *found_rule(struct nlattr *rule)
{
	return rule_text(integer(inside(rule, NL_POLICY_TYPE_ATTR_TYPE)),
			 integer(inside(rule, NL_POLICY_TYPE_ATTR_MIN_VALUE_U)) +
			 integer(inside(rule, NL_POLICY_TYPE_ATTR_MIN_LENGTH)),
			 integer(inside(rule, NL_POLICY_TYPE_ATTR_MAX_VALUE_U)) +
			 integer(inside(rule, NL_POLICY_TYPE_ATTR_MAX_LENGTH)));
}

static const char *specified_rule(struct json_object *attribute)
{
	return rule_text(type_of(attribute)->in_policy, json_number(attribute, "min"),
			 json_number(attribute, "max"));
}

/* The attribute that has the number of @operation's policy, or NULL if it has none. */
static struct nlattr *policy_index(struct buffer policies, struct json_object *operation)
{
	struct nlmsghdr *message;
	int left;

	for_each_message(message, policies, left) {
		struct nlattr *command = inside(attribute_of(message, CTRL_ATTR_OP_POLICY),
						json_number(operation, "number"));

		if (command)
			return inside(command, has_mode(operation, "do") ? CTRL_ATTR_POLICY_DO :
									   CTRL_ATTR_POLICY_DUMP);
	}
	return NULL;
}

static void check_policy(struct __test_metadata *_metadata, struct buffer policies,
			 struct json_object *operation)
{
	struct nlattr *index = policy_index(policies, operation);
	const char *name = json_text(operation, "name");
	struct json_object *attribute;
	struct nlmsghdr *message;
	int left;

	/* The kernel sends each rule of a policy in a message of its own. */
	for_each_message(message, policies, left) {
		struct nlattr *policy = attribute_of(message, CTRL_ATTR_POLICY), *rule;

		if (!index || !inside(policy, integer(index)))
			continue;
		rule = nla_data(inside(policy, integer(index)));
		attribute = numbered(operation, "request", nla_type(rule));
		ASSERT_NE(NULL, attribute)
			TH_LOG("%s also accepts attribute %d", name, nla_type(rule));
		EXPECT_STREQ(specified_rule(attribute), found_rule(rule))
			TH_LOG("for %s of %s", json_text(attribute, "name"), name);
		see(attribute);
	}
	json_for_each(attribute, operation, "request") {
		EXPECT_TRUE(was_seen(attribute))
			TH_LOG("%s does not accept %s", name, json_text(attribute, "name"));
	}
}

CASE(requests_take_the_specified_attributes_and_limits)
{
	struct json_object *operation;
	struct buffer policies;

	start();
	policies = ask_controller(CTRL_CMD_GETPOLICY, NLM_F_DUMP);
	json_for_each(operation, spec, "operations")
		check_policy(_metadata, policies, operation);
}

static bool fits(struct nlattr *attr, struct json_object *attribute)
{
	const uint64_t min = json_number(attribute, "min"), max = json_number(attribute, "max");
	const struct type *type = type_of(attribute);
	const bool is_nest = type->in_policy == NL_ATTR_TYPE_NESTED;
	size_t length = nla_len(attr);

	if (is_nest != !!(attr->nla_type & NLA_F_NESTED))
		return false;
	if (type->size >= 0)
		return nla_len(attr) == type->size && integer(attr) >= min && integer(attr) <= max;
	if (type->in_policy == NL_ATTR_TYPE_NUL_STRING) {
		length = strnlen(nla_data(attr), length);
		if (length + 1 != (size_t)nla_len(attr))
			return false;
	}
	return length >= min && (!max || length <= max);
}

/* Fails unless each attribute in the @size bytes at @first is in that list of @owner. */
static void check_attributes(struct json_object *owner, const char *list, struct nlattr *first,
			     int size)
{
	const char *name = json_text(owner, "name");
	struct nlattr *attr;
	int left;

	nla_for_each_attr(attr, first, size, left) {
		struct json_object *attribute = numbered(owner, list, nla_type(attr));

		if (nla_type(attr) == TCHAN_A_PAD && !nla_len(attr))
			continue;
		if (!attribute)
			fail("%s also has attribute %d", name, nla_type(attr));
		if (!fits(attr, attribute))
			fail("%s of %s is no %s: it has %d bytes, and as a number is %" PRIu64,
			     json_text(attribute, "name"), name, specified_rule(attribute),
			     nla_len(attr), integer(attr));
		if (!json_flag(attribute, "multi") && nla_find(first, size, nla_type(attr)) != attr)
			fail("%s repeats %s", name, json_text(attribute, "name"));
		if (attr->nla_type & NLA_F_NESTED)
			check_attributes(attribute, "nested", nla_data(attr), nla_len(attr));
		see(attribute);
	}
}

static struct nl_msg *new_request(int command)
{
	const bool is_dump = has_mode(numbered(spec, "operations", command), "dump");
	struct nl_msg *request = nlmsg_alloc();

	genlmsg_put(request, NL_AUTO_PORT, NL_AUTO_SEQ, family_id, 0, is_dump ? NLM_F_DUMP : 0,
		    command, TCHAN_FAMILY_VERSION);
	return request;
}

/* Checks the replies to @request and any events that came meanwhile, and returns them. */
static struct buffer submit(struct nl_msg *request)
{
	const int command = genlmsg_hdr(nlmsg_hdr(request))->cmd;
	const struct buffer messages = exchange(request);
	struct nlmsghdr *message;
	int left;

	see(numbered(spec, "operations", command));
	for_each_message(message, messages, left) {
		const struct genlmsghdr *header = genlmsg_hdr(message);
		struct json_object *operation = numbered(spec, "operations", header->cmd);

		if (!operation || (header->cmd != command && !has_mode(operation, "event")))
			fail("command %d is answered with command %d", command, header->cmd);
		check_attributes(operation, "reply", genlmsg_attrdata(header, 0),
				 genlmsg_attrlen(header, 0));
		see(operation);
	}
	return messages;
}

static struct buffer submit_bare(int command)
{
	return submit(new_request(command));
}

static void submit_string(int command, int type, const char *value)
{
	struct nl_msg *request = new_request(command);

	nla_put_string(request, type, value);
	submit(request);
}

static void submit_flag(int command, int type)
{
	struct nl_msg *request = new_request(command);

	nla_put_flag(request, type);
	submit(request);
}

/* Each load gives the family and its groups new numbers. */
static void restart(const char *parameters)
{
	const char *name = json_text(spec, "name");
	struct json_object *operation;

	recorder_restart(parameters);
	start_socket();
	family_id = genl_ctrl_resolve(sock, name);
	json_for_each(operation, spec, "operations") {
		const char *group = json_text(operation, "group");

		if (!*group)
			continue;
		if (nl_socket_add_membership(sock, genl_ctrl_resolve_grp(sock, name, group)))
			fail("cannot join the group %s", group);
	}
}

static void show_troubles_and_pending_settings(void)
{
	struct nl_msg *set;

	restart("mem_name=absent enable=absent=all;nonsense;more-nonsense");
	set = new_request(TCHAN_CMD_CHANNEL_SET);
	nla_put_string(set, TCHAN_A_PATTERN, "late");
	nla_put_flag(set, TCHAN_A_PENDING);
	nla_put_string(set, TCHAN_A_MASK_TEXT, "all");
	nla_put_string(set, TCHAN_A_STACK_MASK_TEXT, "all");
	nla_put_u32(set, TCHAN_A_LEVEL, 8);
	nla_put_u32(set, TCHAN_A_ECHO_LEVEL, 0);
	nla_put_u32(set, TCHAN_A_ON_CHECK, TCHAN_CHECK_PANIC);
	nla_put_u64(set, TCHAN_A_SIZE, 1 << 16);
	submit(set);
	submit_bare(TCHAN_CMD_PENDING_GET);
	submit_bare(TCHAN_CMD_RECORDER_GET);
}

static void show_a_refused_rule(void)
{
	struct nl_msg *apply = new_request(TCHAN_CMD_APPLY);
	struct nlattr *rule;

	nla_put_string(apply, TCHAN_A_APPLY_FILE, "/file");
	rule = nla_nest_start(apply, TCHAN_A_APPLY_RULE | NLA_F_NESTED);
	nla_put_string(apply, TCHAN_A_RULE_PATTERN, "nic");
	nla_put_string(apply, TCHAN_A_RULE_NAME, "colour");
	nla_put_string(apply, TCHAN_A_RULE_VALUE, "blue");
	nla_nest_end(apply, rule);
	expected_error = -EINVAL;
	submit(apply);
	expected_error = 0;
}

static void submit_choice(int command, int type, enum tchan_choice_kind kind, int criterion,
			  const char *value)
{
	struct nl_msg *request = new_request(command);
	struct nlattr *choice = nla_nest_start(request, type | NLA_F_NESTED);

	nla_put_u32(request, TCHAN_A_CHOICE_KIND, kind);
	nla_put_string(request, criterion, value);
	nla_nest_end(request, choice);
	submit(request);
}

static void show_choices(void)
{
	static const char lines[] =
		"events signal absent:a --stack --filter 'result == 0' --optional\n"
		"sites --module dd --file dd.c:1-9999 --function '*' --format probe --on\n";

	file_save("/tmp/choices.conf", (struct buffer){ (char *)lines, strlen(lines) });
	tracectl("apply", "/tmp/choices.conf");
	file_write("/proc/dynamic_debug/control", "file drivers/base/dd.c +p");
	submit_bare(TCHAN_CMD_CHOICE_GET);
	submit_choice(TCHAN_CMD_CANDIDATE_GET, TCHAN_A_CANDIDATE_CHOICE, TCHAN_CHOOSE_EVENTS,
		      TCHAN_A_CHOICE_SYSTEM, "signal");
	submit_choice(TCHAN_CMD_CANDIDATE_GET, TCHAN_A_CANDIDATE_CHOICE, TCHAN_CHOOSE_SITES,
		      TCHAN_A_CHOICE_FILE, "dd.c");
	file_write("/proc/dynamic_debug/control", "file drivers/base/dd.c -p");
	tracectl("apply", "--undo", "/tmp/choices.conf");

	expected_error = -EINVAL;
	submit_choice(TCHAN_CMD_APPLY, TCHAN_A_APPLY_CHOICE, TCHAN_CHOOSE_SITES,
		      TCHAN_A_CHOICE_FILTER, "cpu == 0");
	expected_error = 0;
}

static void submit_trigger(const char *groups)
{
	struct nl_msg *request = new_request(TCHAN_CMD_APPLY);
	struct nlattr *trigger = nla_nest_start(request, TCHAN_A_APPLY_TRIGGER | NLA_F_NESTED);

	nla_put_string(request, TCHAN_A_TRIGGER_PATTERN, "usb");
	nla_put_string(request, TCHAN_A_TRIGGER_GROUPS, groups);
	nla_nest_end(request, trigger);
	submit(request);
}

static void show_triggers_and_call_sites(void)
{
	static const char lines[] =
		"trigger add absent --level err --match x --where x=1 --do keep\n"
		"trigger add nic --do keep\n"
		"trigger add nic --where absent=1 --do keep\n"
		"sites --module tc_driver --function run_site --off\n";

	file_save("/tmp/triggers.conf", (struct buffer){ (char *)lines, strlen(lines) });
	tracectl("apply", "/tmp/triggers.conf");
	submit_choice(TCHAN_CMD_CANDIDATE_GET, TCHAN_A_CANDIDATE_CHOICE, TCHAN_CHOOSE_SITES,
		      TCHAN_A_CHOICE_MODULE, "tc_driver");
	submit_trigger("hub");
	driver("fill nic 0 10");
	WAIT_UNTIL(contains(tracectl("trigger"), "resting"));
	submit_bare(TCHAN_CMD_TRIGGER_GET);
	submit_bare(TCHAN_CMD_TRIGGER_DEL);
	expected_error = -EINVAL;
	submit_trigger("nonsense");
	expected_error = 0;
}

static bool has_had_alarm(void)
{
	submit_bare(TCHAN_CMD_RECORDER_GET);
	return was_seen(numbered(spec, "operations", TCHAN_CMD_ALARM));
}

static void show_reading(void)
{
	setting_write("nic", "size", "4M");
	submit_bare(TCHAN_CMD_OPEN);
	submit_flag(TCHAN_CMD_READ, TCHAN_A_ALARM);
	/* Enough to raise the alarm, and more than one batch. */
	cpu_pin(0);
	driver("bulk nic 3000");
	WAIT_UNTIL(has_had_alarm());
	submit_flag(TCHAN_CMD_READ, TCHAN_A_BATCH);
}

static void show_channels_and_incidents(void)
{
	struct nlmsghdr *state;
	struct nl_msg *request;

	region_start();
	restart(IN_REGION);
	request = new_request(TCHAN_CMD_CLAIM);
	nla_put_string(request, TCHAN_A_NAME, "nic");
	nla_put_u64(request, TCHAN_A_MASK, NIC_RX);
	submit(request);
	submit_bare(TCHAN_CMD_CHANNEL_GET);

	provoke_oops();
	/* This waits until the oops is kept, so no event comes before the next reply. */
	submit_bare(TCHAN_CMD_RECORDER_GET);
	state = (struct nlmsghdr *)submit_bare(TCHAN_CMD_RECORDER_GET).data;
	request = new_request(TCHAN_CMD_CLEAR);
	nla_put_u32(request, TCHAN_A_SOURCE, TCHAN_SOURCE_KEPT);
	nla_put_u32(request, TCHAN_A_INCIDENT, integer(attribute_of(state, TCHAN_A_INCIDENT)));
	nla_put_string(request, TCHAN_A_SAVED_AS, "/tmp/crash.1");
	submit(request);
	submit_bare(TCHAN_CMD_RECORDER_GET);
}

static void expect_all_seen(struct __test_metadata *_metadata, struct json_object *owner,
			    const char *list)
{
	struct json_object *item;

	json_for_each(item, owner, list) {
		EXPECT_TRUE(was_seen(item))
			TH_LOG("%s of %s has not been seen", json_text(item, "name"),
			       json_text(owner, "name"));
	}
}

/* An attribute that is new in the specification needs a step here that makes the module send it. */
CASE(replies_and_events_have_the_specified_attributes)
{
	struct json_object *operation, *attribute;

	start();
	show_troubles_and_pending_settings();
	show_a_refused_rule();
	show_choices();
	show_triggers_and_call_sites();
	show_reading();
	show_channels_and_incidents();
	submit_string(TCHAN_CMD_MARK, TCHAN_A_TEXT, "a mark");
	submit_bare(TCHAN_CMD_RECORDER_SET);
	submit_bare(TCHAN_CMD_FREEZE);
	submit_bare(TCHAN_CMD_THAW);

	expect_all_seen(_metadata, spec, "operations");
	json_for_each(operation, spec, "operations") {
		expect_all_seen(_metadata, operation, "reply");
		json_for_each(attribute, operation, "reply")
			expect_all_seen(_metadata, attribute, "nested");
	}
}

TEST_HARNESS_MAIN
