// SPDX-License-Identifier: GPL-2.0
/* The report of --by-channel, and the spool under it. */
#include "lib/image/clocks.h"
#include "util/output.h"
#include "print/sections.h"
#include "util/spool.h"
#include "unit.h"

static const struct tchan_channel_info nic = { .name = "nic" }, idle = { .name = "idle" };
static const struct tchan_channel_info late = { .name = "late\n", .flags = TCHAN_CHANNEL_VOLATILE };

static struct sink *begin(bool json, enum tchan_ending ending)
{
	struct sink *sink = sections_sink_new(json, &(struct layout_options){}, true);

	sink->run(sink, &(struct tchan_run){ .ending = ending, .wall_offset_ns = -1 }, false);
	sink->channel(sink, &nic);
	return sink;
}

static void give(struct sink *sink, u64 time_ns, enum tchan_event_type type, u64 count,
		 enum tchan_loss loss)
{
	static const struct tchan_clocks clocks;

	sink->event(sink, &(struct tchan_event){
		.clocks = &clocks,
		.type = type, .time_ns = time_ns, .count = count, .loss = loss, .level = TCHAN_ERR,
		.channel = type == TCHAN_EVENT_RECORD || type == TCHAN_EVENT_LOST ? &nic : NULL,
	});
}

/* Valid until the next call. */
static const char *finish(struct sink *sink)
{
	static struct buffer printed;

	printed.length = 0;
	output_divert(&printed);
	sink->close(sink);
	output_divert(NULL);
	buffer_append(&printed, "", 1);
	return (const char *)printed.data;
}

UNIT_TEST(sections_mark_the_last_loss)
{
	struct sink *sink = begin(false, TCHAN_ENDING_RESET);

	sink->channel(sink, &late);
	sink->channel(sink, &idle);
	give(sink, 1, TCHAN_EVENT_LOST, 5, TCHAN_LOSS_OVERWRITTEN);
	give(sink, 2, TCHAN_EVENT_RECORD, 0, 0);
	give(sink, 3, TCHAN_EVENT_LOST, 6, TCHAN_LOSS_REFUSED);
	give(sink, 4, TCHAN_EVENT_RECORD, 0, 0);
	give(sink, 5, TCHAN_EVENT_DAMAGE, 1, 0);
	assert_string_equal(finish(sink),
			    "# ending: unexplained reset\n"
			    "# all channels shown that were in reserved RAM are complete on all CPUs from 0.000000003, apart from any damage\n"
			    "[    0.000000005] --- tracechan: 1 damaged block skipped\n"
			    "\n== idle: 0 records ==\n"
			    "-- complete on all CPUs from the start, apart from any damage\n"
			    "\n== late\\n: 0 records, not in reserved RAM, so its history is gone ==\n"
			    "\n== nic: 2 records ==\n"
			    "[    0.000000001] 000 nic: 5 records lost (overwritten)\n"
			    "[    0.000000002] 000 -0 nic err: (record from an unknown call site)\n"
			    "[    0.000000003] 000 nic: 6 records lost (refused)\n"
			    "-- complete on all CPUs from 0.000000003, apart from any damage\n"
			    "[    0.000000004] 000 -0 nic err: (record from an unknown call site)\n");
}

UNIT_TEST(sections_in_json)
{
	struct sink *sink = begin(true, TCHAN_ENDING_PANIC);

	sink->channel(sink, &late);
	give(sink, 7, TCHAN_EVENT_LOST, 5, TCHAN_LOSS_REFUSED);
	assert_string_equal(finish(sink),
			    "{\"type\":\"run\",\"ending\":\"panic\",\"message\":\"\",\"kernel\":\"\",\"machine\":\"\",\"boot_id\":\"\",\"start_ns\":0,\"end_ns\":0,\"wall_offset_ns\":-1,\"frozen_refusals\":0,\"complete_from_ns\":7}\n"
			    "{\"type\":\"channel\",\"name\":\"late\\n\",\"records\":0,\"persistent\":false,\"complete_from_ns\":null}\n"
			    "{\"type\":\"channel\",\"name\":\"nic\",\"records\":0,\"persistent\":true,\"complete_from_ns\":7}\n"
			    "{\"type\":\"lost\",\"ts_ns\":7,\"channel\":\"nic\",\"cpu\":0,\"count\":5,\"reason\":\"refused\"}\n"
			    "{\"type\":\"complete\",\"channel\":\"nic\",\"ts_ns\":7}\n");
}

UNIT_TEST(sections_take_a_freeze_for_a_gap_only_after_a_thaw)
{
	for (int thaw = 0; thaw < 2; thaw++) {
		struct sink *sink = begin(false, TCHAN_ENDING_RUNNING);

		give(sink, 1, TCHAN_EVENT_FROZEN, TCHAN_FROZEN_OOPS, 0);
		give(sink, 2, TCHAN_EVENT_LOST, 5, TCHAN_LOSS_REFUSED);
		if (thaw)
			give(sink, 3, TCHAN_EVENT_FROZEN, TCHAN_THAWED, 0);
		assert_non_null(strstr(finish(sink), thaw ? "CPUs from 0.000000002\n[" :
							    "CPUs from the start\n["));
	}
}

UNIT_TEST(spool_gives_back_any_part_of_long_texts)
{
	enum { TEXTS = 3, WORDS = 1000, ROUNDS = 1500 };
	struct spool_text texts[TEXTS] = {};
	struct spool spool = {};
	u32 words[WORDS];

	for (u32 round = 0; round < ROUNDS * TEXTS; round++) {
		for (u32 i = 0; i < WORDS; i++)
			words[i] = (round / TEXTS * WORDS + i) * TEXTS + round % TEXTS;
		spool_add(&spool, &texts[round % TEXTS], words, sizeof(words));
		assert_true(spool.nr_staged_bytes < 4 << 20);
	}
	for (u32 text = 0; text < TEXTS; text++) {
		const u64 cuts[TEXTS] = { 1, texts[text].length / 2, texts[text].length - 1 };
		struct buffer out = {};
		u32 right = 0;

		output_divert(&out);
		spool_output(&spool, &texts[text], 0, cuts[text]);
		spool_output(&spool, &texts[text], cuts[text], texts[text].length);
		output_divert(NULL);
		assert_int_equal(out.length, ROUNDS * sizeof(words));
		for (u32 i = 0; i < ROUNDS * WORDS; i++)
			right += ((const u32 *)out.data)[i] == i * TEXTS + text;
		assert_int_equal(right, ROUNDS * WORDS);
		free(out.data);
	}
	spool_free(&spool);
}
