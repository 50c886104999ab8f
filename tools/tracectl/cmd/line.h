/* SPDX-License-Identifier: GPL-2.0 */
/* What a command offers so that it can be a line of a settings file. apply.c lists them. */
#ifndef TRACECTL_LINE_H
#define TRACECTL_LINE_H

#include "kernel/rules.h"

/**
 * struct line_command - a command of a settings file
 * @name: the line's first word
 * @parse: returns what the words ask for, or fails. It does not talk to the kernel.
 * @carry_out: is called once every line has been parsed. It adds to @rules, which take effect
 *	together. @rule has the line's place filled in.
 */
struct line_command {
	const char *name;
	void *(*parse)(int argc, char **argv);
	void (*carry_out)(const void *parsed, struct rules *rules, struct rule *rule);
};

extern const struct line_command set_line, events_line, sites_line, trigger_line;

#endif /* TRACECTL_LINE_H */
