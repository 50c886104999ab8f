/* SPDX-License-Identifier: GPL-2.0 */
/* What "setup" prints when it changes nothing: the state, and the steps to take by hand. */
#ifndef TRACECTL_ADVICE_H
#define TRACECTL_ADVICE_H

#include "proposal.h"

void advice_print(const struct proposal *proposal);
void advice_print_json(const struct proposal *proposal);

/* These print parts of what advice_print() does. */
void advice_print_steps(const struct proposal *proposal);
void advice_print_initramfs_step(void);
void advice_print_risks(const struct proposal *proposal);

#endif /* TRACECTL_ADVICE_H */
