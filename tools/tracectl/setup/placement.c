// SPDX-License-Identifier: GPL-2.0
/*
 * Chooses the RAM to reserve on an x86 machine.
 *
 * Only the kernel obeys memmap=. Firmware and boot loaders run before it, so the range must
 * lie where they do not write. They load the kernel near the bottom of RAM, allocate all else
 * downwards from some ceiling, and seldom go above 4G. So the choice is the lowest range above
 * 4G, or else the lowest that is well clear of the kernel.
 */
#include <stdio.h>
#include <sys/param.h>

#include "lib/recover/bank_layout.h"
#include "lib/text/setting.h"
#include "placement.h"

#define ALIGNMENT	(16 * MIB)
#define LOW_LIMIT	(4 * GIB)
#define SPACE		" \t\n\""

/*
 * The lowest address to choose. The kernel is unpacked at 16M, and needs room above that. A
 * small machine cannot leave it as much room.
 */
#define FLOOR		(256 * MIB)
#define SMALL_FLOOR	(128 * MIB)
/* What is left free below a ceiling, or a quarter of the RAM there if that is less. */
#define CEILING_GAP	(256 * MIB)

/* What is left free for a program that UEFI loads at the address that it was linked for. */
#define PROGRAM_ROOM	(64 * MIB)

/*
 * What a bank needs for rings of the default sizes on each CPU: 16K each for the channels
 * "exceptions" and "modules", 32K for "kmsg", and 64K each for three more built-in ones and
 * eight drivers.
 */
#define BLOCKS_PER_CPU	((2 * 16 + 32 + (3 + 8) * 64) * 1024 / TCHAN_BLOCK_SIZE)
/*
 * What it needs once: 256K for the channels' names and the pages that the module sets aside, and
 * 192K for the larger rings that "kmsg" has on few CPUs.
 */
#define OTHER_BLOCKS	((256 + 192) * 1024 / TCHAN_BLOCK_SIZE)

/* A line of /proc/iomem. @name runs to the end of the line. */
struct resource {
	struct span span;
	bool nested;
	const char *name;
};

static u64 end_of(struct span span)
{
	return span.start + span.size;
}

static bool overlap(struct span a, struct span b)
{
	return a.size && b.size && a.start < end_of(b) && b.start < end_of(a);
}

static bool holds(struct span outer, struct span inner)
{
	return inner.start >= outer.start && inner.size <= outer.size &&
	       inner.start - outer.start <= outer.size - inner.size;
}

static bool starts_with(const char *text, const char *prefix)
{
	return !strncasecmp(text, prefix, strlen(prefix));
}

static bool next_resource(const char **cursor, struct resource *resource)
{
	while (**cursor) {
		const char *line = *cursor;
		char *at;

		*cursor = strchrnul(line, '\n');
		*cursor += !!**cursor;
		resource->nested = *line == ' ';
		resource->span.start = strtoull(line, &at, 16);
		if (*at != '-')
			continue;
		resource->span.size = strtoull(at + 1, &at, 16) + 1 - resource->span.start;
		resource->name = at + strspn(at, " :");
		return true;
	}
	return false;
}

/* What follows @prefix in the next of the kernel's parameters that has it, or NULL. */
static const char *next_parameter(const char **cursor, const char *prefix)
{
	for (;;) {
		const char *word = *cursor + strspn(*cursor, SPACE);
		size_t length = strcspn(word, SPACE);

		if (!length || (length == 2 && starts_with(word, "--")))
			return NULL;
		*cursor = word + length;
		if (starts_with(word, prefix))
			return word + strlen(prefix);
	}
}

/* A number as the kernel's memparse() reads it. */
static u64 take_size(const char **cursor)
{
	static const char units[] = "KMGTPE";
	char *end;
	u64 value = strtoull(*cursor, &end, 0);
	const char *unit = *end ? strchr(units, toupper((unsigned char)*end)) : NULL;

	*cursor = end + !!unit;
	return unit ? value << 10 * (unit - units + 1) : value;
}

static bool is_ram(const struct resource *resource)
{
	return !resource->nested && starts_with(resource->name, "System RAM");
}

static bool is_firmware_ram(const struct memory_map *map, struct span span)
{
	for (size_t i = 0; i < map->nr_firmware; i++)
		if (holds(map->firmware[i], span))
			return true;
	return false;
}

/* Where the firmware's RAM below @limit ends. */
static u64 top_below(const struct memory_map *map, u64 limit)
{
	u64 top = 0;

	for (size_t i = 0; i < map->nr_firmware; i++)
		if (map->firmware[i].start < limit)
			top = MAX(top, MIN(end_of(map->firmware[i]), limit));
	return top;
}

static bool is_near_ceiling(const struct memory_map *map, struct span span)
{
	/* The limits under which boot loaders put an initrd, and the ends of RAM. */
	static const u64 limits[] = { 896 * MIB, GIB, 2 * GIB, LOW_LIMIT, U64_MAX };

	for (size_t i = 0; i < ARRAY_SIZE(limits); i++) {
		u64 top = top_below(map, limits[i]), room = MIN(CEILING_GAP, top / 4);

		if (overlap(span, (struct span){ top - room, room }))
			return true;
	}
	return false;
}

bool placement_is_near_program(struct span span)
{
	/* The linkers' defaults for a PE image of 32 or 64 bits. */
	static const u64 bases[] = { 0x10000000, 0x140000000, 0x180000000 };

	for (size_t i = 0; i < ARRAY_SIZE(bases); i++)
		if (overlap(span, (struct span){ bases[i], PROGRAM_ROOM }))
			return true;
	return false;
}

/*
 * A kernel at a random address is no obstacle: the next one keeps out of a
 * reserved range, and heeding this one would give another answer at each boot.
 */
static bool is_occupied(const struct memory_map *map, struct span span)
{
	const char *cmdline = map->cmdline, *cursor = map->iomem;
	bool kernel_stays = next_parameter(&cmdline, "nokaslr");
	struct resource resource;

	while (next_resource(&cursor, &resource))
		if (!is_ram(&resource) && overlap(resource.span, span) &&
		    (kernel_stays || !starts_with(resource.name, "Kernel ")))
			return true;
	return overlap(map->initrd, span);
}

u64 placement_default_size(unsigned int cpus)
{
	u64 size;

	for (size = ALIGNMENT; size < REGION_MAX; size += ALIGNMENT) {
		struct tchan_bank bank;

		tchan_bank_lay_out(&bank, NULL, tchan_bank_size(size));
		if (tchan_bank_capacity(&bank) >= (u64)cpus * BLOCKS_PER_CPU + OTHER_BLOCKS)
			break;
	}
	return size;
}

static struct span choose_above(const struct memory_map *map, u64 floor, u64 size)
{
	const char *cursor = map->iomem;
	struct resource ram;

	/* /proc/iomem is in rising order. */
	while (next_resource(&cursor, &ram)) {
		struct span span = { ALIGN(MAX(ram.span.start, floor), ALIGNMENT), size };

		for (; is_ram(&ram) && holds(ram.span, span); span.start += ALIGNMENT)
			if (is_firmware_ram(map, span) && !is_near_ceiling(map, span) &&
			    !placement_is_near_program(span) && !is_occupied(map, span))
				return span;
	}
	return (struct span){};
}

struct span placement_choose(const struct memory_map *map, u64 size)
{
	const u64 floor = top_below(map, LOW_LIMIT) > 2 * FLOOR ? FLOOR : SMALL_FLOOR;
	const struct span high = choose_above(map, LOW_LIMIT, size);

	return high.size ? high : choose_above(map, floor, size);
}

const char *placement_refusal(const struct memory_map *map, struct span span, struct span own)
{
	if (span.start % REGION_PAGE)
		return "it is not a multiple of 4K";
	if (span.start < SMALL_FLOOR)
		return "the kernel is loaded below 128M";
	if (!is_firmware_ram(map, span))
		return "the range is not all RAM";
	if (!holds(own, span) && is_occupied(map, span))
		return "the range is in use; see /proc/iomem";
	return NULL;
}

static bool is_free_reservation(const struct memory_map *map, struct span span)
{
	const char *cursor = map->cmdline, *ramoops;
	struct resource resource;
	bool reserved = false;

	if (span.start < MIB || span.size > REGION_MAX || (span.start | span.size) % REGION_PAGE ||
	    !is_firmware_ram(map, span))
		return false;
	/* The range of ramoops is not in /proc/iomem until its module is loaded. */
	ramoops = next_parameter(&cursor, "ramoops.mem_address=");
	if (ramoops && holds(span, (struct span){ take_size(&ramoops), 1 }))
		return false;

	for (cursor = map->iomem; next_resource(&cursor, &resource);) {
		if (!overlap(resource.span, span) || starts_with(resource.name, "tracechan"))
			continue;
		if (!starts_with(resource.name, "Reserved"))
			return false;
		reserved |= holds(resource.span, span);
	}
	return reserved;
}

struct span placement_reservation(const struct memory_map *map, struct span span)
{
	const char *cursor = map->cmdline, *item;

	while ((item = next_parameter(&cursor, "memmap="))) {
		do {
			struct span reserved = { .size = take_size(&item) };
			const char sign = *item;

			if (sign == '$' || sign == '%') {
				item++;
				reserved.start = take_size(&item);
				item += strcspn(item, "+," SPACE);
				/* The type 2 is "reserved". */
				if (holds(reserved, span) &&
				    (sign == '$' || (*item == '+' && strtoul(item, NULL, 0) == 2)))
					return reserved;
			}
			item += strcspn(item, "," SPACE);
		} while (*item++ == ',');
	}
	return (struct span){};
}

/* The last value counts, and the kernel takes a dash in a parameter's name for an underscore. */
static const char *memory_option(const struct memory_map *map, const char *name)
{
	const char *cursor = map->options, *option, *value = "";

	while ((option = next_parameter(&cursor, "mem")))
		if ((*option == '_' || *option == '-') && starts_with(option + 1, name))
			value = option + 1 + strlen(name);
	return value + (*value == '"');
}

static struct span named_by_options(const struct memory_map *map)
{
	const char *size = memory_option(map, "size=");
	struct span span = { .start = strtoull(memory_option(map, "address="), NULL, 0) };
	char text[64];

	snprintf(text, sizeof(text), "%.*s", (int)strcspn(size, SPACE), size);
	if (tchan_parse_size(text, &span.size, &(struct tchan_text){}))
		span.size = 0;
	return span;
}

bool placement_is_by_name(const struct memory_map *map)
{
	return strcspn(memory_option(map, "name="), SPACE);
}

struct span placement_own(const struct memory_map *map)
{
	struct span own = named_by_options(map);
	const char *cursor = map->iomem;
	struct resource resource;

	while (next_resource(&cursor, &resource))
		if (starts_with(resource.name, "tracechan"))
			own = resource.span;
	if (own.size < REGION_MIN || !placement_reservation(map, own).size ||
	    !is_free_reservation(map, own))
		return (struct span){};
	return own;
}
