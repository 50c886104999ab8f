/* SPDX-License-Identifier: GPL-2.0 */
/* What the kernel tells of how it was started, and of what the firmware will do at a reset. */
#ifndef TRACECTL_FIRMWARE_H
#define TRACECTL_FIRMWARE_H

#include <stdbool.h>

enum ram_wipe { RAM_WIPE_NOT_ASKED, RAM_WIPE_ASKED, RAM_WIPE_UNKNOWN };

/* Whether UEFI firmware has been asked to wipe RAM at the next reset. */
enum ram_wipe firmware_ram_wipe(void);

/* Whether another kernel started this one, so that the firmware did not run in between. */
bool firmware_was_skipped(void);

/* Whether the boot loader has given UEFI a name, and that is not GRUB. */
bool firmware_names_other_loader(void);

#endif /* TRACECTL_FIRMWARE_H */
