// SPDX-License-Identifier: GPL-2.0
#include "lib/text/conversion.h"
#include "write/site.h"
#include "form.h"

/* What pr_fmt() puts before a format is not in the site's descriptor. */
#define PREFIX_LENGTH		48
#define PREFIX_ARGS		4

#define SITE_SIZE(count)	(offsetof(struct tchan_site, plan) + (count) * sizeof(u16))

/* Stores the C type of each argument of @format at @types, if that is set. Returns their number. */
static unsigned int list_arguments(const char *format, u16 *types)
{
	struct tchan_conversion conversion = { .end = format };
	unsigned int count = 0;

	while (tchan_conversion_next(conversion.end, &conversion) && conversion.type) {
		unsigned int stars = hweight8(conversion.flags &
					      (TCHAN_FLAG_STAR_WIDTH | TCHAN_FLAG_STAR_PRECISION));
		u16 type = __TCHAN_INT32;

		if (conversion.type == 's' || conversion.type == 'p')
			type = __TCHAN_OTHER;
		else if (conversion.size == sizeof(u64) && conversion.type != 'c')
			type = __TCHAN_INT64;

		for (; stars; stars--, count++)
			if (types)
				types[count] = __TCHAN_INT32;
		if (conversion.type == '%')
			continue;
		if (types)
			types[count] = type;
		count++;
	}
	return count;
}

size_t tchan_form_size(const char *format)
{
	const unsigned int count = TCHAN_LEAD_STRINGS + PREFIX_ARGS + list_arguments(format, NULL);

	return SITE_SIZE(__TCHAN_LEADING + count) + TCHAN_LEAD_LENGTH + PREFIX_LENGTH +
	       strlen(format) + 1;
}

static void fill_site(struct tchan_site *site, const struct tchan_debug_origin *origin,
		      const char *text)
{
	memset(site, 0, SITE_SIZE(__TCHAN_LEADING));
	site->traits = ~0UL;
	site->type = TCHAN_SITE_LOG;
	site->level = TCHAN_DEBUG;
	site->first = __TCHAN_LEADING;
	site->line = origin->line;
	site->mask = BIT_ULL(origin->group);
	site->text = text;
	site->file = origin->file ?: "?";
	site->function = origin->function ?: "?";
	site->module = origin->module;
	site->holder = origin->holder;
	site->count = __TCHAN_LEADING + list_arguments(text, site->plan + __TCHAN_LEADING);
}

bool tchan_form_make(struct tchan_form *form, const struct tchan_debug_origin *origin,
		     const struct tchan_message *message)
{
	const char *format = message->body->fmt;
	unsigned int count;
	size_t length;
	char *text;

	if (READ_ONCE(form->taken) || xchg(&form->taken, true))
		return false;
	/* printk() would take these for the level of the line. */
	if (!message->lead_length)
		format = printk_skip_headers(format);
	count = message->nr_strings + list_arguments(format, NULL);
	length = message->lead_length + strlen(format) + 1;
	if (count > TCHAN_MAX_ARGS || length > TCHAN_FORMAT_MAX ||
	    SITE_SIZE(__TCHAN_LEADING + count) + length > form->size)
		return false;

	text = (char *)form->site + SITE_SIZE(__TCHAN_LEADING + count);
	memcpy(text, message->lead, message->lead_length);
	memcpy(text + message->lead_length, format, length - message->lead_length);
	fill_site(form->site, origin, text);
	form->format = message->body->fmt;
	/* The site before its use. Pairs with tchan_form_fits(). */
	smp_store_release(&form->lead, message->lead);
	return true;
}

void tchan_form_write(const struct tchan_form *form, const struct tchan_channel *chan,
		      struct tchan_message *message)
{
	struct tchan_site *site = form->site;
	const unsigned int count = site->count - __TCHAN_LEADING;
	u64 *args = message->args;
	unsigned int i;
	va_list list;

	va_copy(list, *message->body->va);
	for (i = message->nr_strings; i < count; i++)
		args[i] = READ_ONCE(site->plan[__TCHAN_LEADING + i]) == TCHAN_STEP_32 ?
			  va_arg(list, u32) : va_arg(list, u64);
	va_end(list);

	if (count > 4)
		__tchan_capture(chan, site, args);
	else if (count == 4)
		__tchan_capture4(chan, site, args[0], args[1], args[2], args[3]);
	else if (count == 3)
		__tchan_capture3(chan, site, args[0], args[1], args[2]);
	else if (count == 2)
		__tchan_capture2(chan, site, args[0], args[1]);
	else if (count == 1)
		__tchan_capture1(chan, site, args[0]);
	else
		__tchan_write0(chan, site);
}

void tchan_text_write(const struct tchan_debug_origin *origin, const struct tchan_channel *chan,
		      const char *format, ...)
{
	u64 room[DIV_ROUND_UP(SITE_SIZE(__TCHAN_LEADING + 1), sizeof(u64))];
	struct tchan_site *site = (struct tchan_site *)room;
	va_list list;

	if (!tchan_enabled(chan, BIT_ULL(origin->group), TCHAN_DEBUG))
		return;
	/* The dictionary finds the same entry for this site each time. */
	fill_site(site, origin, "%pV");
	va_start(list, format);
	__tchan_capture1(chan, site, (uintptr_t)&(struct va_format){ format, &list });
	va_end(list);
}
