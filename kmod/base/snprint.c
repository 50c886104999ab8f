// SPDX-License-Identifier: GPL-2.0
/*
 * Conversions that only the running kernel can print, and only now.
 *
 * %pK may show the real address to a privileged caller, but a record is read by
 * somebody else. It is printed as %p or as zeros, also inside the format of a %pV.
 */
#include <linux/err.h>
#include <linux/irqflags.h>
#include <linux/preempt.h>
#include <linux/printk.h>
#include <linux/stdarg.h>
#include <linux/tracechan.h>

#include "lib/text/conversion.h"
#include "lib/text/text.h"
#include "snprint.h"

static void print_conversion(struct tchan_text *text, const struct tchan_conversion *conversion,
			     const u64 *arg);

/*
 * The sysctl is not exported, but %pK gives it away. An error pointer is never hashed,
 * so in an interrupt the settings 0, 1 and 2 print its value, "pK-error" and 0. This
 * poses as an interrupt, since in a task the setting 1 would ask the security modules,
 * which may take locks.
 */
static int read_kptr_restrict(void)
{
	unsigned long irq_flags;
	char shown[32];

	local_irq_save(irq_flags);
	__preempt_count_add(HARDIRQ_OFFSET);
	snprintf(shown, sizeof(shown), "%1pK", ERR_PTR(-1));
	__preempt_count_sub(HARDIRQ_OFFSET);
	local_irq_restore(irq_flags);
	if (*shown == 'f')
		return 0;
	return *shown == '0' ? 2 : 1;
}

/* The boot options no_hash_pointers and slab_debug switch the hashing off. */
static bool pointers_are_hashed(void)
{
	char shown[32];

	snprintf(shown, sizeof(shown), "%1p", (void *)0x1234);
	return strcmp(shown, "1234");
}

bool tchan_must_hide_pointers(void)
{
	const int level = read_kptr_restrict();

	return level == 2 || (level == 1 && !pointers_are_hashed());
}

static unsigned int count_stars(const struct tchan_conversion *conversion)
{
	return !!(conversion->flags & TCHAN_FLAG_STAR_WIDTH) +
	       !!(conversion->flags & TCHAN_FLAG_STAR_PRECISION);
}

static bool is_pointer(const struct tchan_conversion *conversion, char extension)
{
	return conversion->type == 'p' && *conversion->extension == extension;
}

/* Takes in what snprintf() wrote at the end of @text. */
static void advance(struct tchan_text *text, size_t wanted)
{
	const size_t room = text->size - text->length;

	text->cut |= wanted > room;
	text->length += min(wanted, room);
}

static void print_piecewise(struct tchan_text *text, const char *format, va_list *list)
{
	struct tchan_conversion conversion;

	for (; tchan_conversion_next(format, &conversion); format = conversion.end) {
		unsigned int i, stars = count_stars(&conversion);
		u64 args[3] = {};

		tchan_text_add(text, format, conversion.start - format);
		if (!conversion.type)
			return;
		for (i = 0; i < stars; i++)
			args[i] = va_arg(*list, int);
		if (conversion.type == 's' || conversion.type == 'p')
			args[stars] = (unsigned long)va_arg(*list, void *);
		else if (conversion.type != '%')
			args[stars] = conversion.size == sizeof(u64) && conversion.type != 'c' ?
				      va_arg(*list, u64) : va_arg(*list, u32);
		print_conversion(text, &conversion, &args[stars]);
	}
	tchan_text_string(text, format);
}

static void print_nested(struct tchan_text *text, const struct va_format *nested)
{
	va_list list;

	va_copy(list, *nested->va);
	if (strstr(nested->fmt, "pK") || strstr(nested->fmt, "pV"))
		print_piecewise(text, nested->fmt, &list);
	else
		advance(text, vsnprintf(text->data + text->length, text->size - text->length + 1,
					nested->fmt, list));
	va_end(list);
}

static void print_conversion(struct tchan_text *text, const struct tchan_conversion *conversion,
			     const u64 *arg)
{
	const bool restricted = is_pointer(conversion, 'K');
	const char *end = restricted ? conversion->extension : conversion->end;
	const u64 value = restricted && tchan_must_hide_pointers() ? 0 : *arg;
	const size_t size = text->size - text->length + 1;
	char *to = text->data + text->length;
	char format[32];

	if (is_pointer(conversion, 'V') && *arg >= PAGE_SIZE && !IS_ERR_VALUE(*arg)) {
		print_nested(text, (const struct va_format *)*arg);
		return;
	}

	strscpy(format, conversion->start,
		min_t(size_t, end - conversion->start + 1, sizeof(format)));
	switch (count_stars(conversion)) {
	case 0:
		advance(text, snprintf(to, size, format, value));
		break;
	case 1:
		advance(text, snprintf(to, size, format, (int)arg[-1], value));
		break;
	default:
		advance(text, snprintf(to, size, format, (int)arg[-2], (int)arg[-1], value));
	}
}

unsigned int __tchan_line_add(char *buffer, unsigned int length, const char *format, ...)
{
	struct tchan_text text = { .data = buffer, .size = TCHAN_LINE_SIZE - 1, .length = length };
	va_list list;

	if (length > text.size)
		return length;
	va_start(list, format);
	print_nested(&text, &(const struct va_format){ format, &list });
	va_end(list);
	return text.cut ? TCHAN_LINE_SIZE : text.length;
}
EXPORT_SYMBOL_GPL(__tchan_line_add);

u16 tchan_snprint_argument(u8 *to, size_t room, const char *format, unsigned int index,
			   const u64 *arg)
{
	struct tchan_conversion conversion = { .end = format };
	struct tchan_text text = { .data = to, .size = room };
	unsigned int next = 0;

	while (next <= index && tchan_conversion_next(conversion.end, &conversion) &&
	       conversion.type) {
		next += count_stars(&conversion);
		if (conversion.type != '%' && next++ == index)
			print_conversion(&text, &conversion, arg);
	}
	return text.length | TCHAN_BLOB_TEXT | (text.cut ? TCHAN_BLOB_CUT : 0);
}
