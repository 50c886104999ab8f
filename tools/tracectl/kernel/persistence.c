// SPDX-License-Identifier: GPL-2.0
/* What is known of whether this machine keeps the history over a reboot. */
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#include "util/file.h"
#include "persistence.h"

/* It has a line for each of the latest two boots, the later one first. */
#define NOTES_NAME	".boots"

/* Numbers start at random in RAM that holds no run. So one within this reach is a successor. */
#define RUN_REACH	0x10000

/* @id is empty for no boot, and the rest is 0 for a boot without reserved RAM. */
struct boot {
	char id[40];
	u64 address;
	u64 size;
	u64 run;
};

static struct boot this_boot(const struct recorder *recorder)
{
	struct boot boot = { "", recorder->region_address, recorder->region_size, recorder->run };
	char *id = file_text("/proc/sys/kernel/random/boot_id");

	if (id)
		snprintf(boot.id, sizeof(boot.id), "%.*s", (int)strcspn(id, "\n"), id);
	free(id);
	return boot;
}

/* The latest boot in the notes at @path that is not @now. */
static struct boot boot_before(const struct boot *now, const char *path)
{
	char *notes = file_text(path), *rest = notes, *line;
	struct boot boot = {};

	while (!*boot.id && (line = strsep(&rest, "\n"))) {
		const char *id = strsep(&line, " ");

		if (!line || !strcmp(id, now->id))
			continue;
		snprintf(boot.id, sizeof(boot.id), "%s", id);
		boot.address = strtoull(line, &line, 0);
		boot.size = strtoull(line, &line, 0);
		boot.run = strtoull(line, NULL, 0);
	}
	free(notes);
	return boot;
}

void persistence_note_boot(const struct recorder *recorder, const char *directory)
{
	struct boot boots[2] = { this_boot(recorder) };
	char path[PATH_MAX], notes[256] = "";
	int length = 0;

	snprintf(path, sizeof(path), "%s/" NOTES_NAME, directory);
	if (!recorder->region_size && access(path, F_OK))
		return;
	boots[1] = boot_before(&boots[0], path);
	for (size_t i = 0; i < ARRAY_SIZE(boots) && *boots[i].id; i++)
		length += snprintf(notes + length, sizeof(notes) - length, "%s %#llx %llu %llu\n",
				   boots[i].id, boots[i].address, boots[i].size, boots[i].run);
	if (!file_replace(path, notes, 0600))
		note("cannot write %s: %m", path);
}

static enum survival survival_of(const struct recorder *recorder)
{
	const struct boot now = this_boot(recorder);
	const struct boot last = boot_before(&now, STATE_DIRECTORY "/" NOTES_NAME);

	if (*last.id && (last.address != now.address || last.size != now.size))
		return SURVIVAL_MOVED;
	if (!recorder->earlier_run)
		return last.size ? SURVIVAL_LOST : SURVIVAL_UNKNOWN;
	if (last.size && (u32)(recorder->earlier_run - last.run) >= RUN_REACH)
		return SURVIVAL_LOST;
	if (recorder->earlier_damaged)
		return SURVIVAL_DAMAGED;
	return firmware_was_skipped() ? SURVIVAL_KEXEC : SURVIVAL_WHOLE;
}

static const char *fault_of(const struct recorder *recorder)
{
	char *command_line;
	bool was_given;

	if (*recorder->region_fault)
		return recorder->region_fault;
	command_line = file_text("/proc/cmdline");
	was_given = command_line && strstr(command_line, "tracechan.mem");
	free(command_line);
	if (was_given)
		return "the module did not get its boot parameters, which only modprobe passes on";
	if (!access(GRUB_DROP_IN, F_OK))
		return "this boot lacks the parameters in " GRUB_DROP_IN
		       "; reboot, with an entry that has them";
	return NULL;
}

struct persistence persistence_of(const struct recorder *recorder)
{
	return (struct persistence){
		.survival = recorder->region_size ? survival_of(recorder) : SURVIVAL_UNKNOWN,
		.fault = recorder->region_size ? NULL : fault_of(recorder),
		.wipe = firmware_ram_wipe(),
		.panic_hangs = !file_number("/proc/sys/kernel/panic", 1) &&
			       !file_number("/sys/kernel/kexec_crash_loaded", 0),
	};
}
