// SPDX-License-Identifier: GPL-2.0
/* The list is not exported. But the file available_events walks it, and so can we. */
#include "base/kernel_file.h"
#include "catalog.h"

static struct file *available_events;

struct visitor {
	tchan_event_fn visit;
	void *data;
};

static int visit_item(void *item, void *data)
{
	const struct trace_event_file *file = item;
	const struct visitor *visitor = data;

	return visitor->visit(file->event_call, visitor->data);
}

int tchan_walk_events(tchan_event_fn visit, void *data)
{
	struct file *file = available_events ?: tchan_open_internal("tracefs", "available_events");

	if (IS_ERR(file))
		return PTR_ERR(file);
	available_events = file;
	return tchan_walk_seq_file(file, visit_item, &(struct visitor){ visit, data });
}

void tchan_event_catalog_close(void)
{
	if (available_events)
		filp_close(available_events, NULL);
	available_events = NULL;
}
