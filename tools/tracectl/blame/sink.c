// SPDX-License-Identifier: GPL-2.0
/* Follows the runs and the losses of the input, and prints the figures at its end. */
#include "sink.h"

static void take(struct sink *sink, const struct tchan_event *event, bool chosen)
{
	struct blame_sink *self = (struct blame_sink *)sink;

	if (blame_take_event(&self->blame, event))
		self->take_record(self, event, chosen);
}

static void take_event(struct sink *sink, const struct tchan_event *event)
{
	take(sink, event, true);
}

static void take_filtered_out(struct sink *sink, const struct tchan_event *event)
{
	take(sink, event, false);
}

static void take_watermark(struct sink *sink, u64 time_ns)
{
	struct blame *blame = &((struct blame_sink *)sink)->blame;

	blame->end_ns = MAX(blame->end_ns, time_ns);
}

/* Another run has another clock. */
static void take_run(struct sink *sink, const struct tchan_run *run, bool another)
{
	struct blame_sink *self = (struct blame_sink *)sink;

	if (another) {
		self->finish_run(self);
		self->blame.end_ns = 0;
	}
	take_watermark(sink, run->end_ns);
}

static void take_cut_off(struct sink *sink)
{
	((struct blame_sink *)sink)->blame.damaged = true;
}

static void report(struct sink *sink)
{
	struct blame_sink *self = (struct blame_sink *)sink;

	self->finish_run(self);
	blame_print(&self->blame);
	blame_free(&self->blame);
	free(self);
}

struct blame_sink *blame_sink_new(size_t size, const struct blame_options *options)
{
	struct blame_sink *self = need(calloc(1, size));

	self->sink = (struct sink){
		.run = take_run,
		.event = take_event,
		.filtered_out = take_filtered_out,
		.watermark = take_watermark,
		.image_cut_off = take_cut_off,
		.close = report,
	};
	self->blame.options = *options;
	return self;
}
