/* SPDX-License-Identifier: GPL-2.0 */
/* What does not work as it was asked to. It is no reason to fail, but users must learn of it. */
#ifndef _TCHAN_TROUBLE_H
#define _TCHAN_TROUBLE_H

#include <linux/compiler.h>

/* Logs a line, and remembers it for "tracectl status". Only in a task. */
__printf(1, 2) void tchan_trouble(const char *format, ...);

/* The lines so far, from 0; NULL after the last. They never change. */
const char *tchan_trouble_line(unsigned int index);

#endif /* _TCHAN_TROUBLE_H */
