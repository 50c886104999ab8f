// SPDX-License-Identifier: GPL-2.0
/* The range that "tracectl setup" proposes. */
#include "setup/placement.h"
#include "unit.h"

#define RAM(first, last)	{ first, (last) + 1ULL - (first) }
#define MAP(ram, text) \
	{ .firmware = (ram), .nr_firmware = ARRAY_SIZE(ram), .iomem = (text), .cmdline = "ro\n" }

#define BELOW_1M	"00000000-00000fff : Reserved\n00001000-0009fbff : System RAM\n"
#define VM_KERNEL	"  01000000-01ffffff : Kernel code\n  03400000-041fffff : Kernel bss\n"
#define VM_IOMEM	BELOW_1M "00100000-3ffdffff : System RAM\n" VM_KERNEL

static const struct span vm_ram[] = { RAM(0, 0x9fbff), RAM(0x100000, 0x3ffdffff) };

static u64 chosen(const struct memory_map *map, u64 size)
{
	struct span span = placement_choose(map, size);

	assert_int_equal(span.size, span.start ? size : 0);
	return span.start;
}

UNIT_TEST(placement_in_a_small_vm)
{
	struct memory_map map = MAP(vm_ram, VM_IOMEM);

	/* UEFI loads programs at 256M. */
	assert_int_equal(chosen(&map, 16 * MIB), 320 * MIB);
	/* GRUB loads an initrd downwards from 896M. */
	assert_int_equal(chosen(&map, 352 * MIB), 320 * MIB);
	assert_int_equal(chosen(&map, 353 * MIB), 0);

	map.initrd = (struct span){ 324 * MIB, 30 * MIB };
	assert_int_equal(chosen(&map, 16 * MIB), 368 * MIB);
	map.iomem = VM_IOMEM "  13000000-1affffff : Crash kernel\n";
	assert_int_equal(chosen(&map, 16 * MIB), 432 * MIB);
}

UNIT_TEST(placement_does_not_follow_a_random_kernel)
{
	struct memory_map map = MAP(vm_ram, "00100000-3ffdffff : System RAM\n"
					    "  14200000-151fffff : Kernel code\n");

	assert_int_equal(chosen(&map, 16 * MIB), 320 * MIB);
	map.cmdline = "ro nokaslr\n";
	assert_int_equal(chosen(&map, 16 * MIB), 352 * MIB);
}

UNIT_TEST(placement_in_a_fragmented_uefi_map)
{
	static const struct span ram[] = {
		RAM(0x100000000, 0x47e7fffff), RAM(0x100000, 0x1050ffff), RAM(0x1000, 0x9efff),
		RAM(0x12151000, 0x1fffffff), RAM(0x20200000, 0x40003fff),
		RAM(0x40005000, 0x6a2f7fff), RAM(0x6fbff000, 0x6fbfffff),
	};
	struct memory_map map = MAP(ram, BELOW_1M
		"00100000-1050ffff : System RAM\n"
		"10510000-12150fff : Reserved\n"
		"12151000-1fffffff : System RAM\n"
		"20000000-201fffff : Reserved\n"
		"20200000-40003fff : System RAM\n"
		"40005000-6a2f7fff : System RAM\n"
		"6a2f8000-6fbfefff : ACPI Non-volatile Storage\n"
		"6fbff000-6fbfffff : System RAM\n"
		"80000000-dfffffff : PCI Bus 0000:00\n"
		"  80000000-8fffffff : 0000:00:02.0\n"
		"100000000-47e7fffff : System RAM\n"
		"  2a1000000-2a1ffffff : Kernel code\n");

	assert_int_equal(chosen(&map, 32 * MIB), 4 * GIB);
	/* The RAM above 4G was plugged in after the boot. */
	map.firmware++;
	map.nr_firmware--;
	assert_int_equal(chosen(&map, 32 * MIB), 0x14000000);
	assert_int_equal(chosen(&map, 256 * MIB), 0x41000000);
	assert_int_equal(chosen(&map, 512 * MIB), 0);
}

UNIT_TEST(placement_in_a_big_server)
{
	static const struct span ram[] = {
		RAM(0x100000, 0x6effffff), RAM(0x100000000, 0x1007fffffff),
	};
	struct memory_map map = MAP(ram, BELOW_1M
		"00100000-6effffff : System RAM\n"
		"  4d000000-6cffffff : Crash kernel\n"
		"100000000-1007fffffff : System RAM\n");

	assert_int_equal(chosen(&map, placement_default_size(256)), 4 * GIB);
	/* UEFI loads programs at 5G and 6G too. */
	assert_int_equal(chosen(&map, REGION_MAX), 6 * GIB + 64 * MIB);
}

UNIT_TEST(placement_checks_an_address_that_the_user_chose)
{
	struct memory_map map = MAP(vm_ram, VM_IOMEM "  13000000-1affffff : Crash kernel\n");
	const struct span none = {}, taken = { 0x14000000, 16 * MIB };

	assert_null(placement_refusal(&map, (struct span){ 0x20000000, 16 * MIB }, none));
	assert_null(placement_refusal(&map, taken, taken));
	assert_non_null(placement_refusal(&map, taken, none));
	assert_non_null(placement_refusal(&map, (struct span){ 0x20000100, MIB }, none));
	assert_non_null(placement_refusal(&map, (struct span){ 0x1000000, MIB }, none));
	assert_non_null(placement_refusal(&map, (struct span){ 0x3f800000, 16 * MIB }, none));
	assert_non_null(placement_refusal(&map, (struct span){ -MIB, 16 * MIB }, none));
}

UNIT_TEST(placement_with_little_ram)
{
	static const struct span little[] = { RAM(0x100000, 0xffdffff) };
	static const struct span too_little[] = { RAM(0x100000, 0x7fdffff) };
	struct memory_map map = MAP(little, "00100000-0ffdffff : System RAM\n");
	struct memory_map tiny = MAP(too_little, "00100000-07fdffff : System RAM\n");

	assert_int_equal(chosen(&map, 16 * MIB), 128 * MIB);
	assert_int_equal(chosen(&map, 64 * MIB), 0);
	assert_int_equal(chosen(&tiny, MIB), 0);
	/* RAM that only the command line claims. */
	tiny.iomem = VM_IOMEM;
	assert_int_equal(chosen(&tiny, MIB), 0);
}

UNIT_TEST(placement_default_grows_with_the_cpus)
{
	assert_int_equal(placement_default_size(1), 16 * MIB);
	assert_int_equal(placement_default_size(5), 16 * MIB);
	assert_int_equal(placement_default_size(6), 32 * MIB);
	assert_int_equal(placement_default_size(16), 48 * MIB);
	assert_int_equal(placement_default_size(256), 592 * MIB);
	assert_int_equal(placement_default_size(8192), REGION_MAX);
}

UNIT_TEST(placement_finds_a_reservation)
{
	static const struct {
		const char *cmdline;
		u64 start;
	} cases[] = {
		{ "ro memmap=16M$0x20000000\n", 0x20000000 },
		{ "memmap=4K$0x5000,1G@4G,16384k$512m quiet", 0x20000000 },
		{ "memmap=exactmap \"memmap=0x1000000$0x20000000\"", 0x20000000 },
		{ "memmap=16M%0x20000000-1+2", 0x20000000 },
		{ "memmap=16M#0x20000000,,16M%0x20000000-3+2", 0x20000000 },
		{ "memmap=16M%0x20000000-1+12 memmap=16M%0x20000000-1", 0 },
		{ "memmap=1M$0x20000000", 0 },
		{ "memmap=16M!0x20000000", 0 },
		{ "memmap=16Mx20000000", 0 },		/* GRUB took the $0 */
		{ "memmap=16M$0x22000000", 0 },		/* another driver's */
		{ "memmap=16M$0x30000000", 0 },		/* did not take effect */
		{ "memmap=16M$0xb0000000", 0 },		/* not RAM */
		{ "memmap=16M$0x20000000 ramoops.mem_address=0x20000000", 0 },
		{ "ro -- memmap=16M$0x20000000", 0 },
		{ "memmap=", 0 },
	};
	struct memory_map map = MAP(vm_ram,
		"00100000-1fffffff : System RAM\n"
		"20000000-22ffffff : Reserved\n"
		"  22000000-2203ffff : ramoops:dmesg(0/3)\n"
		"23000000-3ffdffff : System RAM\n"
		"b0000000-bfffffff : Reserved\n");

	/* Whichever range the options name, only a good one is taken. */
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		static const u64 starts[] = { 0x20000000, 0x22000000, 0x30000000, 0xb0000000 };
		char options[64];

		map.cmdline = cases[i].cmdline;
		map.options = options;
		for (size_t n = 0; n < ARRAY_SIZE(starts); n++) {
			const u64 start = starts[n];
			const bool is_good = start == cases[i].start;

			snprintf(options, sizeof(options), "mem_address=%#llx mem_size=16M", start);
			assert_int_equal(placement_own(&map).start, (is_good ? start : 0));
		}
	}
	assert_int_equal(chosen(&map, 272 * MIB), 0);
}

#define TWO_RESERVED	"00100000-1fffffff : System RAM\n20000000-21ffffff : Reserved\n"

UNIT_TEST(placement_reuses_a_reservation_only_on_evidence)
{
	static const struct {
		const char *options;
		struct span own;
	} cases[] = {
		{ "", {} },
		{ "max_mem=16M enable=nic=all", {} },
		{ "mem_address=0x10000000 mem_size=16M", {} },
		{ "mem_address=0x20000000 mem_size=32M", {} },
		{ "mem_address=0x20000000", {} },
		{ "mem_size=16M mem_address=0x21000000", { 0x21000000, 16 * MIB } },
		{ "mem_address=0x21000000 mem-address=\"0x20100000\" mem_size=1.5M",
		  { 0x20100000, 3 * MIB / 2 } },
	};
	struct memory_map map = MAP(vm_ram, TWO_RESERVED);

	map.cmdline = "memmap=16M$0x20000000 memmap=16M$0x21000000";
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		map.options = cases[i].options;
		assert_int_equal(placement_own(&map).start, cases[i].own.start);
		assert_int_equal(placement_own(&map).size, cases[i].own.size);
	}
	/* The range in use comes before the one that the options name. */
	map.iomem = TWO_RESERVED "  21000000-21ffffff : tracechan\n";
	assert_int_equal(placement_own(&map).start, 0x21000000);
}
