/* SPDX-License-Identifier: GPL-2.0 */
/* Follows the modules that have call sites, as they come and go. */
#ifndef _TCHAN_DRIVERS_H
#define _TCHAN_DRIVERS_H

int tchan_drivers_init(void);
void tchan_drivers_exit(void);

#endif /* _TCHAN_DRIVERS_H */
