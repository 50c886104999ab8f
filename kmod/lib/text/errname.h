/* SPDX-License-Identifier: GPL-2.0 */
/* Errors in Linux's generic numbering, with those that only the kernel uses. Any context. */
#ifndef _TCHAN_LIB_ERRNAME_H
#define _TCHAN_LIB_ERRNAME_H

#include "word.h"

/* "ENOMEM" for 12, or NULL. */
const char *tchan_errno_name(u64 number);

/* 12 for "ENOMEM" in any case, or 0. */
unsigned int tchan_errno_number(struct tchan_word name);

#endif /* _TCHAN_LIB_ERRNAME_H */
