// SPDX-License-Identifier: GPL-2.0
/*
 * A call site's first use: plan how to capture its arguments, and copy its
 * description into the dictionary. CPUs that race here store the same values.
 */
#include "base/clock.h"
#include "lib/text/conversion.h"
#include "memory/tables.h"
#include "stack/object.h"
#include "site.h"

static u16 step(enum tchan_step how, int length)
{
	return how | length << TCHAN_STEP_SHIFT;
}

static u16 plan_pointer(const struct tchan_conversion *conversion)
{
	switch (tchan_conversion_raw_form(conversion)) {
	case TCHAN_RAW_IPV4:
		return step(TCHAN_STEP_BYTES, 4);
	case TCHAN_RAW_MAC:
		return step(TCHAN_STEP_BYTES, 6);
	case TCHAN_RAW_HEX:
		if (conversion->flags & TCHAN_FLAG_STAR_PRECISION)
			return TCHAN_STEP_FORMAT;
		if (conversion->flags & TCHAN_FLAG_STAR_WIDTH)
			return TCHAN_STEP_BYTES_STAR;
		return step(TCHAN_STEP_BYTES, min(abs(conversion->width), TCHAN_HEX_MAX));
	default:
		return TCHAN_STEP_FORMAT;
	}
}

/* For an argument that is not a plain integer, only the format can say what it is. */
static u16 plan_conversion(const struct tchan_conversion *conversion)
{
	if (conversion->type == 'p')
		return plan_pointer(conversion);
	if (conversion->type != 's')
		return conversion->size == sizeof(u64) ? TCHAN_STEP_64 : TCHAN_STEP_32;
	if (conversion->flags & TCHAN_FLAG_STAR_PRECISION)
		return TCHAN_STEP_STRING_STAR;
	return step(TCHAN_STEP_STRING, min_t(unsigned int, conversion->precision,
					     TCHAN_STEP_MAX_LENGTH));
}

static void plan_format(struct tchan_site *site)
{
	struct tchan_conversion conversion = { .end = site->text };
	unsigned int arg = tchan_site_text_start(site);

	while (tchan_conversion_next(conversion.end, &conversion) && conversion.type) {
		arg += !!(conversion.flags & TCHAN_FLAG_STAR_WIDTH) +
		       !!(conversion.flags & TCHAN_FLAG_STAR_PRECISION);
		if (conversion.type == '%')
			continue;
		if (arg >= site->count)
			break;
		if (READ_ONCE(site->plan[arg]) == __TCHAN_OTHER)
			WRITE_ONCE(site->plan[arg], plan_conversion(&conversion));
		arg++;
	}
}

/* Among fields, only a string is not an integer. */
static void plan_fields(struct tchan_site *site)
{
	unsigned int arg;

	for (arg = __TCHAN_LEADING; arg < site->count; arg++)
		if (READ_ONCE(site->plan[arg]) == __TCHAN_OTHER)
			WRITE_ONCE(site->plan[arg], TCHAN_STEP_WHOLE_STRING);
}

size_t tchan_site_packed_size(const struct tchan_site *site)
{
	unsigned int arg;
	size_t size = 0;

	for (arg = site->first; arg < site->count; arg++)
		size += site->plan[arg] == TCHAN_STEP_64 ? sizeof(u64) : sizeof(u32);
	return size;
}

static struct kvec string_part(const char *string)
{
	return (struct kvec){ (void *)string, strlen(string) + 1 };
}

void tchan_site_plan(struct tchan_site *site)
{
	if (tchan_site_has_format(site))
		plan_format(site);
	else
		plan_fields(site);
}

static void describe(const struct tchan_site *site, bool packed, struct tchan_site_def *def)
{
	unsigned int i;

	BUILD_BUG_ON((int)TCHAN_STEP_32 != TCHAN_ARG_32 || (int)TCHAN_STEP_64 != TCHAN_ARG_64);
	def->mask = site->first ? site->mask : 0;
	def->line = site->line;
	def->type = site->type;
	def->level = clamp_t(u8, site->level, TCHAN_ERR, TCHAN_VERBOSE);
	def->flags = (u8)site->flags | (site->first ? 0 : TCHAN_SITE_DYNAMIC) |
		     (packed ? TCHAN_SITE_PACKED : 0);
	def->nr_args = site->count - site->first;
	for (i = 0; i < def->nr_args; i++)
		def->data[i] = min_t(u16, READ_ONCE(site->plan[site->first + i]), TCHAN_ARG_BLOB);
	if (site->type == TCHAN_SITE_TRACEPOINT)
		def->data[0] = TCHAN_ARG_REST;
}

static const struct tchan_chunk *define(const struct tchan_site *site,
					const struct tchan_site_def *def)
{
	const bool own = within_module((unsigned long)site, THIS_MODULE);
	const struct kvec parts[] = {
		{ (void *)def, struct_size(def, data, def->nr_args) },
		string_part(site->text),
		string_part(site->file),
		string_part(site->function),
		string_part(site->module),
	};

	return tchan_dictionary_intern(&tchan_sites, &(const struct tchan_entry){
		.type = TCHAN_CHUNK_SITE,
		.parts = parts,
		.nr_parts = ARRAY_SIZE(parts),
		.reserve = own ? TCHAN_OWN_SITES_RESERVE : 0,
		.holder = site->holder ?: tchan_object_holder((unsigned long)site),
	});
}

/* The bytes of the 64-bit arguments, which come first where the arguments are packed. */
static size_t wide_size(const struct tchan_site *site)
{
	unsigned int arg;
	size_t size = 0;

	for (arg = site->first; arg < site->count; arg++)
		size += READ_ONCE(site->plan[arg]) == TCHAN_STEP_64 ? sizeof(u64) : 0;
	return size;
}

/* Where a level that is not constant is in the payload. */
static size_t level_offset(const struct tchan_site *site, bool packed)
{
	return packed ? wide_size(site) : sizeof(u64);
}

static bool has_fixed_level(const struct tchan_site *site)
{
	return site->first || site->level;
}

unsigned long tchan_site_level_traits(const struct tchan_site *site)
{
	if (has_fixed_level(site))
		return TCHAN_LEVEL_BIT(clamp_t(u8, site->level, TCHAN_ERR, TCHAN_VERBOSE));
	if (site->flags & __TCHAN_SITE_GRAVE)
		return TCHAN_GRAVE_TRAITS;
	return TCHAN_LEVEL_TRAITS & ~(site->flags & __TCHAN_SITE_LESSER ? TCHAN_GRAVE_TRAITS : 0);
}

static unsigned long traits_of(const struct tchan_site *site)
{
	return tchan_site_level_traits(site) | TCHAN_TRIGGER_TRAITS |
	       (has_fixed_level(site) ? 0 : TCHAN_ANY_LEVEL_TRAIT) |
	       (site->flags & __TCHAN_SITE_UNWIND ? TCHAN_SLOW_TRAIT : 0);
}

void tchan_site_intern(struct tchan_site *site, bool packed)
{
	u64 words[TCHAN_SITE_DEF_WORDS];
	struct tchan_site_def *def = (struct tchan_site_def *)words;
	const struct tchan_chunk *chunk;

	describe(site, packed, def);
	chunk = define(site, def);
	if (!chunk)
		return;
	WRITE_ONCE(site->stem,
		   tchan_head_stem(chunk->id, packed ? tchan_site_packed_size(site) : 0));
	WRITE_ONCE(site->short_span, chunk->id < TCHAN_SHORT_IDS ? tchan_clock_short_span : 0);
	WRITE_ONCE(site->level_word, level_offset(site, packed) / sizeof(u64));
	/* The plan, stem and entry before their use. Pairs with the slow paths. */
	smp_store_release(&site->ready, true);
	/* The same, for tchan_record_is_direct(). */
	smp_store_release(&site->traits, traits_of(site));
}

enum tchan_level tchan_call_level(const struct tchan_call *call)
{
	u32 level = call->site->level;

	if (!call->site->first)
		level = *(const u32 *)(call->payload + level_offset(call->site, call->packed));
	return clamp_t(u32, level, TCHAN_ERR, TCHAN_VERBOSE);
}

void tchan_call_unpack(const struct tchan_call *call, struct tchan_unpacked *unpacked)
{
	struct tchan_site_def *def = (struct tchan_site_def *)unpacked->def;

	describe(call->site, call->packed, def);
	unpacked->site = (struct tchan_site_info){
		.def = def,
		.text = call->site->text,
		.file = call->site->file,
		.function = call->site->function,
		.module = call->site->module,
		.nr_wide = wide_size(call->site) / sizeof(u64),
	};
	unpacked->event.type = TCHAN_EVENT_RECORD;
	tchan_event_unpack(&unpacked->event, &unpacked->site, call->payload, call->size);
}
