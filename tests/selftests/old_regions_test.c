// SPDX-License-Identifier: GPL-2.0
/* What earlier releases have left in reserved RAM. The samples are in tests/data. */
/* quick-kernel: 6.1 */
#include <linux/tracechan_image.h>

#include "lib/fixture.h"
#include "lib/region.h"

/* Whether @found has each key of @expected, with the same value. */
static bool has_all_of(struct json_object *found, struct json_object *expected)
{
	json_object_object_foreach(expected, key, value)
		if (!json_object_equal(value, json_object_object_get(found, key)))
			return false;
	return true;
}

/* Each sample is all of a region after a panic, with the run in its first bank. */
#define SAMPLE_SIZE	(6 << 20)
#define SAMPLE_BANK	(SAMPLE_SIZE / 3)

static const char *sample_path(unsigned int version, const char *suffix)
{
	return text("%s/tests/data/format-%u%s", getenv("TC_BUILD"), version, suffix);
}

/* Loads the recorder into a region that has these samples of the formats @first to @last. */
static void boot_with_samples(unsigned int first, unsigned int last, const char *suffix)
{
	uint8_t *region;

	region_wipe();
	region = region_map();
	for (unsigned int version = first; version <= last; version++) {
		const size_t at = (size_t)(version - first) * SAMPLE_BANK;
		struct buffer sample;

		if (system(text("xz -dc %s >/tmp/sample.ram", sample_path(version, suffix))))
			fail("cannot unpack the sample of format %u", version);
		sample = file_read("/tmp/sample.ram");
		memcpy(region + at, sample.data, SAMPLE_SIZE - at);
	}
	region_unmap(region);
	module_load("tracechan", text("mem_address=0x30000000 mem_size=%d", SAMPLE_SIZE));
}

/* Whether the JSON in @found has all that was read from the sample when it was made. */
static bool is_sample(char *found, unsigned int version, const char *suffix)
{
	char *expected = file_read(sample_path(version, suffix)).data;
	struct json_object *event;

	if (occurrences(expected, "\n") != occurrences(found, "\n"))
		return false;
	while ((event = event_next(&expected)))
		if (!has_all_of(event_next(&found), event))
			fail("format %u lacks %s", version, json_object_to_json_string(event));
	return true;
}

CASE(crash_in_each_format_is_read_whole)
{
	for (unsigned int version = 1; version <= TCHAN_FORMAT_VERSION; version++) {
		char *found;

		boot_with_samples(version, version, ".ram.xz");
		found = tracectl("dump", "--kept", "--json");
		EXPECT_STREQ(found, tracectl("dump", "--previous", "--json"));
		EXPECT_CONTAINS(tracectl("dump", "--kept"), file_read(DEBUGFS "/kept/log").data);
		EXPECT_TRUE(is_sample(found, version, ".ram.json"));
	}
}

CASE(trigger_and_crash_of_a_busy_machine_are_saved_whole)
{
	for (unsigned int version = 2; version <= TCHAN_FORMAT_VERSION; version++) {
		const char *dir = text("/tmp/busy-%u", version), *crash = text("%s/crash.1", dir);

		boot_with_samples(version, version, "-busy.ram.xz");
		tracectl("save", dir);
		EXPECT_TRUE(is_sample(tracectl("report", text("%s/crash.2", dir), "--json"),
				      version, "-trigger.json"));
		EXPECT_TRUE(is_sample(tracectl("report", crash, "--json"), version, "-busy.json"));
		EXPECT_TRUE(is_sample(tracectl("threads", crash, "--json"), version,
				      "-busy.threads.json"));
	}
}

CASE(crashes_of_two_formats_are_saved_from_one_region)
{
	unsigned int saved = 0;

	boot_with_samples(1, 2, ".ram.xz");
	EXPECT_TRUE(json_flag(status(), "persistent"));
	EXPECT_EQ(2, json_number(status(), "unsaved"));
	tracectl("save", "/tmp/two-formats");
	/* The runs' numbers, and so their order, are random. */
	for (unsigned int i = 0; i < 2; i++) {
		const char *path = text("/tmp/two-formats/crash.%u", i + 1);
		const uint32_t version = ((struct tchan_chunk *)file_read(path).data)->id;

		ASSERT_TRUE(version == 1 || version == 2);
		EXPECT_TRUE(is_sample(tracectl("report", path, "--json"), version, ".ram.json"));
		saved |= version;
	}
	EXPECT_EQ(1 | 2, saved);
}

TEST_HARNESS_MAIN
