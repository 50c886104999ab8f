// SPDX-License-Identifier: GPL-2.0
/* Reading this x86 machine's memory map. */
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <sys/utsname.h>

#include "kernel/module.h"
#include "util/message.h"
#include "machine.h"

#define FIRMWARE_MAP	"/sys/firmware/memmap"
#define BOOT_PARAMS	"/sys/kernel/boot_params/data"

/* Offsets in the boot protocol's zero page. Each field has 32 bits. */
#define EXT_RAMDISK_IMAGE	0x0c0
#define EXT_RAMDISK_SIZE	0x0c4
#define RAMDISK_IMAGE		0x218
#define RAMDISK_SIZE		0x21c

bool machine_is_x86(void)
{
	struct utsname host = {};

	uname(&host);
	return !strcmp(host.machine, "x86_64") || tchan_glob("i?86", host.machine);
}

static FILE *open_file(const char *path)
{
	FILE *file = fopen(path, "re");

	if (!file)
		fail("cannot read %s: %m%s", path, errno == EACCES ? "; use sudo" : "");
	return file;
}

/* The caller frees it. */
static char *read_text(const char *directory, const char *name)
{
	char path[PATH_MAX], *text = NULL;
	size_t size = 0;
	FILE *file;

	snprintf(path, sizeof(path), "%s/%s", directory, name);
	file = open_file(path);
	if (getdelim(&text, &size, '\0', file) < 0)
		fail("cannot read %s: %s", path, ferror(file) ? strerror(errno) : "it is empty");
	fclose(file);
	return text;
}

static u64 read_address(const char *directory, const char *name)
{
	char *text = read_text(directory, name);
	u64 address = strtoull(text, NULL, 0);

	free(text);
	return address;
}

static void read_firmware(struct memory_map *map)
{
	struct span *ram;
	glob_t entries;

	if (glob(FIRMWARE_MAP "/*", 0, NULL, &entries))
		fail("this kernel does not show the firmware's memory map in " FIRMWARE_MAP);
	ram = need(calloc(entries.gl_pathc, sizeof(*ram)));
	map->firmware = ram;
	for (size_t i = 0; i < entries.gl_pathc; i++) {
		const char *entry = entries.gl_pathv[i];
		char *type = read_text(entry, "type");
		u64 start = read_address(entry, "start"), last = read_address(entry, "end");

		if (!strcmp(type, "System RAM\n"))
			ram[map->nr_firmware++] = (struct span){ start, last + 1 - start };
		free(type);
	}
	globfree(&entries);
}

static u64 load_halves(const u8 *high, const u8 *low)
{
	return tchan_load(high, sizeof(u32)) << 32 | tchan_load(low, sizeof(u32));
}

static struct span read_initrd(void)
{
	u8 page[RAMDISK_SIZE + sizeof(u32)];
	FILE *file = open_file(BOOT_PARAMS);

	if (!fread(page, sizeof(page), 1, file))
		fail("cannot read " BOOT_PARAMS);
	fclose(file);
	return (struct span){
		.start = load_halves(page + EXT_RAMDISK_IMAGE, page + RAMDISK_IMAGE),
		.size = load_halves(page + EXT_RAMDISK_SIZE, page + RAMDISK_SIZE),
	};
}

struct memory_map machine_map(void)
{
	struct memory_map map = {
		.iomem = read_text("/proc", "iomem"),
		.cmdline = read_text("/proc", "cmdline"),
		.options = module_options(),
	};

	if (strstr(map.iomem, "00000000-00000000 : System RAM"))
		fail("only root sees the addresses in /proc/iomem; use sudo");
	read_firmware(&map);
	map.initrd = read_initrd();
	return map;
}

void machine_map_free(struct memory_map *map)
{
	free((void *)map->firmware);
	free((void *)map->iomem);
	free((void *)map->cmdline);
	free((void *)map->options);
}
