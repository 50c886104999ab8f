/* SPDX-License-Identifier: GPL-2.0 */
/* Resizing several channels as one change. */
#ifndef _TCHAN_RESIZE_H
#define _TCHAN_RESIZE_H

/*
 * Gives each channel that is marked as spared its wanted_size, if that is not 0. Returns 0, or an
 * error for tchan_size_error(), after which the sizes are as they were.
 */
int tchan_resize_spared(void);

#endif /* _TCHAN_RESIZE_H */
