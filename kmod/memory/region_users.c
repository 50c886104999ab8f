// SPDX-License-Identifier: GPL-2.0
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/crash_dump.h>
#include <linux/sched.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "base/arch/crash.h"
#include "base/kernel_file.h"
#include "region_users.h"

#define RAMOOPS_SIGNATURE	0x43474244	/* "DBGC" */

/* What each zone of ramoops starts with. */
struct ramoops_zone {
	u32 signature;
	u32 start;
	u32 size;
};

struct reservation {
	u64 address;
	u64 size;
	const char *name;
};

static bool collides(const struct reservation *ours, const struct reservation *other)
{
	if (other->name && *ours->name && sysfs_streq(ours->name, other->name))
		return true;
	return other->address && other->address < ours->address + ours->size &&
	       ours->address < other->address + other->size;
}

/* The text is empty if there is no such file. */
static char *read_text(const char *path, char *page)
{
	page[tchan_read_kernel_file(path, page, PAGE_SIZE - 1)] = '\0';
	return page;
}

/* A ramoops that is running shows its range, wherever it had that from. */
static bool running_ramoops_has(const struct reservation *ours, char *page)
{
	struct reservation ramoops = {};

	ramoops.address = memparse(read_text("/sys/module/ramoops/parameters/mem_address", page),
				   NULL);
	ramoops.size = memparse(read_text("/sys/module/ramoops/parameters/mem_size", page), NULL);
	ramoops.name = read_text("/sys/module/ramoops/parameters/mem_name", page);
	return collides(ours, &ramoops);
}

/* The value is "INSTANCE[^FLAG...]@NAME[,EVENT...]", or has "@ADDRESS:SIZE". */
static bool trace_instance_has(const struct reservation *ours, char *value)
{
	char *place = strchr(strsep(&value, ","), '@'), *end;
	struct reservation instance = {};

	if (!place++)
		return false;
	instance.name = place;
	instance.address = memparse(place, &end);
	instance.size = *end == ':' ? memparse(end + 1, NULL) : 0;
	return collides(ours, &instance);
}

static const char *user_on_command_line(const struct reservation *ours, char *line)
{
	struct reservation ramoops = {};
	char *value;

	while ((value = strsep(&line, " \t\n"))) {
		char *key = strsep(&value, "=");

		if (!value)
			continue;
		strreplace(key, '-', '_');
		if (!strcmp(key, "ramoops.mem_name"))
			ramoops.name = value;
		else if (!strcmp(key, "ramoops.mem_address"))
			ramoops.address = memparse(value, NULL);
		else if (!strcmp(key, "ramoops.mem_size"))
			ramoops.size = memparse(value, NULL);
		else if (!strcmp(key, "trace_instance") && trace_instance_has(ours, value))
			return "the kernel's command line gives it to ftrace";
	}
	return collides(ours, &ramoops) ? "the kernel's command line gives it to ramoops" : NULL;
}

const char *tchan_region_other_user(u64 address, u64 size, const char *name)
{
	const struct reservation ours = { address, size, name };
	char *page = kmalloc(PAGE_SIZE, GFP_KERNEL);
	const char *user;

	if (!page)
		return "there is no memory to check it";
	user = running_ramoops_has(&ours, page) ? "ramoops uses it" :
	       user_on_command_line(&ours, read_text("/proc/cmdline", page));
	kfree(page);
	return user;
}

const char *tchan_region_other_log(const void *base, u64 size)
{
	u64 offset;

	for (offset = 0; offset < size; offset += PAGE_SIZE) {
		const struct ramoops_zone *zone = base + offset;

		if (zone->signature == RAMOOPS_SIGNATURE && zone->start <= zone->size &&
		    zone->size < size)
			return "it holds a log of ramoops, which only a power-off removes";
		cond_resched();
	}
	return NULL;
}

static bool read_firmware_map(unsigned int entry, const char *file, char text[24])
{
	char path[48];

	snprintf(path, sizeof(path), "/sys/firmware/memmap/%u/%s", entry, file);
	text[tchan_read_kernel_file(path, text, 23)] = '\0';
	return *text;
}

/* This reads sysfs, because recent kernels export e820__mapped_raw_any() only to KVM. */
static bool firmware_reserves(u64 address, u64 size)
{
	unsigned int entry;
	u64 first, last;
	char text[24];

	for (entry = 0; read_firmware_map(entry, "type", text); entry++)
		if (!sysfs_streq(text, "System RAM") &&
		    read_firmware_map(entry, "start", text) && !kstrtou64(text, 0, &first) &&
		    read_firmware_map(entry, "end", text) && !kstrtou64(text, 0, &last) &&
		    first < address + size && last >= address)
			return true;
	if (!entry)
		pr_warn("cannot read /sys/firmware/memmap, to check that the range is not the firmware's\n");
	return false;
}

bool tchan_region_is_firmware(u64 address, u64 size)
{
	if (tchan_arch_is_rom(address, size))
		return true;
	/* A kdump kernel's map does not tell the firmware's ranges from those of memmap=. */
	return TCHAN_ARCH_HAS_FIRMWARE_MAP && !is_kdump_kernel() &&
	       firmware_reserves(address, size);
}
