/* SPDX-License-Identifier: GPL-2.0 */
/* The built-in channel "kmsg": the kernel log, with one record for each line. */
#ifndef _TCHAN_KMSG_H
#define _TCHAN_KMSG_H

#include "builtin/builtin.h"

extern struct tchan_builtin tchan_kmsg_builtin;

#endif /* _TCHAN_KMSG_H */
