// SPDX-License-Identifier: GPL-2.0
/* Under nested writers on every CPU, each reader gets every record or its exact loss. */
/* quick-kernel: 6.1 */
#include "lib/fixture.h"
#include "lib/ledger.h"

#define STREAMS		2
/* The flood is paced by what the streams deliver, not by the clock. */
#define STEP_BYTES	(150UL * 1024)
#define MIN_NESTED	200

static struct flood_counts flood_totals(void)
{
	const struct flood_counts *counts = flood_counts();
	struct flood_counts totals = {};

	for (int cpu = cpu_count() - 1; cpu >= 0; cpu--) {
		for (int context = 0; context < FLOOD_CONTEXTS; context++) {
			totals.written[context] += counts[cpu].written[context];
			totals.nested[context] += counts[cpu].nested[context];
		}
		totals.deepest += counts[cpu].deepest;
	}
	return totals;
}

/* Checks one reader's events against what was written, and returns its totals. */
static struct ledger audit(struct __test_metadata *_metadata, char *lines)
{
	const struct flood_counts *counts = flood_counts();
	struct ledger ledgers[MAX_CPUS] = {}, total = {};

	enter_events(ledgers, lines);
	for (int cpu = 0; cpu < cpu_count(); cpu++) {
		EXPECT_GT(counts[cpu].written[0], 0);
		EXPECT_EQ(flood_sum(counts[cpu].written),
			  flood_sum(ledgers[cpu].delivered) + ledgers[cpu].lost)
			TH_LOG("on CPU %d", cpu);
		total.lost += ledgers[cpu].lost;
		for (int context = 0; context < FLOOD_CONTEXTS; context++)
			total.delivered[context] += ledgers[cpu].delivered[context];
	}
	TH_LOG("delivered %" PRIu64 " (%" PRIu64 " softirq, %" PRIu64 " hardirq, %" PRIu64
	       " NMI), lost %" PRIu64, flood_sum(total.delivered), total.delivered[1],
	       total.delivered[2], total.delivered[3], total.lost);
	return total;
}

static void flood_start(struct job *streams, int count)
{
	module_load("tc_flood", "");
	for (int i = 0; i < count; i++)
		stream_start(&streams[i], NULL, ARGS("stream", "--json", "flood", "ping"));
	module_command("tc_flood", "start");
}

static void await_progress(const struct job *stream)
{
	size_t goal = job_output_size(stream) + STEP_BYTES;

	WAIT_UNTIL(job_output_size(stream) >= goal || job_has_ended(stream));
}

/* Stops the flood and audits the streams, a dump and the counters. */
static void flood_finish(struct __test_metadata *_metadata, struct job *streams, int count)
{
	struct json_object *flood;

	module_command("tc_flood", "stop");
	for (int i = 0; i < count; i++) {
		struct ledger total;

		EXPECT_EQ(0, job_interrupt(&streams[i]))
			TH_LOG("%s", streams[i].err);
		total = audit(_metadata, streams[i].out);
		EXPECT_GT(total.lost, 0);
		for (int context = 0; context < FLOOD_CONTEXTS; context++)
			EXPECT_GT(total.delivered[context], 0);
	}
	audit(_metadata, tracectl("dump", "--json", "flood"));
	flood = listed("flood");
	EXPECT_EQ(flood_sum(flood_totals().written),
		  json_number(flood, "written") + json_number(flood, "refused"));
}

static bool every_context_has_nested(void)
{
	struct flood_counts totals = flood_totals();

	for (int context = 1; context < FLOOD_CONTEXTS; context++)
		if (totals.nested[context] < MIN_NESTED)
			return false;
	return totals.deepest > 0;
}

static bool contexts_shown(const struct job *stream)
{
	char *output = file_read(job_output_path(stream)).data;
	bool all = true;

	for (int context = 0; context < FLOOD_CONTEXTS; context++)
		all &= contains(output, text("\"%s\"", context_names[context]));
	free(output);
	return all;
}

static void await_every_context(const struct job *stream)
{
	WAIT_UNTIL(every_context_has_nested());
	WAIT_UNTIL(contexts_shown(stream));
}

CASE(two_streams_one_stalled)
{
	struct job streams[STREAMS] = {};
	struct flood_counts totals;

	/* The writer's fast path. */
	ASSERT_STREQ("tsc", clocksource());
	driver("fill nic 0 50");
	flood_start(streams, STREAMS);
	await_progress(&streams[1]);

	job_pause(&streams[1]);
	driver("fill nic 50 50");
	await_progress(&streams[0]);
	await_progress(&streams[0]);
	job_resume(&streams[1]);
	await_progress(&streams[1]);
	for (int i = 0; i < STREAMS; i++)
		await_every_context(&streams[i]);

	flood_finish(_metadata, streams, STREAMS);
	totals = flood_totals();
	TH_LOG("nested: %llu softirq, %llu hardirq, %llu NMI, %llu four deep", totals.nested[1],
	       totals.nested[2], totals.nested[3], totals.deepest);

	/* The quiet channel. */
	EXPECT_STREQ("n=0..99", dump_story("nic"));
}

CASE(while_resizing)
{
	static const char *const sizes[] = { "32K", "16K", "20K", "48K", "24K", "16K" };
	struct job stream = {};

	flood_start(&stream, 1);
	for (size_t i = 0; i < 2 * ARRAY_SIZE(sizes); i++)
		setting_write("flood", "size", sizes[i % ARRAY_SIZE(sizes)]);
	await_every_context(&stream);
	flood_finish(_metadata, &stream, 1);
}

CASE(while_cpus_come_and_go)
{
	struct job stream = {};
	int last = cpu_count() - 1;

	flood_start(&stream, 1);
	await_progress(&stream);
	cpu_set_online(last, false);
	setting_write("flood", "size", "24K");
	cpu_set_online(last, true);
	await_every_context(&stream);
	/* The records of a CPU that stays away still count. */
	cpu_set_online(1, false);
	flood_finish(_metadata, &stream, 1);
}

/* After each change, writers take their slow path until the counter has been measured. */
CASE(while_the_clock_changes)
{
	struct job stream = {};

	clocksource_set("acpi_pm");
	flood_start(&stream, 1);
	await_every_context(&stream);
	clocksource_set("tsc");
	await_progress(&stream);
	clocksource_set("acpi_pm");
	await_progress(&stream);
	flood_finish(_metadata, &stream, 1);
}

TEST_HARNESS_MAIN
