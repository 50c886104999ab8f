// SPDX-License-Identifier: GPL-2.0
/* What the commands make of the records of tracepoints. */
#include "tracepoint.h"

enum { SCHED = IMAGE_CHANNEL + 1, IRQ };
enum { SWITCH = IMAGE_SITE + 1, IRQ_ENTRY, IRQ_EXIT, SOFTIRQ_ENTRY, SOFTIRQ_EXIT, PACKET, OPAQUE };

struct switch_entry {
	u64 header;
	int prev_pid, next_pid;
	char next_comm[8];
};

struct irq_entry {
	u64 header;
	int number;
	u32 locator;
	char name[8];
};

struct packet_entry {
	u64 header;
	u64 skb;
	int error;
	u8 address[4];
	u32 bytes, locator;
	char device[8];
};

#define IRQ_MEMBER	MEMBER(SIGNED, "irq", "8 4 int")
#define SOFTIRQ		MEMBER(UNSIGNED, "vec", "8 4 unsigned int") PRINT_FORMAT \
	"\"vec=%u [action=%s]\", REC->vec, __print_symbolic(REC->vec, { 1, \"TIMER\" })"
#define PACKET_MEMBERS									\
	MEMBER(POINTER, "skb", "8 8 void *") MEMBER(SIGNED, "error", "16 4 int")	\
	MEMBER(ARRAY, "address", "20 4 u8[4]") MEMBER(UNSIGNED, "bytes", "24 4 u32")	\
	MEMBER(STRING, "name", "28 4 __data_loc char[]")

static struct image begin(void)
{
	struct image image = {};

	image_begin(&image, &(struct tchan_run){ .start_ns = 1, .release = "6.12.0" });
	image_channel(&image, SCHED, 0, "events.sched");
	image_channel(&image, IRQ, 0, "events.irq");
	image_tracepoint(&image, SWITCH, "sched_switch" MEMBER(SIGNED, "prev_pid", "8 4 pid_t")
			 MEMBER(SIGNED, "next_pid", "12 4 pid_t")
			 MEMBER(CHARS, "next_comm", "16 8 char[8]"));
	image_tracepoint(&image, IRQ_ENTRY, "irq_handler_entry" IRQ_MEMBER
			 MEMBER(STRING, "name", "12 4 __data_loc char[]"));
	image_tracepoint(&image, IRQ_EXIT, "irq_handler_exit" IRQ_MEMBER);
	image_tracepoint(&image, SOFTIRQ_ENTRY, "softirq_entry" SOFTIRQ);
	image_tracepoint(&image, SOFTIRQ_EXIT, "softirq_exit" SOFTIRQ);
	image_tracepoint(&image, PACKET, "packet" PACKET_MEMBERS PRINT_FORMAT
			 "\"%s: to %pI4\", __get_str(name), REC->address");
	image_tracepoint(&image, OPAQUE, "opaque" PACKET_MEMBERS PRINT_FORMAT
			 "\"%s\", decode(p, REC->error)");
	return image;
}

static struct image packets(void)
{
	struct packet_entry entry = {
		.skb = 0xabc, .error = -5, .address = { 10, 0, 0, 1 }, .bytes = 8192,
		.locator = LOCATOR(struct packet_entry, device, 8), .device = "e\033[0\n",
	};
	struct image image = begin();
	struct block block;

	block_begin(&block, 0, 0, SECOND);
	block_entry(&block, PACKET, 0, &entry);
	entry.error = 0;
	entry.address[3] = 2;
	entry.bytes = 60;
	strcpy(entry.device, "lo");
	block_entry(&block, OPAQUE, 1, &entry);
	image_block(&image, &block);
	image_end(&image);
	return image;
}

UNIT_TEST(tracepoints_as_text_and_json)
{
	struct image image = packets();
	struct outcome outcome = invoke(report, &image, "-");

	assert_has(outcome.out, ": packet: e\\x1b[0\\n: to 10.0.0.1\n");
	assert_has(outcome.out,
		   ": opaque: skb=0xabc error=0 address={10,0,0,2} bytes=60 name=lo\n");
	assert_string_equal(outcome.err, "");
	outcome = invoke(report, &image, "-", "--json");
	assert_has(outcome.out, "{\"type\":\"event\"");
	assert_has(outcome.out, "\"msg\":\"e\\u001b[0\\n: to 10.0.0.1\"");
	assert_has(outcome.out,
		   "\"file\":null,\"line\":null,\"function\":null,\"module\":\"nic\",");
	assert_has(outcome.out, "\"name\":\"packet\",\"fields\":{\"skb\":2748,\"error\":-5,");
	assert_has(outcome.out,
		   "\"address\":[10,0,0,1],\"bytes\":8192,\"name\":\"e\\u001b[0\\n\"},");
	assert_has(outcome.out, "\"units\":{\"skb\":\"hex\"},\"totals\":{}}");
	assert_has(invoke(stats, &image, "-").out, "[nic]      opaque\n");
	image_free(&image);
}

UNIT_TEST(tracepoints_are_filtered)
{
	static const char *const choices[][2] = {
		{ "--where", "error=-EIO" }, { "--where", "error<0" }, { "--where", "bytes>4KiB" },
		{ "--where", "skb=0xabc" }, { "--where", "address=10.0.0.1" },
		{ "--where", "address != {10, 0, 0, 2}" }, { "--where", "name=e*" },
		{ "--where", "event=packet" }, { "--grep", "^packet: .*to 10\\.0" },
	};
	struct image image = packets();

	for (size_t i = 0; i < ARRAY_SIZE(choices); i++) {
		const struct outcome outcome = invoke(report, &image, "-", choices[i][0],
						      choices[i][1]);

		assert_has(outcome.out, " packet: ");
		assert_int_equal(!!strstr(outcome.out, " opaque: "),
				 !!strstr(choices[i][1], "skb"));
		assert_string_equal(outcome.err, "");
	}
	image_free(&image);
}

static void add_switch(struct block *block, u64 us, int prev, int next, const char *comm)
{
	struct switch_entry entry = { .prev_pid = prev, .next_pid = next };

	snprintf(entry.next_comm, sizeof(entry.next_comm), "%s", comm);
	block->start.block.channel = SCHED;
	block_task(block, TCHAN_CONTEXT_TASK, prev, "prev");
	block_entry(block, SWITCH, 1000 * us, &entry);
}

static void add_irq(struct block *block, u64 us, u32 id, int number)
{
	const struct irq_entry entry = {
		.number = number, .locator = LOCATOR(struct irq_entry, name, 8), .name = "ahci",
	};

	block->start.block.channel = IRQ;
	block_task(block, id <= IRQ_EXIT ? TCHAN_CONTEXT_HARDIRQ : TCHAN_CONTEXT_SOFTIRQ,
		   9, "last");
	block_entry(block, id, 1000 * us, &entry);
}

#define SLICE(ts, name, args, duration) \
	"\"ts\":10000" ts ".000,\"cat\":\"cpu\",\"name\":\"" name "\",\"args\":{\"type\":" args \
	"},\"dur\":" duration ".000}"

UNIT_TEST(tracepoints_show_what_each_cpu_ran)
{
	struct image image = begin();
	struct block block;
	const char *out;

	block_begin(&block, 1, 0, SECOND);
	add_switch(&block, 10, 0, 5, "make");
	add_switch(&block, 20, 5, 0, "idle");
	add_switch(&block, 30, 0, 6, "hidden");
	/* This one does not follow from the last, as with a filter in the kernel. */
	add_switch(&block, 35, 7, 8, "lost");
	image_block(&image, &block);
	block_begin(&block, 1, 100, SECOND + 50000);
	add_switch(&block, 0, 8, 9, "last");
	image_block(&image, &block);
	block_begin(&block, 1, 0, SECOND);
	add_irq(&block, 55, IRQ_EXIT, 24);
	add_irq(&block, 60, IRQ_ENTRY, 24);
	add_irq(&block, 62, IRQ_EXIT, 24);
	add_irq(&block, 63, SOFTIRQ_ENTRY, 1);
	add_irq(&block, 67, SOFTIRQ_EXIT, 1);
	image_block(&image, &block);
	block_begin(&block, 2, 0, SECOND);
	add_switch(&block, 40, 3, 0, "idle");
	image_block(&image, &block);
	image_end(&image);

	out = invoke(export, &image, "-").out;
	assert_has(out, "{\"name\":\"CPUs\"}");
	assert_has(out, "{\"name\":\"CPU 1\"}");
	assert_has(out, SLICE("10", "make", "\"task\",\"cpu\":1,\"pid\":5", "10"));
	assert_has(out, SLICE("30", "(unknown)", "\"unknown\",\"cpu\":1", "5"));
	assert_has(out, SLICE("35", "(unknown)", "\"unknown\",\"cpu\":1", "15"));
	assert_has(out, SLICE("10", "(unknown)", "\"unknown\",\"cpu\":2", "30"));
	assert_has(out, SLICE("50", "last", "\"task\",\"cpu\":1,\"pid\":9,\"unfinished\":true",
			      "17"));
	assert_has(out, SLICE("60", "irq 24 ahci", "\"hardirq\",\"cpu\":1", "2"));
	assert_has(out, SLICE("63", "softirq TIMER", "\"softirq\",\"cpu\":1", "4"));
	assert_lacks(out, "\"cat\":\"cpu\",\"name\":\"idle\"");
	assert_lacks(out, "\"cat\":\"cpu\",\"name\":\"hidden\"");
	assert_lacks(out, "\"cat\":\"cpu\",\"name\":\"lost\"");
	image_free(&image);
}
