/* SPDX-License-Identifier: GPL-2.0 */
/* Works out which RAM to reserve on this machine, and prints the steps to do so. */
#ifndef TRACECTL_PROPOSAL_H
#define TRACECTL_PROPOSAL_H

#include "lib/text/platform.h"

/* Proposes a region of @size bytes, or of a size that suits the CPUs if @size is 0. */
void proposal_print(u64 size, bool json);

#endif /* TRACECTL_PROPOSAL_H */
