// SPDX-License-Identifier: GPL-2.0
/* Messages read as the kernel's snprintf() printed them, in debugfs and in tracectl. */
#include "lib/fixture.h"

#define RANDOM_ROUNDS	7
#define MAX_MESSAGE	4096
#define MIN_PREFIX	1024

/* One entry of a module's "expected" file: see tests/modules/oracle.h. */
struct call {
	const char *format;
	struct buffer message;
};

static bool call_next(struct buffer *expected, struct call *call)
{
	size_t head;
	uint32_t size;

	if (!expected->size)
		return false;
	call->format = expected->data;
	head = strlen(call->format) + 1 + sizeof(size);
	memcpy(&size, expected->data + head - sizeof(size), sizeof(size));
	call->message = (struct buffer){ expected->data + head, size };
	if (size && call->message.data[size - 1] == '\n')
		call->message.size--;
	expected->data += head + size;
	expected->size -= head + size;
	return true;
}

/* The only invalid UTF-8 that the modules log is the byte 0xff. */
static char *as_text(struct buffer message)
{
	static char escaped[4 * MAX_MESSAGE + 1];
	char *end = escaped;

	for (size_t i = 0; i < message.size; i++) {
		unsigned char c = message.data[i];

		if (c == '\n' || c == '\t' || c == '\r')
			end += sprintf(end, "\\%c", c == '\n' ? 'n' : c == '\t' ? 't' : 'r');
		else if (c < ' ' || c == 0x7f || c == 0xff)
			end += sprintf(end, "\\x%02x", c);
		else
			*end++ = (char)c;
	}
	return text("%.*s", (int)(end - escaped), escaped);
}

/* The result holds until the next call. */
static struct buffer as_json(struct buffer message)
{
	static char replaced[3 * MAX_MESSAGE + 1];
	char *end = replaced;

	for (size_t i = 0; i < message.size; i++) {
		if (message.data[i] == '\xff')
			end = stpcpy(end, "\uFFFD");
		else
			*end++ = message.data[i];
	}
	return (struct buffer){ replaced, end - replaced };
}

static struct buffer message_of(struct json_object *event)
{
	return (struct buffer){
		(char *)json_text(event, "msg"),
		json_object_get_string_len(json_object_object_get(event, "msg")),
	};
}

static bool starts_with(struct buffer whole, struct buffer start)
{
	return start.size <= whole.size && !memcmp(whole.data, start.data, start.size);
}

static bool ends_with(const char *line, const char *end)
{
	return strlen(line) >= strlen(end) && !strcmp(line + strlen(line) - strlen(end), end);
}

static void compare_text(struct __test_metadata *_metadata, struct buffer expected, char *lines)
{
	struct call call;

	while (call_next(&expected, &call)) {
		const char *line = take_line(&lines), *want = text(": %s", as_text(call.message));

		ASSERT_NE(NULL, line);
		EXPECT_TRUE(ends_with(line, want))
			TH_LOG("\"%s\" should give '%s' in '%s'", call.format, want + 2, line);
	}
	EXPECT_EQ(NULL, take_line(&lines));
}

static void compare_json(struct __test_metadata *_metadata, struct buffer expected, char *lines)
{
	struct call call;

	while (call_next(&expected, &call)) {
		struct buffer want = as_json(call.message), got;
		struct json_object *event = event_next(&lines);

		ASSERT_NE(NULL, event);
		got = message_of(event);
		EXPECT_TRUE(got.size == want.size && starts_with(want, got))
			TH_LOG("\"%s\" should give '%s', not '%s'", call.format, as_text(want),
			       as_text(got));
		EXPECT_EQ(NULL, json_object_object_get(event, "truncated"));
		json_object_put(event);
	}
	EXPECT_EQ(NULL, event_next(&lines));
}

/* The module goes before anything is read, and its formats and symbols with it. */
static struct buffer take_expected(const char *module)
{
	struct buffer expected = file_read(text("/sys/kernel/debug/%s/expected", module));

	module_unload(module);
	if (!expected.size)
		fail("%s made no calls", module);
	return expected;
}

static struct buffer run_formats(const char *command)
{
	module_load("tc_formats", "");
	module_command("tc_formats", command);
	return take_expected("tc_formats");
}

CASE(every_conversion)
{
	struct buffer expected = run_formats("whole");

	compare_text(_metadata, expected, file_read(DEBUGFS "/channels/formats").data);
	compare_text(_metadata, expected, tracectl("dump", "formats"));
	compare_json(_metadata, expected, tracectl("dump", "--json", "formats"));
	EXPECT_CONTAINS(file_read(DEBUGFS "/channels/formats").data, " [tc_formats]");

	tracectl("dump", "-o", "/tmp/formats");
	EXPECT_GT(image_summarize("/tmp/formats").formatted_arguments, 0);
	recorder_unload();
	compare_json(_metadata, expected, tracectl("report", "--json", "/tmp/formats", "formats"));
}

/* With this setting, snprintf() would give root the real address for %pK. */
CASE(restricted_pointers_stay_hashed)
{
	struct buffer expected;

	file_write(KPTR_RESTRICT, "1");
	expected = run_formats("whole");
	compare_text(_metadata, expected, file_read(DEBUGFS "/channels/formats").data);
	compare_json(_metadata, expected, tracectl("dump", "--json", "formats"));
}

/* With @hidden, %pK must give zeros; otherwise what %p gives. */
static void check_restricted(struct __test_metadata *_metadata, const char *setting, bool unhashed,
			     bool hidden)
{
	char address[17], plain[17], restricted[17], *lines;
	struct json_object *event;
	int count = 0, fields;

	file_write(KPTR_RESTRICT, setting);
	tracectl("clear", "formats");
	module_command("tc_formats", text("unhashed %d", unhashed));
	module_command("tc_formats", "restricted");
	module_command("tc_formats", "unhashed 0");

	lines = tracectl("dump", "--json", "formats");
	while ((event = event_next(&lines))) {
		if (!event_is(event, "log"))
			continue;
		fields = sscanf(json_text(event, "msg"), "%*s %16s %16s %16s", address, plain,
				restricted);
		ASSERT_EQ(3, fields);
		EXPECT_EQ(unhashed, !strcmp(address, plain));
		EXPECT_STREQ(hidden ? "0000000000000000" : plain, restricted)
			TH_LOG("kptr_restrict=%s: %s", setting, json_text(event, "msg"));
		count++;
	}
	EXPECT_EQ(6, count);
}

CASE(restricted_pointers_follow_the_setting)
{
	module_load("tc_formats", "");
	check_restricted(_metadata, "0", false, false);
	check_restricted(_metadata, "1", false, false);
	check_restricted(_metadata, "2", false, true);
	check_restricted(_metadata, "0", true, false);
	check_restricted(_metadata, "1", true, true);
	check_restricted(_metadata, "2", true, true);
}

CASE(the_name_of_a_lock_is_no_restricted_address)
{
	const char *records;

	module_load("tc_formats", "");
	if (!module_is_loaded("tc_blame"))
		module_load("tc_blame", "");
	file_write(KPTR_RESTRICT, "2");
	setting_write("locks", "mask", mutex_group());
	module_command("tc_formats", "unhashed 1");
	module_command("tc_blame", "contend heap 8 3000");
	module_command("tc_formats", "unhashed 0");

	records = tracectl("dump", "locks");
	EXPECT_CONTAINS(records, "lock: #");
	/* A hash has 32 bits. */
	while ((records = strstr(records, "lock: #"))) {
		records += strlen("lock: #");
		ASSERT_GE(8U, strspn(records, "0123456789abcdef"));
	}
}

CASE(oversized_is_a_marked_prefix)
{
	struct buffer expected = run_formats("oversized");
	char *json = tracectl("dump", "--json", "formats");
	char *lines = file_read(DEBUGFS "/channels/formats").data;
	struct call call;

	while (call_next(&expected, &call)) {
		struct json_object *event = event_next(&json);
		struct buffer got;

		ASSERT_NE(NULL, event);
		got = message_of(event);
		EXPECT_TRUE(starts_with(call.message, got) && got.size >= MIN_PREFIX)
			TH_LOG("\"%s\" gave '%s'", call.format, got.data);
		EXPECT_EQ(got.size < call.message.size,
			  json_object_get_boolean(json_object_object_get(event, "truncated")))
			TH_LOG("\"%s\" gave %zu bytes of %zu", call.format, got.size,
			       call.message.size);
		EXPECT_CONTAINS(take_line(&lines) ?: "", got.data);
	}
}

CASE(random_formats)
{
	struct image_summary image;
	struct buffer expected;

	/* One ring holds them all. */
	cpu_pin(0);
	module_load("tc_random", "");
	for (int seed = 1; seed <= RANDOM_ROUNDS; seed++)
		module_command("tc_random", text("round %d", seed));
	expected = take_expected("tc_random");

	compare_text(_metadata, expected, file_read(DEBUGFS "/channels/formats").data);
	compare_json(_metadata, expected, tracectl("dump", "--json", "formats"));

	/* It was the decoder that got them right, not snprintf() at the call. */
	tracectl("dump", "formats", "-o", "/tmp/random");
	image = image_summarize("/tmp/random");
	EXPECT_GE(image.records, 3000);
	EXPECT_EQ(0, image.formatted_arguments);
}

TEST_HARNESS_MAIN
