// SPDX-License-Identifier: GPL-2.0
/*
 * The calls of a ported driver that print. Each records its message as text, and then does what the
 * kernel's function of the same purpose does. The record comes first, since a console may hang.
 * Any context in which the driver could print.
 */
#include <linux/device.h>
#include <linux/export.h>
#include <linux/netdevice.h>

#include "base/scratch.h"
#include "write/record.h"
#include "write/subject.h"
#include "derived.h"
#include "port_channel.h"

/* printk() takes no more. */
#define MESSAGE_SIZE	1024

static_assert(MESSAGE_SIZE <= TCHAN_SCRATCH_SIZE);

/* Takes any KERN_* off the start of @text, where a format such as "%s" may have put it. */
static enum tchan_level take_level(const struct tchan_channel *chan, const char **text)
{
	enum tchan_level *latest = tchan_port_latest_level(chan);
	bool continues = false;
	char digit = 0;

	for (; printk_get_level(*text); *text += 2) {
		if ((*text)[1] == 'c')
			continues = true;
		else
			digit = digit ?: (*text)[1];
	}
	if (digit || !continues)
		WRITE_ONCE(*latest, tchan_level_of_printk(digit));
	return digit ? tchan_level_of_printk(digit) : READ_ONCE(*latest);
}

static void record_text(const struct tchan_site *from, const char *text, bool printed)
{
	const struct __tchan_port *port = tchan_port_of(from);
	const enum tchan_level level = take_level(port->chan, &text);
	union tchan_derived derived;
	struct tchan_site *site;

	/* The end of a line that was printed in parts says nothing by itself. */
	if (!tchan_port_is_on(port, level) || !text[*text == '\n'])
		return;
	site = tchan_derive(&derived, from, TCHAN_SITE_LOG, "%s");
	site->flags = printed ? __TCHAN_SITE_PRINTED : 0;
	site->level = level;
	tchan_derived_add(site, __TCHAN_OTHER);
	__tchan_capture1(port->chan, site, (uintptr_t)text);
}

/* @level is a KERN_*, or "" if @body starts with its own. */
static void record(const struct tchan_site *site, const char *level, const void *subject,
		   const struct va_format *body, bool printed)
{
	const struct __tchan_port *port = tchan_port_of(site);
	struct tchan_text text = { .size = MESSAGE_SIZE - 1 };

	/* At the gravest level it is on, unless nothing at all is recorded. */
	if (!tchan_port_is_on(port, TCHAN_ERR))
		return;
	preempt_disable_notrace();
	text.data = tchan_scratch_get();
	if (text.data) {
		tchan_text_string(&text, level);
		if (port->subject) {
			tchan_text_subject(&text, port->subject, subject);
			tchan_text_string(&text, ": ");
		}
		snprintf(text.data + text.length, MESSAGE_SIZE - text.length, "%pV", body);
		record_text(site, text.data, printed);
		tchan_scratch_put();
	} else {
		tchan_record_refuse(port->chan);
	}
	preempt_enable_notrace();
}

int __tchan_port_printk(const struct tchan_site *site, const char *format, ...)
{
	va_list args;
	int length;

	va_start(args, format);
	record(site, "", NULL, &(const struct va_format){ format, &args }, true);
	length = vprintk(format, args);
	va_end(args);
	return length;
}
EXPORT_SYMBOL_GPL(__tchan_port_printk);

static void print(const struct __tchan_port *port, const char *level, const void *subject,
		  const struct va_format *body)
{
	if (port->subject == __TCHAN_DEVICE)
		_dev_printk(level, subject, "%pV", body);
	else if (IS_ENABLED(CONFIG_NET) && port->subject == __TCHAN_NETDEV)
		netdev_printk(level, subject, "%pV", body);
	else
		_printk("%s%pV", level, body);
}

void __tchan_port_print(const struct tchan_site *site, const char *level, const void *subject,
			const char *format, ...)
{
	va_list args;
	const struct va_format body = { format, &args };

	va_start(args, format);
	record(site, level, subject, &body, true);
	print(tchan_port_of(site), level, subject, &body);
	va_end(args);
}
EXPORT_SYMBOL_GPL(__tchan_port_print);

/* Dynamic debug puts before the message what the administrator's flags ask for. */
static void print_debug(const struct __tchan_port *port, const void *subject,
			const struct va_format *body)
{
	if (!port->descriptor) {
		print(port, KERN_DEBUG, subject, body);
		return;
	}
#ifdef CONFIG_DYNAMIC_DEBUG_CORE
	if (port->subject == __TCHAN_DEVICE)
		__dynamic_dev_dbg(port->descriptor, subject, "%pV", body);
	else if (IS_ENABLED(CONFIG_NET) && port->subject == __TCHAN_NETDEV)
		__dynamic_netdev_dbg(port->descriptor, subject, "%pV", body);
	else
		__dynamic_pr_debug(port->descriptor, "%pV", body);
#endif
#ifdef _DPRINTK_FLAGS_INCL_STACK
	/* A bit field, which changes under a lock of the kernel's. */
	if (data_race((unsigned int)port->descriptor->flags) & _DPRINTK_FLAGS_INCL_STACK)
		dump_stack();
#endif
}

void __tchan_port_debug(const struct tchan_site *site, bool printed, const void *subject,
			const char *format, ...)
{
	va_list args;
	const struct va_format body = { format, &args };

	va_start(args, format);
	record(site, KERN_DEBUG, subject, &body, printed);
	if (printed)
		print_debug(tchan_port_of(site), subject, &body);
	va_end(args);
}
EXPORT_SYMBOL_GPL(__tchan_port_debug);

static __printf(5, 6) void record_format(const struct tchan_site *site, const char *level,
					 const void *subject, bool printed, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	record(site, level, subject, &(const struct va_format){ format, &args }, printed);
	va_end(args);
}

int __tchan_port_probe(const struct tchan_site *site, __tchan_probe_fn report,
		       const struct device *dev, int err, const char *format, ...)
{
	va_list args;
	const struct va_format body = { format, &args };

	va_start(args, format);
	record_format(site, err == -EPROBE_DEFER ? KERN_DEBUG : tchan_port_of(site)->level, dev,
		      true, "error %pe: %pV", ERR_PTR(err), &body);
	report(dev, err, "%pV", &body);
	va_end(args);
	return err;
}
EXPORT_SYMBOL_GPL(__tchan_port_probe);

/* Each line of the dump is a record, worded as the kernel words it. */
void __tchan_port_hex_dump(const struct tchan_site *site, bool printed, const char *level,
			   const char *prefix, int prefix_type, int row_size, int group_size,
			   const void *data, size_t length, bool ascii)
{
	const size_t step = row_size == 32 ? 32 : 16;
	char line[32 * 3 + 2 + 32 + 1], place[2 * sizeof(data) + sizeof(": ")] = "";
	size_t at;

	for (at = 0; at < length && tchan_port_is_on(tchan_port_of(site), TCHAN_ERR); at += step) {
		hex_dump_to_buffer(data + at, min(length - at, step), step, group_size, line,
				   sizeof(line), ascii);
		if (prefix_type == DUMP_PREFIX_ADDRESS)
			snprintf(place, sizeof(place), "%p: ", data + at);
		else if (prefix_type == DUMP_PREFIX_OFFSET)
			snprintf(place, sizeof(place), "%.8zx: ", at);
		record_format(site, level, NULL, printed, "%s%s%s", prefix, place, line);
	}
	if (printed)
		print_hex_dump(level, prefix, prefix_type, row_size, group_size, data, length,
			       ascii);
}
EXPORT_SYMBOL_GPL(__tchan_port_hex_dump);
