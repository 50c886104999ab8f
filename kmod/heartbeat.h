/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _TCHAN_HEARTBEAT_H
#define _TCHAN_HEARTBEAT_H

int tchan_heartbeat_init(void);
void tchan_heartbeat_exit(void);

#endif /* _TCHAN_HEARTBEAT_H */
