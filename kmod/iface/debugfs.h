/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _TCHAN_DEBUGFS_H
#define _TCHAN_DEBUGFS_H

int tchan_debugfs_init(void);
void tchan_debugfs_exit(void);

#endif /* _TCHAN_DEBUGFS_H */
