// SPDX-License-Identifier: GPL-2.0
#include "base/scratch.h"
#include "lib/image/fields.h"
#include "memory/run.h"
#include "stand_in.h"

#define TEXT_ROOM	1400

/* The payload starts at @mask. The room after the text is for padding and a stack id. */
struct scratch {
	struct tchan_unpacked call;
	u64 mask;
	u32 level;
	u16 blob;
	char text[TEXT_ROOM + 2 * sizeof(u32)];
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

void tchan_stand_in_write(struct tchan_percpu *pcpu, const struct tchan_call *call, u32 stack)
{
	struct scratch *scratch = tchan_scratch_get();
	struct tchan_text text = { .size = TEXT_ROOM };
	const struct tchan_event *event;
	void *payload;
	size_t size;

	BUILD_BUG_ON(sizeof(*scratch) > TCHAN_SCRATCH_SIZE);
	if (!scratch) {
		tchan_ring_refuse(pcpu);
		return;
	}
	event = &scratch->call.event;
	text.data = scratch->text;
	tchan_call_unpack(call, &scratch->call);
	tchan_event_message(event, &text);
	text.cut |= tchan_event_is(event, TCHAN_SITE_HEXDUMP);

	scratch->mask = event->mask;
	scratch->level = event->level;
	scratch->blob = text.length | (text.cut ? TCHAN_BLOB_CUT : 0);
	put_unaligned(0, (u32 *)(text.data + text.length));
	payload = (void *)scratch + offsetof(struct scratch, mask);
	size = ALIGN((void *)text.data + text.length - payload, sizeof(u32));

	tchan_run_count_dictionary_miss();
	tchan_ring_write_with_stack(pcpu, stand_in.header, payload, size, event->stack_id ?: stack);
	tchan_scratch_put();
}

int tchan_stand_in_init(void)
{
	preempt_disable();
	tchan_site_intern(&stand_in, false);
	preempt_enable();
	return 0;
}
