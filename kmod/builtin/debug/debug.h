/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's own debug sites, as candidates for "tracectl sites". */
#ifndef _TCHAN_DEBUG_H
#define _TCHAN_DEBUG_H

int tchan_debug_init(void);
void tchan_debug_exit(void);

#endif /* _TCHAN_DEBUG_H */
