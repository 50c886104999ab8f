/* SPDX-License-Identifier: GPL-2.0 */
/* The programs that boot this machine, and what each of them has to be told. */
#ifndef TRACECTL_BOOT_CHAIN_H
#define TRACECTL_BOOT_CHAIN_H

#include "drop_in.h"

#define GRUB_MENU	"/boot/grub/grub.cfg"

enum { LINK_SYSTEMD, LINK_INITRAMFS, LINK_GRUB, NR_LINKS };

/**
 * struct link - one of those programs
 * @present: this machine uses it
 * @files: its drop-in files, and then one without a path
 * @command: what makes it take them up, with a NULL at the end
 */
struct link {
	bool present;
	struct drop_in files[5];
	const char *command[5];
};

/* The links are in the order in which to change them, which leaves the boot menu to the last. */
struct boot_chain {
	struct link links[NR_LINKS];
	char grub_line[320];
};

/* Finds the links, with files that give the kernel @parameters. */
void boot_chain_find(struct boot_chain *chain, const char *parameters);

#endif /* TRACECTL_BOOT_CHAIN_H */
