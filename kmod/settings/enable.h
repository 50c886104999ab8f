/* SPDX-License-Identifier: GPL-2.0 */
/* The module parameter enable=, as in enable="nic=rx,tx:debug;usb=0x6". */
#ifndef _TCHAN_ENABLE_H
#define _TCHAN_ENABLE_H

/* Adds the parameter's entries to the pending settings. This precedes the first channel. */
int tchan_enable_init(void);

/* Empties the lists of pending settings and of rules. */
void tchan_enable_exit(void);

#endif /* _TCHAN_ENABLE_H */
