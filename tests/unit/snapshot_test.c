// SPDX-License-Identifier: GPL-2.0
/* What is shown of an image's system and snapshot, also when they are damaged or hostile. */
#include "invoke.h"

#define STACK	TCHAN_ID_FIRST_STACK
#define FRAME	(STACK + 1)

static void add_system(struct image *image, u64 start_ns, const char *line, const char *module)
{
	struct tchan_module_def def = { .build_id = { 0xab }, .taint = 1 << 12 };
	char kernel[sizeof(struct tchan_kernel_def) + 64] = {};

	image_begin(image, &(struct tchan_run){
		.start_ns = start_ns,
		.ending = TCHAN_ENDING_RESET,
		.flags = TCHAN_RUN_HAS_TAINT,
		.taint = 1ULL << 63 | 1 << 14,
		.unlisted_modules = 2,
	});
	snprintf(kernel + sizeof(struct tchan_kernel_def),
		 sizeof(kernel) - sizeof(struct tchan_kernel_def), "%s", line);
	image_chunk(image, TCHAN_CHUNK_KERNEL, 0, kernel, sizeof(kernel));
	memcpy(def.name, module, strnlen(module, sizeof(def.name)));
	image_chunk(image, TCHAN_CHUNK_MODULE, 0, &def, sizeof(def));
}

static void add_snapshot(struct image *image, struct tchan_snapshot head,
			 struct tchan_task_def task)
{
	image_chunk(image, TCHAN_CHUNK_TASK, 0, &task, sizeof(task));
	image_chunk(image, TCHAN_CHUNK_SNAPSHOT, 0, &head, sizeof(head));
	image_frame(image, FRAME, 0, "stuck+0x1/0x2");
	image_chunk(image, TCHAN_CHUNK_STACK, STACK, &(u32){ FRAME }, sizeof(u32));
}

UNIT_TEST(each_run_is_shown_with_its_own_system)
{
	struct image image = {};
	const char *text;

	add_system(&image, SECOND, "first", "one");
	image_numbers(&image, 0, 0, SECOND, 3);
	image_end(&image);
	add_system(&image, 5 * SECOND, "second", "two");
	image_end(&image);
	for (int by_channel = 0; by_channel < 2; by_channel++) {
		text = invoke(report, &image, "-", by_channel ? "--by-channel" : NULL).out;
		text = strstr(text, "# command line: first\n# taint: L? (9223372036854792192)\n");
		assert_non_null(text);
		assert_has(text, "# modules: one(O)\n# modules: 2 more");
		assert_has(text, "# command line: second\n");
		assert_has(text, "# modules: two(O)\n");
	}
	assert_has(invoke(report, &image, "-", "--json").out,
		   "\"build_id\":null,\"command_line\":\"first\",\"modules\":[{\"name\":\"one\",");
	assert_has(invoke(report, &image, "-", "--json").out,
		   "[{\"name\":\"one\",\"build_id\":\"ab00000000000000000000000000000000000000\"");
	image_free(&image);
}

UNIT_TEST(later_image_of_a_run_replaces_its_modules_and_snapshot)
{
	struct image image = {};
	const char *text;

	add_system(&image, SECOND, "", "one");
	add_snapshot(&image, (struct tchan_snapshot){ .tasks = 1 },
		     (struct tchan_task_def){ .pid = 7, .stack = STACK });
	image_end(&image);
	add_system(&image, SECOND, "", "two");
	image_end(&image);
	text = invoke(threads, &image, "-").out;
	assert_has(text, "# modules: two(O)\n");
	assert_lacks(text, "stuck");
	image_free(&image);
}

UNIT_TEST(system_and_snapshot_cannot_forge_a_line)
{
	struct tchan_task_def task = { .pid = 7, .stack = STACK, .state = '\033' };
	char name[TCHAN_MODULE_NAME_SIZE];
	struct image image = {};
	const char *text;

	memset(name, '\n', sizeof(name));
	memset(task.comm, '\033', sizeof(task.comm));
	add_system(&image, SECOND, "a\n# ending: forged\033[2J", name);
	add_snapshot(&image, (struct tchan_snapshot){ .time_ns = SECOND, .tasks = 1 }, task);
	image_end(&image);
	text = invoke(threads, &image, "-").out;
	assert_has(text, "-7: ? (unknown)\n    at stuck+0x1/0x2\n");
	assert_lacks(text, "\n# ending: forged");
	assert_lacks(text, "\n\n\n");
	assert_lacks(text, "\033");
	image_free(&image);
}

UNIT_TEST(short_chunk_of_system_or_snapshot_is_damage)
{
	char unended[sizeof(struct tchan_kernel_def) + 8];
	struct reading reading = {};
	struct image image = {};

	memset(unended, 'x', sizeof(unended));
	image_begin(&image, &(struct tchan_run){ .start_ns = SECOND });
	image_chunk(&image, TCHAN_CHUNK_KERNEL, 0, unended, sizeof(unended));
	for (int type = TCHAN_CHUNK_KERNEL; type <= TCHAN_CHUNK_TASK; type++)
		image_chunk(&image, type, 0, unended, 16);
	image_end(&image);
	reading_feed(&reading, &image, true);
	assert_int_equal(reading.error, 0);
	assert_int_equal(reading.damage, 5);
	assert_null(tchan_decoder_snapshot(reading.decoder));
	reading_free(&reading);
	image_free(&image);
}

UNIT_TEST(snapshot_says_what_it_lacks)
{
	const u32 unknown = TCHAN_TASK_ON_CPU | TCHAN_TASK_SILENT | TCHAN_TASK_UNKNOWN;
	struct image image = {};
	const char *text;

	add_system(&image, SECOND, "", "one");
	add_snapshot(&image, (struct tchan_snapshot){ .flags = TCHAN_SNAPSHOT_FINAL, .tasks = 2 },
		     (struct tchan_task_def){ .cpu = 3, .flags = unknown });
	image_end(&image);
	text = invoke(threads, &image, "-").out;
	assert_has(text, "# CPU 3 did not answer, and its task is unknown\n");
	assert_has(text, "# the snapshot is damaged");
	assert_has(text, "# tasks: 0;");
	assert_has(invoke(threads, &image, "-", "--json").out,
		   "\"complete\":false,\"silent_cpus\":[3]");
	image_free(&image);
}

UNIT_TEST(snapshot_of_a_stream_that_went_on_is_uncertain)
{
	struct image image = {};

	add_system(&image, SECOND, "", "one");
	add_snapshot(&image, (struct tchan_snapshot){ .time_ns = SECOND, .tasks = 1 },
		     (struct tchan_task_def){ .pid = 7, .stack = STACK, .state = 'D' });
	image_watermark(&image, 9 * SECOND);
	image_end(&image);
	assert_has(invoke(threads, &image, "-").out, " before the end: 1 blocked task\n");
	assert_has(invoke(threads, &image, "-", "--json").out, "\"certain\":false");
	image_free(&image);
}
