/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An event as a line of text. The line is the same as in debugfs, except on a terminal, where
 * it has columns and colour.
 */
#ifndef TRACECTL_LAYOUT_H
#define TRACECTL_LAYOUT_H

#include "filter/window.h"

enum color_choice { COLOR_AUTO, COLOR_ALWAYS, COLOR_NEVER };

/**
 * struct layout_options - how lines are to look; all zeros is the default
 * @color: the choice of --color
 * @clock: the choice of --time
 * @show_place: --origin was given
 * @time_zero: where relative times count from, once it is set. If it is NULL or not set by the
 *	first line, they count from that line.
 */
struct layout_options {
	enum color_choice color;
	enum shown_clock clock;
	bool show_place;
	const struct instant *time_zero;
};

struct layout *layout_new(const struct layout_options *options);
void layout_free(struct layout *layout);

/* The layout needs the run for its clocks, and each channel for the widths of the columns. */
void layout_take_run(struct layout *layout, const struct tchan_run *run);
void layout_take_channel(struct layout *layout, const struct tchan_channel_info *channel);

/* Outputs the line, and any hex dump after it, but not the frames of its stack. */
void layout_print(struct layout *layout, const struct tchan_event *event);

#endif /* TRACECTL_LAYOUT_H */
