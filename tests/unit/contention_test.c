// SPDX-License-Identifier: GPL-2.0
/* How "tracectl locks" splits waits among holders. */
#include "blame/contention.h"
#include "util/output.h"
#include "unit.h"

#define SUMMARY_JSON \
	"{\"type\":\"summary\",\"count\":3,\"total_ns\":60,\"mean_ns\":20,\"max_ns\":50,\"unknown_ns\":10,\"lost\":4,\"untracked\":1,\"open\":0,\"oldest_open_ns\":0,\"damaged\":false}\n"

#define FIELD(kind, name)	TCHAN_FIELD_START TCHAN_FIELD_##kind name
#define HEAD(name)		name FIELD(STRING, "lock") FIELD(COUNT, "seq")
#define WAIT_END		HEAD("wait end") FIELD(DURATION, "from") FIELD(DURATION, "wait")
#define RELEASE			HEAD("release") FIELD(DURATION, "from") FIELD(DURATION, "held") \
				FIELD(COUNT, "holder") FIELD(STRING, "holder_comm")

#define FRAME(symbol)		(&(const struct tchan_frame_info){ symbol, NULL })
#define STACK(...)		{ (const struct tchan_frame_info *[]){ __VA_ARGS__ }, 3, false }

static const struct tchan_channel_info locks = { .name = "locks", .groups = { "mutex" } };
static const struct tchan_stack_info table_full = { .table_full = true };
static const struct tchan_stack_info locking =
	STACK(FRAME("__mutex_lock+0x1/0x9"), FRAME("inner+0x1/0x9"), FRAME("outer+0x1/0x9"));
static const struct tchan_stack_info unlocking =
	STACK(FRAME("mutex_unlock+0x1/0x9"), FRAME("inner+0x5/0x9"), FRAME("outer+0x1/0x9"));

static struct sink *sink;
static const char *lock_name;
static bool hide;

#define begin(form, ...) begin_with(&(struct blame_options){ .keys = { __VA_ARGS__ }, \
	.nr_keys = ARRAY_SIZE(((int[]){ __VA_ARGS__ })), .format = (form) })

static void begin_with(const struct blame_options *options)
{
	struct blame_options of_locks = *options;

	of_locks.topic = &contention_topic;
	sink = contention_sink_new(&of_locks);
	lock_name = "a";
	hide = false;
}

static void give(const char *text, u32 pid, u64 from, u64 until,
		 const struct tchan_stack_info *stack)
{
	static const struct tchan_site_def def = { .type = TCHAN_SITE_EVENT };
	static u64 sequence;

	(hide ? sink->filtered_out : sink->event)(sink, &(struct tchan_event){
		.channel = &locks, .mask = 1, .pid = pid, .comm = "w", .stack = stack,
		.site = &(struct tchan_site_info){ .def = &def, .text = text },
		.nr_args = 6,
		.args = {
			{ strlen(lock_name), (const u8 *)lock_name }, { ++sequence, NULL },
			{ from, NULL }, { until - from, NULL }, { pid, NULL }, { 1,
										 (const u8 *)"h" },
		},
	});
}

static void waited(u32 pid, u64 from, u64 until)
{
	give(WAIT_END, pid, from, until, NULL);
}

static void held(u32 pid, u64 from, u64 until, const struct tchan_stack_info *stack)
{
	give(RELEASE, pid, from, until, stack);
}

static void expect(const char *expected)
{
	struct buffer printed = {};

	output_divert(&printed);
	sink->close(sink);
	output_divert(NULL);
	buffer_append(&printed, "", 1);
	assert_string_equal((const char *)printed.data, expected);
	free(printed.data);
}

UNIT_TEST(contention_splits_a_wait_and_guesses_no_gap)
{
	begin(BLAME_FOLDED, BLAME_WAITER, BLAME_HOLDER);
	held(1, 0, 50, NULL);
	held(2, 50, 130, NULL);
	held(3, 140, 160, NULL);
	held(2, 160, 195, NULL);
	waited(9, 100, 200);
	held(4, 200, 300, NULL);
	expect("w-9;h-2 65\nw-9;h-3 20\nw-9;(unknown) 15\n");
}

UNIT_TEST(contention_takes_holds_that_come_late_or_again)
{
	begin(BLAME_FOLDED, BLAME_HOLDER_STACK);
	held(1, 0, 10, NULL);
	waited(9, 0, 100);
	held(1, 0, 30, &unlocking);
	held(2, 25, 500, &table_full);
	give(HEAD("uncontended"), 9, 0, 0, NULL);
	expect("(stack lost: table full) 70\nouter;inner 30\n");
}

UNIT_TEST(contention_keeps_locks_and_runs_apart)
{
	begin(BLAME_FOLDED, BLAME_LOCK, BLAME_HOLDER);
	held(1, 0, 100, NULL);
	lock_name = "b;\n";
	waited(9, 0, 30);
	lock_name = "a";
	waited(9, 0, 40);
	sink->run(sink, &(struct tchan_run){}, true);
	waited(9, 0, 5);
	expect("mutex a;h-1 40\nmutex a;(unknown) 5\nmutex b:\\n;(unknown) 30\n");
}

UNIT_TEST(contention_filters_waits_but_not_holds)
{
	begin_with(&(struct blame_options){
		.keys = { BLAME_HOLDER }, .nr_keys = 1, .format = BLAME_FOLDED, .min_wait_ns = 20,
	});
	waited(9, 0, 20);
	waited(9, 30, 49);
	hide = true;
	waited(8, 0, 100);
	held(1, 0, 100, NULL);
	expect("h-1 20\n");
}

UNIT_TEST(contention_counts_a_wait_once_in_each_node)
{
	begin(BLAME_JSON, BLAME_HOLDER);
	held(1, 0, 10, NULL);
	held(1, 20, 50, NULL);
	waited(8, 0, 50);
	waited(9, 40, 50);
	waited(9, 60, 60);
	give("wait untracked", 7, 0, 0, NULL);
	sink->event(sink, &(struct tchan_event){
		.type = TCHAN_EVENT_LOST, .channel = &locks, .count = 4,
	});
	expect(SUMMARY_JSON
	       "{\"type\":\"contention\",\"depth\":1,\"count\":2,\"total_ns\":50,\"mean_ns\":25,\"max_ns\":40,\"holder\":{\"pid\":1,\"comm\":\"h\"}}\n"
	       "{\"type\":\"contention\",\"depth\":1,\"count\":2,\"total_ns\":10,\"mean_ns\":5,\"max_ns\":10,\"holder\":null}\n");
}

UNIT_TEST(contention_joins_the_stacks_of_one_function)
{
	begin(BLAME_TEXT, BLAME_LOCK, BLAME_HOLDER_STACK);
	held(1, 0, 50, &locking);
	held(2, 50, 75, &unlocking);
	waited(9, 0, 100);
	expect("1 wait, 100 ns in all; no holder is known for 25.00% of that\n\n"
	       "  SHARE  COUNT   TOTAL    MEAN     MAX  WHAT\n"
	       "100.00%      1  100 ns  100 ns  100 ns  mutex a\n"
	       " 75.00%      1   75 ns   75 ns   75 ns    held in inner\n"
	       "                                             from outer\n"
	       " 25.00%      1   25 ns   25 ns   25 ns    held in (unknown)\n");
}
