// SPDX-License-Identifier: GPL-2.0
/* Works out which RAM to reserve on this machine, and prints the steps to do so. */
#include <stdio.h>
#include <unistd.h>

#include "kernel/module.h"
#include "kernel/recorder.h"
#include "util/container.h"
#include "util/jsonl.h"
#include "util/message.h"
#include "util/output.h"
#include "machine.h"
#include "proposal.h"

#define SIZE_TEXT	24

/**
 * struct setup - the options, and the proposal
 * @wanted: the value of --size, or 0
 * @has_memmap: the kernel takes memmap=nn$ss, as only x86 does
 * @loaded: the module is loaded
 * @recorder: the recorder's state, or zeros if the module is not loaded
 * @region: the proposed range; without @has_memmap, only its size is set
 * @reservation: what the boot parameter reserves, which may be more than @region
 * @reserved: the running kernel has reserved @region
 * @replaces: the running kernel has reserved a smaller range, for tracechan alone
 * @size: the size of @region, as text
 * @parameter: the parameter for the kernel's command line
 * @grub: that parameter, escaped for double quotes in /etc/default/grub
 * @modprobe: the line for modprobe.d
 */
struct setup {
	u64 wanted;
	bool has_memmap;
	bool loaded;
	struct recorder recorder;
	struct span region;
	struct span reservation;
	bool reserved;
	bool replaces;
	char size[SIZE_TEXT];
	char parameter[64];
	char grub[64];
	char modprobe[96];
};

static void place(struct setup *setup)
{
	struct memory_map map = machine_map();
	struct span region = placement_own(&map);

	setup->reservation = placement_reservation(&map, region);
	setup->reserved = region.size && region.size >= setup->wanted;
	if (!setup->reserved) {
		setup->replaces = region.size && region.size == setup->reservation.size;
		region = placement_choose(&map, setup->region.size);
		setup->reservation = region;
	}
	machine_map_free(&map);
	if (!region.size)
		fail("this machine has no safe range of %lluK; try a smaller --size, or more RAM",
		     setup->region.size >> 10);
	setup->region = region;
}

static void write_size(char text[SIZE_TEXT], u64 size)
{
	snprintf(text, SIZE_TEXT, "%llu%c", size >> (size % MIB ? 10 : 20), size % MIB ? 'K' : 'M');
}

static void write_lines(struct setup *setup)
{
	const u64 address = setup->reservation.start;
	char size[SIZE_TEXT];

	write_size(size, setup->reservation.size);
	write_size(setup->size, setup->region.size);
	snprintf(setup->parameter, sizeof(setup->parameter), "memmap=%s$%#llx", size, address);
	/* The shell makes \$ of \\\$, and GRUB makes $ of that. */
	snprintf(setup->grub, sizeof(setup->grub), "memmap=%s\\\\\\$%#llx", size, address);
	snprintf(setup->modprobe, sizeof(setup->modprobe),
		 "options tracechan mem_address=%#llx mem_size=%s", setup->region.start,
		 setup->size);
}

static void print_json(const struct setup *setup)
{
	static const char *const keys[] = { "address", "boot_parameter", "grub", "modprobe" };
	struct json_object *object = jsonl_new("setup");

	jsonl_set_number(object, "address", setup->region.start);
	jsonl_set_number(object, "size", setup->region.size);
	jsonl_set_string(object, "boot_parameter", setup->parameter);
	jsonl_set_string(object, "grub", setup->grub);
	jsonl_set_string(object, "modprobe", setup->modprobe);
	jsonl_set_bool(object, "active", setup->recorder.region_size);
	jsonl_set_bool(object, "reserved", setup->reserved);
	for (size_t i = 0; !setup->has_memmap && i < ARRAY_SIZE(keys); i++)
		jsonl_set(object, keys[i], NULL);
	jsonl_print_last(object);
}

static void print_state(const struct setup *setup)
{
	const struct recorder *recorder = &setup->recorder;

	if (recorder->region_size)
		output_printf("Persistence is active: %lluK of reserved RAM at %#llx.\n",
			      recorder->region_size >> 10, recorder->region_address);
	else
		output_printf("Persistence is not active: the module %s.\n",
			      setup->loaded ? "was loaded without reserved RAM" : "is not loaded");
	output_printf("This command changes nothing.\n\n");
}

static void print_steps(const struct setup *setup)
{
	if (setup->reserved)
		output_printf("1. Keep this boot parameter, which the running kernel has:\n");
	else
		output_printf("1. Reserve %s at %#llx with this boot parameter%s:\n", setup->size,
			      setup->region.start,
			      setup->replaces ? ", in place of any earlier one for tracechan" : "");
	output_printf("\n     %s\n\n"
		      "   With GRUB, that is this line at the end of /etc/default/grub:\n\n"
		      "     GRUB_CMDLINE_LINUX=\"$GRUB_CMDLINE_LINUX %s\"\n\n"
		      "   After editing, run 'update-grub', or where that is missing,\n"
		      "   'grub2-mkconfig -o /boot/grub2/grub.cfg'.\n\n",
		      setup->parameter, setup->grub);
	output_printf("2. Put this line in /etc/modprobe.d/tracechan.conf:\n\n     %s\n\n"
		      "3. Load the module at boot:\n\n"
		      "     echo tracechan > /etc/modules-load.d/tracechan.conf\n\n",
		      setup->modprobe);
	if (!setup->reserved)
		output_printf("4. Reboot, and check with 'tracectl setup'.\n\n");
	else if (setup->recorder.region_address != setup->region.start)
		output_printf("4. Load the module anew, and check with 'tracectl setup'.\n\n");
}

static void print_by_name(const struct setup *setup)
{
	output_printf("From Linux 6.12, the kernel can choose the address: boot with\n"
		      "'reserve_mem=%s:2M:tracechan', and use the module option\n"
		      "'mem_name=tracechan'. That range can move between boots, with KASLR or\n"
		      "a new kernel. The log is then missing, or is that of an older boot.\n\n"
		      "On a machine with a device tree, add a node named 'tracechan', with a\n"
		      "'reg' of %s, under /reserved-memory, and use 'mem_name=tracechan'.\n",
		      setup->size, setup->size);
}

void proposal_print(u64 size, bool json)
{
	struct setup setup = { .wanted = size };

	container_require_host_user();
	setup.loaded = module_is_loaded();
	if (setup.loaded)
		setup.recorder = kernel_recorder();
	setup.region.size = setup.wanted ?: placement_default_size(sysconf(_SC_NPROCESSORS_ONLN));
	setup.has_memmap = machine_is_x86();
	if (setup.has_memmap)
		place(&setup);
	write_lines(&setup);

	if (json) {
		print_json(&setup);
	} else {
		print_state(&setup);
		if (setup.has_memmap)
			print_steps(&setup);
		print_by_name(&setup);
	}
	output_close();
}
