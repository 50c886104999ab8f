/* SPDX-License-Identifier: GPL-2.0 */
/* Makes choices, and tells the user what came of them. */
#ifndef TRACECTL_OUTCOME_H
#define TRACECTL_OUTCOME_H

#include "kernel/choices.h"

/*
 * Makes the choices of one command, and says how many were switched unless it is @quiet. It fails
 * if they have matches, and none of those could be switched on.
 */
void choices_make(const struct choices *choices, bool quiet);

/*
 * For the choices of settings files, once they have been sent. It notes those that wait, and with
 * @applied what is not being recorded. It fails if a line has achieved nothing, as the above does.
 */
void choices_review(const struct choices *choices, bool applied);

#endif /* TRACECTL_OUTCOME_H */
