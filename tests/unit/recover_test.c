// SPDX-License-Identifier: GPL-2.0
/* Recovery outside the kernel, from all the reserved RAM that a panic left under release 0.1.0. */
#include <sys/mman.h>

#include "lib/recover/inventory.h"
#include "lib/recover/recover.h"
#include "unit.h"

#define RAM_SIZE	(6 << 20)
/* As in format-1.ram.json, which the module read from the same RAM. */
#define RECORDS		93
#define LAST_WORDS	"panic: api: check failed: !args"

static u8 *load_ram(void)
{
	u8 *ram = mmap(NULL, RAM_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	FILE *xz = popen("xz -dc ../data/format-1.ram.xz", "r");

	assert_true(ram != MAP_FAILED && xz);
	assert_int_equal(fread(ram, 1, RAM_SIZE, xz), RAM_SIZE);
	assert_int_equal(pclose(xz), 0);
	return ram;
}

static struct tchan_bank find_run(u8 *ram)
{
	struct tchan_inventory inventory;
	struct tchan_bank found = {};

	/* Recovery only reads, so it works on a file that is mapped read-only. */
	assert_int_equal(mprotect(ram, RAM_SIZE, PROT_READ), 0);
	tchan_inventory_take(&inventory, ram, RAM_SIZE);
	for (size_t i = 0; i < TCHAN_NR_BANKS; i++)
		if (inventory.banks[i].number > found.number)
			found = inventory.banks[i];
	assert_true(found.number && tchan_inventory_can_read(&inventory, &found));
	return found;
}

/* Decodes the run's channels that match @pattern, and frees the RAM. */
static struct reading recover(u8 *ram, const char *pattern)
{
	const struct tchan_selection selection = { .patterns = &pattern, .count = 1 };
	const struct tchan_bank bank = find_run(ram);
	struct tchan_block *blocks[RAM_SIZE / TCHAN_BLOCK_SIZE];
	struct tchan_contents contents = { .blocks = blocks };
	struct reading reading = { .lines = true };
	struct tchan_recovery *recovery;
	const struct tchan_chunk *chunk;
	struct tchan_batch batch;
	struct image image = {};

	tchan_contents_of_bank(&contents, &bank);
	recovery = tchan_recovery_new(&bank, &contents, &selection);
	assert_non_null(recovery);
	assert_int_equal(tchan_batch_init(&batch, 4 * TCHAN_BLOCK_SIZE), 0);
	for (bool more = true; more;) {
		more = tchan_recovery_read(recovery, &batch);
		for (; (chunk = tchan_batch_peek(&batch)); tchan_batch_pop(&batch))
			image_bytes(&image, chunk, chunk->size);
	}
	image_end(&image);
	reading_feed(&reading, &image, true);
	assert_true(reading.whole);

	image_free(&image);
	tchan_batch_exit(&batch);
	tchan_recovery_free(recovery);
	munmap(ram, RAM_SIZE);
	return reading;
}

UNIT_TEST(recovery_finds_every_record_of_a_crash)
{
	struct reading reading = recover(load_ram(), "*");

	assert_int_equal(tchan_decoder_run(reading.decoder)->ending, TCHAN_ENDING_PANIC);
	assert_int_equal(reading.records, RECORDS);
	assert_int_equal(reading.lost + reading.damage, 0);
	assert_non_null(strstr(reading_output(&reading), LAST_WORDS));
	reading_free(&reading);
}

UNIT_TEST(recovery_leaves_out_the_channels_that_are_not_wanted)
{
	struct reading reading = recover(load_ram(), "modules");

	assert_int_equal(reading.records, 2);
	assert_null(strstr(reading_output(&reading), LAST_WORDS));
	reading_free(&reading);
}

UNIT_TEST(recovery_needs_no_header)
{
	u8 *ram = load_ram();
	struct reading reading;

	for (size_t bank = 0; bank < TCHAN_NR_BANKS; bank++)
		memset(ram + bank * (RAM_SIZE / TCHAN_NR_BANKS), 0, TCHAN_BLOCK_SIZE);
	reading = recover(ram, "*");
	assert_int_equal(tchan_decoder_run(reading.decoder)->ending, TCHAN_ENDING_UNKNOWN);
	assert_int_equal(reading.records, RECORDS);
	reading_free(&reading);
}

UNIT_TEST(recovery_counts_a_damaged_block_and_keeps_the_rest)
{
	u8 *ram = load_ram(), *text = memmem(ram, RAM_SIZE, "tc_fault", 8);
	struct reading reading;

	/* The first "tc_fault" after the tables is an argument of the record of its load. */
	while (text && !tchan_block_intact((void *)(text - (text - ram) % TCHAN_BLOCK_SIZE),
					   TCHAN_BLOCK_SIZE))
		text = memmem(text + 1, ram + RAM_SIZE - text - 1, "tc_fault", 8);
	assert_non_null(text);
	ram[text - ram] ^= 1;
	reading = recover(ram, "*");
	assert_int_equal(reading.damage, 1);
	assert_int_equal(reading.records, RECORDS - 2);
	reading_free(&reading);
}
