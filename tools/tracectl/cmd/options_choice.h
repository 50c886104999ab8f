/* SPDX-License-Identifier: GPL-2.0 */
/* The options that "events" and "sites" share, and what those commands do once they are parsed. */
#ifndef TRACECTL_OPTIONS_CHOICE_H
#define TRACECTL_OPTIONS_CHOICE_H

#include "line.h"
#include "options.h"

/**
 * struct choice_options - a command line
 * @model: all of its choices but their selectors
 * @lists: the alternatives that were given for each criterion; see pattern_combine()
 * @switched: @model.to was given
 * @enabled: list only what is chosen
 * @choices: list the choices
 * @json: the listing's form
 */
struct choice_options {
	struct choice model;
	struct choices lists[TCHAN_NR_CRITERIA];
	bool switched;
	bool enabled;
	bool choices;
	bool json;
};

/* Its input is a struct choice_options. Keys of its parent start at OPTION_OF_CHOOSER. */
extern const struct argp choice_argp;

#define OPTION_OF_CHOOSER	0x200

/* Refuses a second switch that differs. */
void choice_options_switch(struct choice_options *options, enum tchan_switch to);

void choice_options_run(struct choice_options *options);

/* These are for a struct line_command. */
void *choice_options_as_line(struct choice_options *options);
void choice_line_carry_out(const void *parsed, struct rules *rules, struct rule *rule);

#endif /* TRACECTL_OPTIONS_CHOICE_H */
