// SPDX-License-Identifier: GPL-2.0
/* Reserved RAM within one boot: what is refused, what a reload keeps, what damage costs. */
/* quick-kernel: 6.1 */
#include <linux/tracechan_image.h>

#include "lib/fixture.h"
#include "lib/region.h"

/* These fill more than eight blocks, even if all their heads are short. */
#define RECORDS		4000

#define previous_story(...)	dump_story("--previous", __VA_ARGS__)

CASE(bad_ranges_cost_only_persistence_and_say_why)
{
	static const char *const cases[][2] = {
		{ "mem_address=0x20000000 mem_size=16M", "System RAM" },
		{ "mem_address=0x30800000 mem_size=16M", "System RAM" },
		{ "mem_address=0x80000000 mem_size=16M", "not reserved memory" },
		{ "mem_address=0x1000000000 mem_size=16M", "not reserved memory" },
		{ "mem_address=0xfff00000 mem_size=1M", "ROM" },
		{ "mem_address=0xb8000000 mem_size=2M", "the firmware keeps" },
		{ "mem_address=0x30000000 mem_size=512k", "too small" },
		{ "mem_address=0x30000000 mem_size=1000G", "too large" },
		{ "mem_address=0x30000100 mem_size=2M", "not aligned" },
		{ "mem_address=0x30000000", "go together" },
		{ "mem_size=2M", "go together" },
		{ "mem_name=absent", "named \"absent\"" },
		{ "mem_name=absent " IN_REGION, "not both" },
	};
	uint8_t *region;

	recorder_unload();
	region = region_map();
	memset(region, 0x5a, REGION_SIZE);
	kernel_log();
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		recorder_restart(cases[i][0]);
		say("nic", "recorded");
		EXPECT_STREQ("recorded", debugfs_messages("nic"));
		EXPECT_CONTAINS(kernel_log(), cases[i][1]);
		EXPECT_CONTAINS(json_text(status(), "persistence_fault"), cases[i][1]);
	}
	EXPECT_CONTAINS(tracectl("status"), "persistence: off: give mem_name");
	EXPECT_EQ(0x5a, region[0]);
	EXPECT_EQ(0, memcmp(region, region + 1, REGION_SIZE - 1));
	region_unmap(region);
}

CASE(random_ram_is_no_previous_log)
{
	uint8_t *region;

	EXPECT_REFUSAL(try_tracectl("dump", "--previous"), 1, "tracectl setup");
	recorder_unload();
	region = region_map();
	srandom(1);
	for (size_t i = 0; i < REGION_SIZE / sizeof(uint32_t); i++)
		((uint32_t *)region)[i] = random() * 2654435761U;
	region_unmap(region);

	recorder_restart(IN_REGION);
	EXPECT_REFUSAL(try_tracectl("dump", "--previous"), 1, "no previous log");
	EXPECT_REFUSAL(try_tracectl("dump", "--kept"), 1, "no kept log");
	EXPECT_FALSE(exists(DEBUGFS "/previous"));
	say("nic", "clean start");
	EXPECT_STREQ("clean start", dump_story("nic"));
}

CASE(reloads_keep_the_first_and_the_last_crash)
{
	region_start();
	say("nic", "cleared");
	tracectl("clear", "nic");
	say("nic", "first run");
	recorder_restart(IN_REGION);
	EXPECT_CONTAINS(file_value(DEBUGFS "/previous/info"), "ending: clean unload");
	EXPECT_CONTAINS(file_value(DEBUGFS "/previous/info"),
			file_value("/proc/sys/kernel/random/boot_id"));
	EXPECT_STREQ("<run>|first run", previous_story("nic"));
	EXPECT_FALSE(exists(DEBUGFS "/kept"));

	for (int crash = 1; crash <= 2; crash++) {
		say("nic", text("crash %d", crash));
		provoke("null", "BUG: kernel NULL pointer dereference");
		say("nic", "aftermath");
		recorder_restart(IN_REGION);
	}
	for (int reload = 0; reload < 2; reload++)
		recorder_restart(IN_REGION);
	EXPECT_CONTAINS(file_value(DEBUGFS "/kept/info"), "ending: oops: BUG: kernel NULL");
	EXPECT_CONTAINS(file_value(DEBUGFS "/kept/log"), "at fault_null+0x");
	EXPECT_STREQ("<run>|crash 1|<frozen>", dump_story("--kept", "nic"));
	EXPECT_EQ(2, json_number(status(), "unsaved"));
	EXPECT_STREQ(tracectl("dump", "--kept"), tracectl("report", DEBUGFS "/kept/image"));

	tracectl("clear", "--kept");
	EXPECT_FALSE(exists(DEBUGFS "/kept"));
	recorder_restart(IN_REGION);
	EXPECT_FALSE(exists(DEBUGFS "/kept"));

	/* What is left of another layout is no crash. */
	recorder_restart("mem_address=0x30000000 mem_size=7M");
	EXPECT_FALSE(exists(DEBUGFS "/kept"));
	EXPECT_FALSE(exists(DEBUGFS "/previous"));
}

static void leave_an_oops(const char *parameters)
{
	region_wipe();
	recorder_restart(parameters);
	say("nic", "lead-up");
	provoke_oops();
	file_value(SYSFS "/frozen");
}

CASE(unsaved_crash_outlasts_a_change_of_size)
{
	leave_an_oops("mem_address=0x30000000 mem_size=8M");
	for (int reload = 0; reload < 2; reload++) {
		recorder_restart(IN_REGION);
		EXPECT_STREQ("<run>|lead-up|<frozen>", dump_story("--kept", "nic"));
		EXPECT_CONTAINS(json_text(status(), "persistence_fault"), "run tracectl save");
	}
	EXPECT_CONTAINS(tracectl("save", "/tmp/resized"), "oops: " NULL_REPORT);
	recorder_restart(IN_REGION);
	EXPECT_TRUE(json_flag(status(), "persistent"));
	EXPECT_FALSE(exists(DEBUGFS "/kept"));

	/* What no longer lies wholly in the region is left alone, to be read at the old size. */
	leave_an_oops(IN_REGION);
	recorder_restart("mem_address=0x30000000 mem_size=4M");
	EXPECT_CONTAINS(json_text(status(), "persistence_fault"), "when it had 9216K");
	recorder_restart(IN_REGION);
	EXPECT_STREQ("<run>|lead-up|<frozen>", dump_story("--kept", "nic"));
	recorder_restart("mem_address=0x30000000 mem_size=4M");
	tracectl("clear", "--kept");
	recorder_restart("mem_address=0x30000000 mem_size=4M");
	EXPECT_TRUE(json_flag(status(), "persistent"));
	EXPECT_FALSE(exists(DEBUGFS "/kept"));
}

CASE(moving_the_region_invents_no_crash)
{
	static const char *const places[] = { "0x30100000", "0x30000000", "0x30080000" };

	region_wipe();
	recorder_restart("mem_address=0x30000000 mem_size=8M");
	for (size_t i = 0; i < ARRAY_SIZE(places); i++) {
		driver("bulk nic 200");
		recorder_restart(text("mem_address=%s mem_size=8M", places[i]));
		EXPECT_TRUE(json_flag(status(), "persistent"));
		EXPECT_FALSE(exists(DEBUGFS "/kept"));
	}
}

CASE(crash_is_found_when_the_region_has_moved_and_come_back)
{
	region_wipe();
	recorder_restart("mem_address=0x30000000 mem_size=8M");
	recorder_restart("mem_address=0x30100000 mem_size=8M");
	say("nic", "lead-up");
	provoke_oops();
	file_value(SYSFS "/frozen");
	recorder_restart("mem_address=0x30000000 mem_size=8M");
	EXPECT_STREQ("<run>|lead-up|<frozen>", dump_story("--kept", "nic"));
	EXPECT_EQ(1, json_number(status(), "unsaved"));
}

CASE(channels_without_room_for_a_name_are_counted)
{
	const char *report;

	region_start();
	module_unload("tc_driver");
	module_load("tc_devices", "");
	module_command("tc_devices", "crowd 200");
	recorder_restart(IN_REGION);
	report = tracectl("dump", "--previous", "--by-channel", "--json");
	EXPECT_EQ(200, occurrences(report, "\"name\":\"nic.crowd") +
		       json_number(event_find(report, "run"), "unnamed_channels"));
	EXPECT_CONTAINS(file_value(DEBUGFS "/previous/info"), "had no room to name: ");
}

CASE(full_region_sends_channels_to_ordinary_memory)
{
	char *report;

	region_start();
	driver("register big0");
	say("big0", "volatile");
	EXPECT_TRUE(json_flag(listed("nic"), "persistent"));
	EXPECT_FALSE(json_flag(listed("big0"), "persistent"));
	EXPECT_STREQ("volatile", dump_story("big0"));
	EXPECT_CONTAINS(tracectl("list"), "ordinary memory");
	EXPECT_REFUSAL(try_tracectl("set", "nic", "--size", "4M"), 1, "reserved RAM");

	/* A resize within the region leaves nothing stale behind. */
	cpu_pin(0);
	driver("fill nic 0 %d", RECORDS);
	setting_write("nic", "size", "16K");
	say("nic", "last");
	report = dump_story("nic");
	recorder_restart(IN_REGION);
	EXPECT_STREQ(text("<run>|%s", report), previous_story("nic"));

	report = tracectl("dump", "--previous", "--by-channel", "--json", "big0");
	EXPECT_FALSE(json_flag(event_find(report, "channel"), "persistent"));
	EXPECT_EQ(0, json_number(event_find(report, "channel"), "records"));
}

/* Where a bank has the copies of its header. */
static const size_t headers[] = {
	0, TCHAN_BLOCK_SIZE / 2, BANK_SIZE - TCHAN_BLOCK_SIZE + TCHAN_BLOCK_SIZE / 4,
};

/* Leaves a run in the first bank, and returns a copy of the region. */
static uint8_t *record_a_run(void)
{
	uint8_t *region, *copy = malloc(REGION_SIZE);

	region_start();
	cpu_pin(0);
	driver("fill nic 0 %d", RECORDS);
	say("usb", "bystander");
	provoke("bug", "kernel BUG at .*tc_fault");
	file_value(SYSFS "/frozen");
	recorder_unload();
	/* The oops's copy, in the second bank, is to pass for a run that ended with it. */
	region = region_map();
	memcpy(memset(copy, 0, REGION_SIZE), region + BANK_SIZE, BANK_SIZE);
	for (size_t i = 0; i < ARRAY_SIZE(headers); i++) {
		struct tchan_chunk *chunk = (void *)(copy + headers[i]);

		((struct tchan_bank_header *)(chunk + 1))->flags = 0;
		chunk->check = image_crc(&chunk->type, chunk->size - sizeof(uint64_t));
	}
	region_unmap(region);
	return copy;
}

static void boot_with(const uint8_t *content)
{
	uint8_t *region;

	recorder_unload();
	region = region_map();
	memcpy(region, content, REGION_SIZE);
	region_unmap(region);
	module_load("tracechan", IN_REGION);
}

static size_t first_block(const uint8_t *bank)
{
	const struct tchan_bank_header *header = (const void *)(bank + sizeof(struct tchan_chunk));

	return TCHAN_BLOCK_SIZE + header->tables_size;
}

static uint32_t nic_id(const uint8_t *bank)
{
	for (size_t at = first_block(bank); at < BANK_SIZE; at += TCHAN_BLOCK_SIZE) {
		const struct tchan_chunk *label = (const void *)(bank + at);
		const struct tchan_channel_def *def = (const void *)(label + 1);

		if (label->sync == TCHAN_CHUNK_SYNC && !strcmp(def->names, "nic"))
			return label->id;
	}
	fail("the bank has no channel nic");
}

/* The block of "nic" that holds the record @number. */
static struct tchan_block *block_with(uint8_t *bank, uint64_t number)
{
	for (size_t at = first_block(bank); at < BANK_SIZE; at += TCHAN_BLOCK_SIZE) {
		struct tchan_block *block = (void *)(bank + at);

		if (block->channel == nic_id(bank) &&
		    number - block->first < TCHAN_COMMIT_RECORDS(block->commit))
			return block;
	}
	fail("no block holds record %" PRIu64, number);
}

CASE(a_flipped_bit_costs_its_block)
{
	static const size_t offsets[] = {
		offsetof(struct tchan_block, commit), offsetof(struct tchan_block, first),
		offsetof(struct tchan_block, channel), sizeof(struct tchan_block) + 1000,
	};
	uint8_t *intact = record_a_run(), *run = memcpy(malloc(REGION_SIZE), intact, REGION_SIZE);
	char *expected = "<run>|<damage>|n=0";
	uint64_t number = 0;

	/* Every other block, so that each gap has a neighbour on both sides. */
	for (size_t i = 0; i < ARRAY_SIZE(offsets); i++) {
		const struct tchan_block *good = block_with(intact, number);
		const uint64_t first = good->first + TCHAN_COMMIT_RECORDS(good->commit);
		struct tchan_block *bad = block_with(intact, first);

		number = first + TCHAN_COMMIT_RECORDS(bad->commit);
		expected = text("%s..%" PRIu64 "|<overwritten %" PRIu64 ">|n=%" PRIu64, expected,
				first - 1, number - first, number);
		run[(uint8_t *)bad - intact + offsets[i]] ^= 4;
	}
	run[40] ^= 1;
	boot_with(run);

	EXPECT_STREQ(text("%s..%d|<frozen>", expected, RECORDS - 1), previous_story("nic"));
	EXPECT_CONTAINS(file_read(DEBUGFS "/previous/log").data, "4 damaged blocks skipped");
	EXPECT_CONTAINS(file_value(DEBUGFS "/previous/info"), "ending: oops: kernel BUG");
}

static void flip_text(uint8_t *from, size_t size, const char *needle, size_t length)
{
	uint8_t *found = memmem(from, size, needle, length);

	if (!found)
		fail("'%s' is not in the image", needle);
	*found ^= 0x10;
}

CASE(damaged_heads_and_definitions_cost_only_themselves)
{
	uint8_t *run = record_a_run();
	const size_t blocks = first_block(run);
	char *log;

	flip_text(run, blocks, "n=%u", 5);
	flip_text(run, blocks, "fault_bug+", 10);
	flip_text(run + blocks, BANK_SIZE - blocks, "usb\0hub", 8);
	for (size_t i = 0; i < ARRAY_SIZE(headers); i++)
		run[headers[i] + 16 + 24 * i] ^= 1;
	boot_with(run);
	free(run);

	log = file_read(DEBUGFS "/previous/log").data;
	EXPECT_CONTAINS(file_value(DEBUGFS "/kept/info"), "ending: unknown");
	EXPECT_CONTAINS(log, "3 damaged definitions skipped");
	EXPECT_CONTAINS(log, "nic err: (record from an unknown call site)");
	EXPECT_CONTAINS(log, ") err: bystander");
	EXPECT_CONTAINS(log, "at kthread+0x");
	/* Neither the frame nor what the flip has made of it. The name is in kmsg too. */
	EXPECT_FALSE(contains(log, "at fault_bug") || contains(log, "vault_bug"));
}

/* With the check put right, the damage reaches the parsers behind it. */
static void garble(uint8_t *start, size_t size, size_t check_at, size_t covered_from, bool reseal)
{
	uint32_t check;

	for (long flips = 1 + random() % 4; flips; flips--)
		start[random() % size] ^= 1 << random() % 8;
	check = image_crc(start + covered_from, size - covered_from);
	if (reseal)
		memcpy(start + check_at, &check, sizeof(check));
}

static void garble_bank(uint8_t *bank, bool reseal)
{
	const size_t blocks = first_block(bank);

	for (size_t at = 0, size; at < BANK_SIZE; at += size) {
		const struct tchan_chunk *chunk = (const void *)(bank + at);
		const struct tchan_block *block = (const void *)chunk;

		size = at < blocks ? TCHAN_CHUNK_ALIGN : TCHAN_BLOCK_SIZE;
		if (chunk->sync == TCHAN_CHUNK_SYNC && random() % 3 == 0)
			garble(bank + at, chunk->size, offsetof(struct tchan_chunk, check),
			       offsetof(struct tchan_chunk, type), reseal);
		else if (chunk->sync != TCHAN_CHUNK_SYNC && at >= blocks && block->commit &&
			 random() % 2)
			garble(bank + at, sizeof(*block) + TCHAN_COMMIT_BYTES(block->commit),
			       sizeof(uint32_t), sizeof(block->commit), reseal);
	}
}

CASE(seeded_corruption_harms_neither_decoder)
{
	const uint8_t *run = record_a_run();
	uint8_t *garbled = malloc(REGION_SIZE);
	unsigned int readable = 0;

	for (unsigned int seed = 0; seed < 10; seed++) {
		char *from_kernel;

		srandom(seed);
		garble_bank(memcpy(garbled, run, REGION_SIZE), seed > 1);
		boot_with(garbled);
		if (!exists(DEBUGFS "/previous"))
			continue;
		readable++;
		from_kernel = file_read(DEBUGFS "/previous/log").data;
		EXPECT_CONTAINS(tracectl("dump", "--previous"), from_kernel);
		file_read(DEBUGFS "/previous/info");
	}
	EXPECT_GE(readable, 8);
}

TEST_HARNESS_MAIN
