/* SPDX-License-Identifier: GPL-2.0 */
/* The channel "modules": which code was in the kernel, and exactly which build of it. */
#ifndef _TCHAN_MODULES_H
#define _TCHAN_MODULES_H

#include "builtin.h"

extern struct tchan_builtin tchan_modules_builtin;

#endif /* _TCHAN_MODULES_H */
