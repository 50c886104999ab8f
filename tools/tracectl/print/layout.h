/* SPDX-License-Identifier: GPL-2.0 */
/* An event as a line of text: that of debugfs, or on a terminal in columns and colour. */
#ifndef TRACECTL_LAYOUT_H
#define TRACECTL_LAYOUT_H

#include <argp.h>

#include "filter/instant.h"
#include "lib/image/event.h"

/* --color and --time. It has no input. */
extern const struct argp layout_argp;

/* Whether --time was given, and which clock it asked for. */
bool layout_has_time(void);
bool layout_shows_dmesg_time(void);
bool layout_shows_relative_time(void);

/* Makes relative times count from @origin instead of from the first line. */
void layout_set_origin(const struct instant *origin);

struct layout *layout_new(void);
void layout_free(struct layout *layout);

/* The run, for its clocks, and each channel, for the width of its column. */
void layout_take_run(struct layout *layout, const struct tchan_run *run);
void layout_take_channel(struct layout *layout, const struct tchan_channel_info *channel);

/* Outputs the line, and any hex dump after it, but not the frames of its stack. */
void layout_print(struct layout *layout, const struct tchan_event *event);

#endif /* TRACECTL_LAYOUT_H */
