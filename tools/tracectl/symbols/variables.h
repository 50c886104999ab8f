/* SPDX-License-Identifier: GPL-2.0 */
/* The parameters and locals of a function that has trapped, as far as its registers hold them. */
#ifndef TRACECTL_VARIABLES_H
#define TRACECTL_VARIABLES_H

#include "lib/image/event.h"

/**
 * struct variable - one of them; its strings last as long as the process
 * @function: the function that it belongs to, which may be an inlined one
 * @name: its name
 * @is_parameter: it is no local
 * @value: as C would write it; empty if no register holds it
 */
struct variable {
	const char *function;
	const char *name;
	bool is_parameter;
	char value[64];
};

/*
 * Calls @visit for each variable that is in scope at the instruction @frame, those of the
 * innermost function first. Returns false if there is no debug file for @frame.
 */
bool variables_visit(const struct tchan_frame_info *frame,
		     const struct tchan_registers_def *registers,
		     void (*visit)(const struct variable *variable, void *context), void *context);

#endif /* TRACECTL_VARIABLES_H */
