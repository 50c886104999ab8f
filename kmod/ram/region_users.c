// SPDX-License-Identifier: GPL-2.0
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

/* Cuts the next of the kernel's parameters that has a value from @line, and returns its name. */
static const char *next_parameter(char **line, char **value)
{
	while ((*value = strsep(line, " \t\n")) && strcmp(*value, "--")) {
		char *key = strsep(value, "=");

		strreplace(key, '-', '_');
		if (*value)
			return key;
	}
	return NULL;
}

static const char *user_on_command_line(const struct reservation *ours, char *line)
{
	struct reservation ramoops = {};
	const char *key;
	char *value;

	while ((key = next_parameter(&line, &value))) {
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

/* @item is "SIZE$ADDRESS", or "SIZE%ADDRESS" with a change of type to 2, which is "reserved". */
static bool memmap_reserves(const char *item, u64 address, u64 size)
{
	char *sign, *end;
	const u64 length = memparse(item, &sign);
	u64 start;

	if (*sign != '$' && *sign != '%')
		return false;
	start = memparse(sign + 1, &end);
	return (*sign == '$' || !strcmp(strchrnul(end, '+'), "+2")) &&
	       start <= address && size <= length && address - start <= length - size;
}

bool tchan_region_is_reserved_at_boot(u64 address, u64 size)
{
	char *page = kmalloc(PAGE_SIZE, GFP_KERNEL);
	char *line = page ? read_text("/proc/cmdline", page) : NULL;
	bool reserved = false;
	const char *key;
	char *items;

	while ((key = next_parameter(&line, &items)))
		while (items && !strcmp(key, "memmap"))
			reserved |= memmap_reserves(strsep(&items, ","), address, size);
	kfree(page);
	return reserved;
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

/*
 * This reads sysfs, because recent kernels export e820__mapped_raw_any() only to KVM. memmap=
 * reserves whatever it is told to, even where the machine has no RAM, or has none any more.
 */
static enum tchan_firmware_view view_in_firmware_map(u64 address, u64 size)
{
	u64 first, last, ram = 0;
	unsigned int entry;
	char text[24];

	for (entry = 0; read_firmware_map(entry, "type", text); entry++) {
		const bool is_ram = sysfs_streq(text, "System RAM");

		if (!read_firmware_map(entry, "start", text) || kstrtou64(text, 0, &first) ||
		    !read_firmware_map(entry, "end", text) || kstrtou64(text, 0, &last) ||
		    first >= address + size || last < address)
			continue;
		if (!is_ram)
			return TCHAN_FIRMWARE_KEEPS;
		ram += min(last + 1, address + size) - max(first, address);
	}
	if (!entry)
		return TCHAN_FIRMWARE_UNKNOWN;
	return ram < size ? TCHAN_FIRMWARE_HOLE : TCHAN_FIRMWARE_RAM;
}

enum tchan_firmware_view tchan_region_firmware_view(u64 address, u64 size)
{
	if (tchan_arch_is_rom(address, size))
		return TCHAN_FIRMWARE_KEEPS;
	/* A kdump kernel's map does not tell the firmware's ranges from those of memmap=. */
	if (!TCHAN_ARCH_HAS_FIRMWARE_MAP || is_kdump_kernel())
		return TCHAN_FIRMWARE_UNKNOWN;
	return view_in_firmware_map(address, size);
}
