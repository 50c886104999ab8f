/* SPDX-License-Identifier: GPL-2.0 */
/* A printk format and its stored arguments, as vsnprintf() would print them. Any context. */
#ifndef _TCHAN_LIB_RENDER_H
#define _TCHAN_LIB_RENDER_H

#include "event.h"

/* An argument that is missing or of the wrong kind prints as "(?)". */
void tchan_render(const char *format, const struct tchan_arg *args, unsigned int nr_args,
		  struct tchan_text *text);

#endif /* _TCHAN_LIB_RENDER_H */
