/* SPDX-License-Identifier: GPL-2.0 */
/* Numbers with a unit, for people. Each is rounded to the nearest. Any context. */
#ifndef _TCHAN_LIB_QUANTITY_H
#define _TCHAN_LIB_QUANTITY_H

#include "text.h"

/* "512 B", "3.0 MiB" */
void tchan_text_bytes(struct tchan_text *text, u64 bytes);

/* "250 ns", "1.500 us", "1.500 ms", "2.000 s" */
void tchan_text_duration(struct tchan_text *text, u64 ns);

/* "75.00%". @total is not 0. */
void tchan_text_share(struct tchan_text *text, u64 part, u64 total);

/* "1.500". @one is not 0. */
void tchan_text_ratio(struct tchan_text *text, u64 value, u64 one);

/* One step of long division: the next decimal of @rest / @divisor, which is below 1. */
unsigned int tchan_next_decimal(u64 *rest, u64 divisor);

#endif /* _TCHAN_LIB_QUANTITY_H */
