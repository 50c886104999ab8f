/* SPDX-License-Identifier: GPL-2.0 */
/* The device that a ported message is about. Any context. */
#ifndef _TCHAN_SUBJECT_H
#define _TCHAN_SUBJECT_H

#include "lib/text/text.h"

/*
 * Appends what dev_printk() or netdev_printk() puts before the colon of its message. @type is
 * __TCHAN_DEVICE or __TCHAN_NETDEV, and @subject may be NULL.
 */
void tchan_text_subject(struct tchan_text *text, unsigned int type, const void *subject);

#endif /* _TCHAN_SUBJECT_H */
