// SPDX-License-Identifier: GPL-2.0
#include "base/scratch.h"
#include "lib/image/fields.h"
#include "memory/bank.h"
#include "memory/run.h"
#include "stand_in.h"

#define TEXT_ROOM	1400

/* Before the text come the mask, the level and its length. After it, padding and a stack id. */
struct scratch {
	struct tchan_unpacked call;
	u8 payload[2 * sizeof(u64) + TEXT_ROOM + 2 * sizeof(u32)] __aligned(sizeof(u64));
};

static struct tchan_site stand_in = {
	.type = TCHAN_SITE_LOG,
	.flags = TCHAN_SITE_STAND_IN,
	.count = __TCHAN_LEADING + 1,
	.text = "%s",
	.file = "?",
	.function = "?",
	.module = "?",
	.plan = { TCHAN_STEP_64, TCHAN_STEP_32, TCHAN_STEP_WHOLE_STRING },
};

void tchan_stand_in_make(const struct tchan_call *call, void *room,
			 struct tchan_late_record *record)
{
	struct scratch *scratch = room;
	struct tchan_text text = { .size = TEXT_ROOM };
	const struct tchan_event *event;
	u8 *payload;
	size_t size;

	BUILD_BUG_ON(sizeof(*scratch) > TCHAN_SCRATCH_SIZE);
	event = &scratch->call.event;
	tchan_call_unpack(call, &scratch->call);
	payload = scratch->payload;
	size = tchan_put_integer(payload, TCHAN_ARG_64, event->mask);
	size += tchan_put_integer(payload + size, TCHAN_ARG_32, event->level);

	text.data = tchan_blob_place(payload + size);
	tchan_event_message(event, &text);
	text.cut |= tchan_event_is(event, TCHAN_SITE_HEXDUMP);
	size += tchan_put_blob(payload + size, text.length, text.cut ? TCHAN_BLOB_CUT : 0);
	size = tchan_pad_payload(payload, size);

	/* While the bank is away the dictionary is not full, and the ring counts a refusal. */
	if (!tchan_bank_is_away())
		tchan_run_count_dictionary_miss();
	record->stem = stand_in.stem;
	record->stack = event->stack_id ?: record->stack;
	record->payload = (u64 *)payload;
	record->size = size;
}

int tchan_stand_in_init(void)
{
	preempt_disable();
	tchan_site_intern(&stand_in, false);
	preempt_enable();
	return 0;
}
