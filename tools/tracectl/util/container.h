/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What running in a container changes for tracectl. The recorder knows only the host's clock,
 * the host's thread ids and the host's privileges.
 */
#ifndef TRACECTL_CONTAINER_H
#define TRACECTL_CONTAINER_H

#include "lib/text/platform.h"

enum namespace_kind { NAMESPACE_PID, NAMESPACE_TIME, NAMESPACE_USER };

/*
 * Whether this process is in a namespace of @kind other than the host's. It is false without
 * /proc.
 */
bool container_has_own(enum namespace_kind kind);

/* The host's CLOCK_MONOTONIC, which records are stamped with. */
u64 container_host_now_ns(void);

/* Fails in a user namespace, where no privilege counts and sudo is of no help. */
void container_require_host_user(void);

#endif /* TRACECTL_CONTAINER_H */
