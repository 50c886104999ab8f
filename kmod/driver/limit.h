/* SPDX-License-Identifier: GPL-2.0 */
/* The calls that record only once, or only so often. */
#ifndef _TCHAN_LIMIT_H
#define _TCHAN_LIMIT_H

#include "channel/site_table.h"

/* The name and the fields of the record that counts suppressed calls. */
#define TCHAN_LIMIT_REPORT	"suppressed" TCHAN_FIELD_START TCHAN_FIELD_COUNT "calls" \
				TCHAN_FIELD_START TCHAN_FIELD_STRING "of"

/* Tells each limit of a new @table which site it is for. */
void tchan_limits_adopt(const struct tchan_site_table *table);

/*
 * Records how many calls have been suppressed, at the sites that have not said so yet. With
 * @only_due it leaves out those whose window is still open, and does not wait for a lock.
 */
void tchan_limits_report(bool only_due);

int tchan_limits_init(void);
void tchan_limits_exit(void);

#endif /* _TCHAN_LIMIT_H */
