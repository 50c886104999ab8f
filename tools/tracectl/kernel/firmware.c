// SPDX-License-Identifier: GPL-2.0
/* What the kernel tells of how it was started, and of what the firmware will do at a reset. */
#include <linux/magic.h>
#include <sys/vfs.h>
#include <uchar.h>
#include <unistd.h>

#include "util/file.h"
#include "firmware.h"

#define EFI		"/sys/firmware/efi"
#define VARIABLES	EFI "/efivars"
#define WIPE_REQUEST	"MemoryOverwriteRequestControl-e20939be-32d4-41be-a150-897f85d49829"
#define LOADER_NAME	"LoaderInfo-4a67b082-0a4c-41cf-b6c7-440b29bb8c4f"

/* A variable's file starts with its attributes. */
#define VALUE_AT	4

/* The x86 boot protocol's id of kexec as a loader, without the four bits of its version. */
#define LOADER_KEXEC	0xd

static bool variables_are_mounted(void)
{
	struct statfs system;

	return !statfs(VARIABLES, &system) && (u32)system.f_type == EFIVARFS_MAGIC;
}

enum ram_wipe firmware_ram_wipe(void)
{
	const struct buffer request = file_read(VARIABLES "/" WIPE_REQUEST);
	const bool is_absent = !request.data && errno == ENOENT;
	enum ram_wipe wipe = RAM_WIPE_UNKNOWN;

	if (request.data && request.length > VALUE_AT)
		wipe = request.data[VALUE_AT] & 1 ? RAM_WIPE_ASKED : RAM_WIPE_NOT_ASKED;
	else if (is_absent && (variables_are_mounted() || access(EFI, F_OK)))
		wipe = RAM_WIPE_NOT_ASKED;
	free(request.data);
	return wipe;
}

bool firmware_was_skipped(void)
{
	return file_number("/proc/sys/kernel/bootloader_type", 0) >> 4 == LOADER_KEXEC ||
	       !access("/proc/device-tree/chosen/linux,booted-from-kexec", F_OK);
}

bool firmware_names_other_loader(void)
{
	static const char16_t grub[] = { 'G', 'R', 'U', 'B' };
	const struct buffer name = file_read(VARIABLES "/" LOADER_NAME);
	const bool other = name.data && !memmem(name.data, name.length, grub, sizeof(grub));

	free(name.data);
	return other;
}
