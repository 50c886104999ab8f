// SPDX-License-Identifier: GPL-2.0
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/cc_platform.h>
#include <linux/crash_dump.h>
#include <linux/io.h>
#include <linux/ioport.h>
#include <linux/mm.h>
#include <linux/of_address.h>
#include <linux/security.h>
#include <linux/sizes.h>

#include "base/compat.h"
#include "base/param.h"
#include "lib/recover/bank_layout.h"
#include "region.h"
#include "region_users.h"

#define MIN_SIZE	SZ_1M
#define MAX_SIZE	(4ULL * SZ_1G)
#define NAME_SIZE	64

static int parse_address(const char *value, void *address, struct tchan_text *why)
{
	const int err = kstrtou64(value, 0, address);

	if (err)
		tchan_text_string(why, "write a number, such as 0x30000000");
	return err;
}

static int parse_name(const char *value, void *name, struct tchan_text *why)
{
	if (strlen(value) >= NAME_SIZE) {
		tchan_text_string(why, "no reservation has so long a name");
		return -EINVAL;
	}
	strscpy(name, value, NAME_SIZE);
	return 0;
}

static int show_name(char *buffer, const struct kernel_param *param)
{
	return sysfs_emit(buffer, "%s\n", (const char *)param->arg);
}

TCHAN_PARAM_OPS(address_ops, parse_address, param_get_ullong);
TCHAN_PARAM_OPS(name_ops, parse_name, show_name);

/* Not module_param_hw(), with which lockdown would fail the load. See check_lockdown(). */
static u64 mem_address;
module_param_cb(mem_address, &address_ops, &mem_address, 0400);
MODULE_PARM_DESC(mem_address, "Start of reserved RAM that keeps the history over a reboot");

static u64 mem_size;
module_param_cb(mem_size, &tchan_param_size_ops, &mem_size, 0444);
MODULE_PARM_DESC(mem_size, "Size of the RAM at mem_address, with K, M or G");

static char mem_name[NAME_SIZE];
module_param_cb(mem_name, &name_ops, mem_name, 0444);
MODULE_PARM_DESC(mem_name, "Reserved RAM by its name in reserve_mem= or under /reserved-memory");

struct tchan_region tchan_region;
static struct resource *claim;

/* With "compatible" it is some driver's, and with "reusable" the kernel allocates from it. */
static bool is_plain_reservation(struct device_node *node)
{
	return of_device_is_available(node) && !of_find_property(node, "compatible", NULL) &&
	       !of_find_property(node, "reusable", NULL);
}

static bool find_in_device_tree(struct tchan_region *region)
{
	struct device_node *parent = of_find_node_by_path("/reserved-memory");
	struct device_node *node = parent ? of_get_child_by_name(parent, mem_name) : NULL;
	struct resource range;
	bool found = node && is_plain_reservation(node) && !of_address_to_resource(node, 0, &range);

	of_node_put(node);
	of_node_put(parent);
	if (found) {
		region->address = range.start;
		region->size = resource_size(&range);
	}
	return found;
}

/* These count as System RAM, so the name is all that shows them to be reserved. */
static bool find_by_name(struct tchan_region *region)
{
	phys_addr_t address, size;

	if (!tchan_compat_find_reserve_mem(mem_name, &address, &size))
		return find_in_device_tree(region);
	region->address = address;
	region->size = size;
	return true;
}

static const char *check_shape(const struct tchan_region *region)
{
	if (region->size < MIN_SIZE)
		return "it is too small: the least is 1M";
	if (region->size > MAX_SIZE || region->address > U64_MAX - region->size)
		return "it is too large: the most is 4G";
	if (!PAGE_ALIGNED(region->address | region->size))
		return "it is not aligned to a page";
	return NULL;
}

static int intersects_system_ram(const struct tchan_region *region)
{
	return region_intersects(region->address, region->size, IORESOURCE_SYSTEM_RAM,
				 IORES_DESC_NONE);
}

/* Outside System RAM, memremap() gives memory that a confidential guest shares with its host. */
static const char *check_private(const struct tchan_region *region)
{
	if (cc_platform_has(CC_ATTR_GUEST_MEM_ENCRYPT) &&
	    intersects_system_ram(region) != REGION_INTERSECTS)
		return "this is a confidential guest, and its host could read that range";
	return NULL;
}

/* This logs a notice if the kernel is locked down, so it is asked only to refuse a range. */
static bool is_locked_down(void)
{
	return security_locked_down(LOCKDOWN_MODULE_PARAMETERS);
}

/*
 * Lockdown keeps root from making the kernel write to an address of root's choice. RAM that was
 * set aside at boot is safe, since neither the kernel nor the firmware uses it. A kdump kernel
 * cannot know what is the firmware's, and so map() looks for a bank there instead.
 */
static const char *check_lockdown(const struct tchan_region *region, enum tchan_firmware_view view)
{
	if (!tchan_region_is_reserved_at_boot(region->address, region->size) && is_locked_down())
		return "under lockdown, memmap= on the kernel's command line must reserve it";
	if (view != TCHAN_FIRMWARE_UNKNOWN || is_kdump_kernel())
		return NULL;
	if (is_locked_down())
		return "under lockdown, /sys/firmware/memmap must show it as RAM";
	pr_warn("cannot read /sys/firmware/memmap, to check that the range is not the firmware's\n");
	return NULL;
}

/* A range that is merely not RAM may be a device's, or nothing at all. */
static const char *check_reserved(const struct tchan_region *region)
{
	const enum tchan_firmware_view view = tchan_region_firmware_view(region->address,
									 region->size);
	const char *fault;
	u64 offset;

	if (intersects_system_ram(region) != REGION_DISJOINT)
		return "it is System RAM that the kernel uses; run tracectl setup";
	if (view == TCHAN_FIRMWARE_KEEPS)
		return "it overlaps ROM, or memory that the firmware keeps for itself";

	/* For a longer range, the answer does not tell whether it has holes. */
	for (offset = 0; offset < region->size; offset += PAGE_SIZE) {
		if (region_intersects(region->address + offset, PAGE_SIZE, IORESOURCE_MEM,
				      IORES_DESC_RESERVED) == REGION_DISJOINT)
			return "it is not reserved memory, but a hole or a device's";
		cond_resched();
	}
	if (view == TCHAN_FIRMWARE_HOLE)
		return "this machine has no RAM there; run tracectl setup";
	fault = check_lockdown(region, view);
	if (fault)
		return fault;

	claim = request_mem_region(region->address, region->size, KBUILD_MODNAME);
	return claim ? NULL : "another driver has it; see /proc/iomem";
}

void tchan_region_err(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(tchan_region.fault, sizeof(tchan_region.fault), format, args);
	va_end(args);
	pr_err("%s; recording in ordinary memory, which a reboot loses\n", tchan_region.fault);
}

static bool locate(struct tchan_region *region)
{
	if (*mem_name && (mem_address || mem_size))
		tchan_region_err("give mem_name, or mem_address and mem_size, but not both");
	else if (*mem_name && !find_by_name(region))
		tchan_region_err("no reserve_mem= (Linux 6.12 and later) or plain /reserved-memory node is named \"%*pE\"",
				 (int)strlen(mem_name), mem_name);
	else if (!mem_address != !mem_size)
		tchan_region_err("mem_address and mem_size go together");
	else
		return *mem_name || mem_size;
	return false;
}

static bool holds_a_run(const struct tchan_region *region)
{
	const u64 size = tchan_bank_size(region->size);
	struct tchan_bank bank;
	unsigned int i;

	for (i = 0; i < TCHAN_NR_BANKS; i++)
		if (tchan_bank_find_header(&bank, region->base + i * size, size))
			return true;
	return false;
}

/* Returns NULL, or why the range must be left alone. */
static const char *map(struct tchan_region *region)
{
	const char *fault = check_shape(region) ?: check_private(region) ?:
			    tchan_region_other_user(region->address, region->size, mem_name) ?:
			    *mem_name ? NULL : check_reserved(region);

	if (fault)
		return fault;
	region->base = memremap(region->address, region->size, MEMREMAP_WB);
	if (!region->base)
		return "it cannot be mapped";
	if (is_kdump_kernel() && !*mem_name && !holds_a_run(region) && is_locked_down())
		return "under lockdown, a kdump kernel uses only RAM that holds a run";
	return tchan_region_other_log(region->base, region->size);
}

int tchan_region_init(void)
{
	struct tchan_region *region = &tchan_region;
	const char *fault;

	region->address = mem_address;
	region->size = mem_size;
	fault = locate(region) ? map(region) : NULL;
	if (fault) {
		tchan_region_err("refusing %lluK at %#llx: %s", region->size / SZ_1K,
				 region->address, fault);
		tchan_region_exit();
	}
	return 0;
}

void tchan_region_exit(void)
{
	if (tchan_region.base)
		memunmap(tchan_region.base);
	if (claim)
		release_mem_region(claim->start, resource_size(claim));
	tchan_region.base = NULL;
	claim = NULL;
}
