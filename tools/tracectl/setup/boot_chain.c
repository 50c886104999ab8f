// SPDX-License-Identifier: GPL-2.0
/* The programs that boot this machine, and what each of them has to be told. */
#include <stdio.h>
#include <unistd.h>

#include "kernel/persistence.h"
#include "boot_chain.h"

#define UNITS			"/etc/systemd/system/"
#define INITRAMFS		"/etc/initramfs-tools/"
#define UPDATE_GRUB		"/usr/sbin/update-grub"
#define UPDATE_INITRAMFS	"/usr/sbin/update-initramfs"

/* Scripts without prerequisites run in the order of their names, so this runs before udev. */
static const char initramfs_script[] =
	"[ \"$1\" != prereqs ] || exit 0\n"
	"/sbin/modprobe -b -q tracechan && [ -d /etc/tracechan.d ] && tracectl apply\n"
	"exit 0\n";

/* kdump-tools builds its initramfs from a copy of /etc/initramfs-tools. */
static const char initramfs_hook[] =
	"[ \"$1\" != prereqs ] || exit 0\n"
	"# The kdump kernel has little memory to spare.\n"
	"[ \"$CONFDIR\" != /var/lib/kdump/initramfs-tools ] || exit 0\n"
	". /usr/share/initramfs-tools/hook-functions\n"
	"\n"
	"manual_add_modules tracechan\n"
	"tracectl=$(PATH=/usr/local/bin:$PATH command -v tracectl) || exit 0\n"
	"for file in /etc/tracechan.d/*.conf; do\n"
	"\t[ -f \"$file\" ] || continue\n"
	"\tcopy_exec \"$tracectl\" /usr/bin/tracectl\n"
	"\tcopy_file config \"$file\"\n"
	"done\n"
	"exit 0\n";

/* The firmware may wipe RAM at the reset that follows the dump. Our failure must not stop that. */
static const char before_kdump[] =
	"[Service]\n"
	"ExecStartPre=-timeout --kill-after=5 60 tracectl save\n";

static bool exists(const char *path)
{
	return !access(path, F_OK);
}

void boot_chain_find(struct boot_chain *chain, const char *parameters)
{
	snprintf(chain->grub_line, sizeof(chain->grub_line),
		 "GRUB_CMDLINE_LINUX=\"$GRUB_CMDLINE_LINUX %s\"\n", parameters);
	chain->links[LINK_SYSTEMD] = (struct link){
		.present = exists("/run/systemd/system"),
		.files = {
			{ UNITS "sysinit.target.d/tracechan.conf",
			  .body = "[Unit]\nWants=tracechan-apply.service\n" },
			{ UNITS "multi-user.target.d/tracechan.conf",
			  .body = "[Unit]\nWants=tracechan-save.service\n" },
			{ UNITS "kdump-tools-dump.service.d/tracechan.conf", .body = before_kdump },
			{ "/etc/modules-load.d/tracechan-setup.conf", .body = "tracechan\n" },
		},
		.command = { "/bin/systemctl", "daemon-reload" },
	};
	chain->links[LINK_INITRAMFS] = (struct link){
		.present = exists(UPDATE_INITRAMFS) && exists("/usr/sbin/mkinitramfs"),
		.files = {
			{ INITRAMFS "hooks/tracechan", true, .body = initramfs_hook },
			{ INITRAMFS "scripts/init-top/tracechan", true, .body = initramfs_script },
		},
		.command = { UPDATE_INITRAMFS, "-u", "-k", "all" },
	};
	chain->links[LINK_GRUB] = (struct link){
		.present = exists(UPDATE_GRUB) && exists(GRUB_MENU) &&
			   !firmware_names_other_loader(),
		.files = { { GRUB_DROP_IN, .body = chain->grub_line } },
		.command = { UPDATE_GRUB },
	};
}
