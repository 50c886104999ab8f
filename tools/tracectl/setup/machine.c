// SPDX-License-Identifier: GPL-2.0
/* Reading this machine's memory map, and counting its CPUs. */
#include <glob.h>
#include <sys/utsname.h>

#include "kernel/module.h"
#include "util/file.h"
#include "machine.h"

#define BOOT_PARAMS	"/sys/kernel/boot_params/data"

/* Offsets in the x86 boot protocol's zero page. Each field of the ramdisk has 32 bits. */
#define EXT_RAMDISK_IMAGE	0x0c0
#define EXT_RAMDISK_SIZE	0x0c4
#define E820_ENTRIES		0x1e8
#define RAMDISK_IMAGE		0x218
#define RAMDISK_SIZE		0x21c
#define E820_TABLE		0x2d0

#define E820_MAX_ENTRIES	128
#define E820_RAM		1

/* An entry has 64 bits of address, 64 of size and 32 of type. */
#define E820_ENTRY_SIZE		20

bool machine_is_x86(void)
{
	struct utsname host = {};

	uname(&host);
	return !strcmp(host.machine, "x86_64") || tchan_glob("i?86", host.machine);
}

bool machine_has_reserve_mem(void)
{
	struct utsname host = {};

	uname(&host);
	return strverscmp(host.release, "6.12") >= 0;
}

/* Those that are offline count too, but not those that could only be plugged in. */
unsigned int machine_cpus(void)
{
	glob_t cpus = {};
	unsigned int count;

	glob("/sys/devices/system/cpu/cpu[0-9]*", 0, NULL, &cpus);
	count = cpus.gl_pathc;
	globfree(&cpus);
	if (!count)
		fail("cannot count the CPUs; mount /sys");
	return count;
}

static struct buffer read_or_fail(const char *path)
{
	const struct buffer content = file_read(path);

	if (!content.data)
		fail("cannot read %s: %m%s", path, errno == EACCES ? "; use sudo" : "");
	return content;
}

static u64 load_halves(const u8 *high, const u8 *low)
{
	return tchan_load(high, sizeof(u32)) << 32 | tchan_load(low, sizeof(u32));
}

/* Unlike /sys/firmware/memmap, this has no RAM that was plugged in after the boot. */
static void read_boot_params(struct memory_map *map)
{
	const struct buffer params = read_or_fail(BOOT_PARAMS);
	struct span *ram = need(calloc(E820_MAX_ENTRIES, sizeof(*ram)));
	const u8 *page = params.data;

	if (params.length < E820_TABLE + E820_MAX_ENTRIES * E820_ENTRY_SIZE)
		fail("cannot read " BOOT_PARAMS ": it is too short");
	for (size_t i = 0; i < MIN(page[E820_ENTRIES], E820_MAX_ENTRIES); i++) {
		const u8 *entry = page + E820_TABLE + i * E820_ENTRY_SIZE;

		if (tchan_load(entry + 2 * sizeof(u64), sizeof(u32)) == E820_RAM)
			ram[map->nr_firmware++] = (struct span){
				.start = tchan_load(entry, sizeof(u64)),
				.size = tchan_load(entry + sizeof(u64), sizeof(u64)),
			};
	}
	map->firmware = ram;
	map->initrd.start = load_halves(page + EXT_RAMDISK_IMAGE, page + RAMDISK_IMAGE);
	map->initrd.size = load_halves(page + EXT_RAMDISK_SIZE, page + RAMDISK_SIZE);
	free(params.data);
}

struct memory_map machine_map(void)
{
	struct memory_map map = {
		.iomem = (char *)read_or_fail("/proc/iomem").data,
		.cmdline = (char *)read_or_fail("/proc/cmdline").data,
		.options = module_options(),
	};

	if (strstr(map.iomem, "00000000-00000000 : System RAM"))
		fail("only root sees the addresses in /proc/iomem; use sudo");
	if (machine_is_x86())
		read_boot_params(&map);
	return map;
}

void machine_map_free(struct memory_map *map)
{
	free((void *)map->firmware);
	free((void *)map->iomem);
	free((void *)map->cmdline);
	free((void *)map->options);
}
