// SPDX-License-Identifier: GPL-2.0
/* What "setup" prints when it changes nothing: the state, and the steps to take by hand. */
#include <stdio.h>

#include "print/persistence.h"
#include "util/output.h"
#include "advice.h"

void advice_print_json(const struct proposal *proposal)
{
	static const char *const keys[] = { "address", "boot_parameter", "grub", "modprobe" };
	const struct persistence persistence = persistence_of(&proposal->recorder);
	struct json_object *object = jsonl_new("setup");
	char modprobe[96];

	snprintf(modprobe, sizeof(modprobe), "options tracechan mem_address=%#llx mem_size=%s",
		 proposal->region.start, proposal->size);
	jsonl_set_number(object, "address", proposal->region.start);
	jsonl_set_number(object, "size", proposal->region.size);
	jsonl_set_string(object, "boot_parameter", proposal->reservation);
	jsonl_set_string(object, "grub", proposal->reservation);
	jsonl_set_string(object, "modprobe", modprobe);
	jsonl_set_bool(object, "active", proposal->recorder.region_size);
	jsonl_set_bool(object, "reserved", proposal->reserved);
	jsonl_set_string(object, "command_line", proposal->parameters);
	persistence_to_json(&proposal->recorder, &persistence, object);
	for (size_t i = 0; !proposal->has_memmap && i < ARRAY_SIZE(keys); i++)
		jsonl_set(object, keys[i], NULL);
	jsonl_print_last(object);
}

void advice_print_initramfs_step(void)
{
	output_printf("Put the module tracechan in the initramfs, to record from there on.\n"
		      "   With dracut, add this to a file in /etc/dracut.conf.d, and run\n"
		      "   'dracut --force --regenerate-all':\n\n"
		      "     force_drivers+=\" tracechan \"\n\n");
}

void advice_print_steps(const struct proposal *proposal)
{
	output_printf("1. Add these parameters to the kernel's command line%s:\n\n     %s\n\n",
		      proposal->present.size ? ",\n   in place of those for tracechan now" : "",
		      proposal->parameters);
	if (!proposal->has_memmap)
		output_printf("   They need Linux 6.12 or later. With a device tree, leave out\n"
			      "   the first, and add a node named 'tracechan', with a 'reg' of\n"
			      "   %s, under /reserved-memory.\n\n", proposal->size);
	output_printf("   With grubby:        grubby --update-kernel=ALL --args='PARAMETERS'\n"
		      "   With systemd-boot:  add them to /etc/kernel/cmdline, and install the\n"
		      "                       kernel again\n"
		      "   With GRUB:          add them to GRUB_CMDLINE_LINUX in /etc/default/grub,\n"
		      "                       and run grub-mkconfig or grub2-mkconfig\n\n"
		      "2. Load the module at boot, apply its settings, and save each crash:\n\n"
		      "     echo tracechan > /etc/modules-load.d/tracechan.conf\n"
		      "     systemctl enable tracechan-apply tracechan-save\n\n"
		      "3. ");
	advice_print_initramfs_step();
	output_printf("4. Reboot twice, and check with 'tracectl status'.\n");
}

void advice_print_risks(const struct proposal *proposal)
{
	const struct persistence persistence = persistence_of(&proposal->recorder);

	persistence_print_risks(&persistence);
}

void advice_print(const struct proposal *proposal)
{
	const struct persistence persistence = persistence_of(&proposal->recorder);

	if (proposal->loaded)
		persistence_print(&proposal->recorder, &persistence);
	else
		output_printf("persistence: off: the module is not loaded\n");
	persistence_print_risks(&persistence);
	output_printf("\nThis command has changed nothing. Where it knows the boot loader,\n"
		      "'tracectl setup --apply' takes these steps for you.\n\n");
	advice_print_steps(proposal);
}
