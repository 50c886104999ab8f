/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _TCHAN_HIBERNATION_H
#define _TCHAN_HIBERNATION_H

/* Makes the reserved RAM usable again, if a crash comes around the snapshot. Any context. */
void tchan_hibernation_interrupt(void);

int tchan_hibernation_init(void);
void tchan_hibernation_exit(void);

#endif /* _TCHAN_HIBERNATION_H */
