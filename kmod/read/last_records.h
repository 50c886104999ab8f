/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _TCHAN_LAST_RECORDS_H
#define _TCHAN_LAST_RECORDS_H

#include <linux/types.h>

/*
 * Prints the last records of the channels that the reboot will lose. Once, when the kernel
 * dies of a panic or an oops, which @ending names.
 */
void tchan_last_records_print(const char *ending, const char *message, bool others_stopped);

#endif /* _TCHAN_LAST_RECORDS_H */
