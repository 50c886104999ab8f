/* SPDX-License-Identifier: GPL-2.0 */
/* "setup --apply" and "--undo". Each says what it will do, and then does all of that or nothing. */
#ifndef TRACECTL_INSTALL_H
#define TRACECTL_INSTALL_H

#include "proposal.h"

void install_apply(const struct proposal *proposal);
void install_undo(void);

#endif /* TRACECTL_INSTALL_H */
