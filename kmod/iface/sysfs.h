/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _TCHAN_SYSFS_H
#define _TCHAN_SYSFS_H

int tchan_sysfs_init(void);
void tchan_sysfs_exit(void);

#endif /* _TCHAN_SYSFS_H */
