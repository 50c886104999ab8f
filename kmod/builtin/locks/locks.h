/* SPDX-License-Identifier: GPL-2.0 */
/* The channel "locks". locks.c explains how it finds who holds a lock. */
#ifndef _TCHAN_LOCKS_H
#define _TCHAN_LOCKS_H

#include "builtin/builtin.h"

extern struct tchan_builtin tchan_locks_builtin;

#endif /* _TCHAN_LOCKS_H */
