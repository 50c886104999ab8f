/* SPDX-License-Identifier: GPL-2.0 */
/* A tracepoint's print format: a quoted printk format, and then C expressions as its arguments. */
#ifndef _TCHAN_PRINT_FORMAT_H
#define _TCHAN_PRINT_FORMAT_H

#include "lib/text/text.h"
#include "enums.h"

#define TCHAN_PRINTED_SIGNED	0x01	/* %d */
#define TCHAN_PRINTED_HEX	0x02	/* %x, and a plain %p */
#define TCHAN_PRINTED_STRING	0x04	/* %s */
#define TCHAN_PRINTED_SYMBOL	0x08	/* %ps */
#define TCHAN_PRINTED_PLACE	0x10	/* %pS, which adds the offset */

/* Returns the TCHAN_PRINTED_* of all conversions whose arguments mention @member. */
unsigned int tchan_format_prints(const char *format, const char *member);

/* Appends @format, with a number for each enumerator that @enums knows of @module or the kernel. */
void tchan_format_resolve(const char *format, struct tchan_enums *enums, const char *module,
			  struct tchan_text *text);

#endif /* _TCHAN_PRINT_FORMAT_H */
