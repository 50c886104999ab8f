/* SPDX-License-Identifier: GPL-2.0 */
/* Freeing the call sites and stacks that no stored record needs. It runs by itself. */
#ifndef _TCHAN_RECLAIM_H
#define _TCHAN_RECLAIM_H

/* Reclaims now, also the stacks that drivers have saved for later. */
int tchan_reclaim_stacks(void);

int tchan_reclaim_init(void);
void tchan_reclaim_exit(void);

#endif /* _TCHAN_RECLAIM_H */
