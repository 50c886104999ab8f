/* SPDX-License-Identifier: GPL-2.0 */
/* The report of "tracectl status". */
#ifndef TRACECTL_STATUS_H
#define TRACECTL_STATUS_H

#include <stdbool.h>

/* Asks the recorder for its state, prints it, and closes the output. */
void status_print(bool json);

#endif /* TRACECTL_STATUS_H */
