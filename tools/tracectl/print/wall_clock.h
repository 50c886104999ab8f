/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The "clock" objects of JSON. The offset in a "run" object is right only until the wall clock
 * is set. So a script that reads the lines in order is told whenever another offset applies.
 */
#ifndef TRACECTL_WALL_CLOCK_H
#define TRACECTL_WALL_CLOCK_H

#include "lib/image/event.h"

/* How the wall clock stood to CLOCK_MONOTONIC at @time_ns. */
struct wall_clock {
	u64 time_ns;
	s64 offset_ns;
	bool unknown;
};

struct wall_clock wall_clock_at(const struct tchan_event *event);

/* @told is what the output has said so far. If @now differs, this prints it and updates @told. */
void wall_clock_tell(struct wall_clock *told, struct wall_clock now);

#endif /* TRACECTL_WALL_CLOCK_H */
