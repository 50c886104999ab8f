/* SPDX-License-Identifier: GPL-2.0 */
/* A tracepoint's print format, made ready once and then printed for each record. */
#ifndef TRACECTL_FORMAT_H
#define TRACECTL_FORMAT_H

#include "parse.h"

struct format;

/* @source is ftrace's "print fmt". Returns NULL if no record could be printed with it. */
const struct format *format_new(struct obstack *memory, const struct definitions *definitions,
				const char *source);

/* Appends the text of a record. Returns false, and appends nothing, if it is not known. */
bool format_print(const struct format *format, struct evaluation *evaluation,
		  struct tchan_text *text);

#endif /* TRACECTL_FORMAT_H */
