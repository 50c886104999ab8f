// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "machine.h"
#include "recorder.h"
#include "region.h"

uint8_t *region_map(void)
{
	int fd = file_open("/dev/mem", O_RDWR);
	void *region = mmap(NULL, REGION_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, fd,
			    REGION_ADDRESS);

	if (region == MAP_FAILED)
		fail("cannot map the reserved RAM: %m");
	close(fd);
	return region;
}

void region_unmap(uint8_t *region)
{
	munmap(region, REGION_SIZE);
}

void region_wipe(void)
{
	uint8_t *region;

	recorder_unload();
	region = region_map();
	memset(region, 0, REGION_SIZE);
	region_unmap(region);
}

void region_start(void)
{
	region_wipe();
	recorder_restart(IN_REGION);
}

void provoke_by(const char *module, const char *command, const char *report)
{
	if (!module_is_loaded(module))
		module_load(module, "");
	file_write("/dev/kmsg", text("<2>tc-expect: %s\n", report));
	module_command(module, command);
}

/* A console that has a thread of its own applies the level only when it gets to a line. */
static void console_catch_up(void)
{
	const char *mark = text("tc-mark: %" PRIu64, monotonic_ns());

	file_write("/dev/kmsg", text("<0>%s\n", mark));
	WAIT_UNTIL(contains(file_read(text("%s/console.log", getenv("TC_OUT"))).data, mark));
}

void provoke_storm(const char *module, const char *command, unsigned int count)
{
	const char *levels = file_value(PRINTK);
	const uint64_t before = json_number(listed("exceptions"), "written");

	if (!module_is_loaded(module))
		module_load(module, "");
	file_write(PRINTK, "1");
	module_command(module, command);
	console_catch_up();
	file_write(PRINTK, levels);
	if (json_number(listed("exceptions"), "written") - before != count)
		fail("'%s' did not cause just %u exceptions", command, count);
}

static bool fills_table(void)
{
	static unsigned int path = 1U << 30;

	module_command("tc_stacks", text("fill %u %u", path, path + 499));
	path += 500;
	return contains(tracectl("dump", "stacks", "--tail", "1"), "the table of stacks was full");
}

void stacks_fill_table(void)
{
	WAIT_UNTIL(fills_table());
}

void provoke_warnings(void)
{
	file_write("/dev/kmsg", "<2>tc-expect: WARNING: .*fault_warn\n");
	provoke("warn", "WARNING: .*fault_warn");
}
