// SPDX-License-Identifier: GPL-2.0
/*
 * An open site calls __dynamic_pr_debug() or a sibling, which adds the device and calls _printk()
 * or dev_printk_emit(). Only the first call has the descriptor. ftrace can hook only the second.
 *
 * So a kprobe on the first puts the descriptor and the format into a ticket, and passes the ticket
 * on in the format's place. It changes no return address, so it can be a jump and need not trap.
 * ftrace turns the second call into one of ours. That takes the ticket, records the message, and
 * prints it only if the administrator has the site on.
 *
 * A kprobe misses calls while kprobes are disarmed, and within another kprobe's handler. Nobody can
 * silence the ftrace hooks, so such a message still comes here, as a stray.
 */
#include <linux/device.h>

#include "base/arch/registers.h"
#include "base/probe.h"
#include "base/trouble.h"
#include "write/copy.h"
#include "caller.h"
#include "dynamic.h"
#include "intercept.h"
#include "stray.h"

/* For nested interrupts, and for tasks that are preempted between the two calls. */
#define NR_TICKETS	8

/* No format begins like this. */
#define TICKET_MARK	KERN_SOH "?"

/**
 * struct ticket - what the kprobe hands on
 * @mark: TICKET_MARK, so that the ticket is a harmless format
 * @descriptor: the site's. It is NULL while the ticket is free.
 * @format: the one that the site has passed
 */
struct ticket {
	char mark[sizeof(TICKET_MARK)];
	struct _ddebug *descriptor;
	const char *format;
};

static struct tchan_deferral *reviewer;
static DEFINE_PER_CPU(struct ticket [NR_TICKETS], tickets);

/* Kprobes do not nest, so nothing else takes a ticket of this CPU meanwhile. Any CPU frees one. */
static __always_inline int issue_ticket(struct pt_regs *regs, unsigned int format_argument)
{
	unsigned long *format = tchan_arch_argument(regs, format_argument);
	struct ticket *ticket = *raw_cpu_ptr(&tickets), *end = ticket + NR_TICKETS;

	for (; format && ticket < end; ticket++) {
		/* Pairs with redeem_ticket(). */
		if (smp_load_acquire(&ticket->descriptor))
			continue;
		memcpy(ticket->mark, TICKET_MARK, sizeof(ticket->mark));
		ticket->descriptor = (struct _ddebug *)*tchan_arch_argument(regs, 0);
		ticket->format = (const char *)*format;
		*format = (unsigned long)ticket;
		break;
	}
	return 0;
}

/* Gives @body its format back. Returns the descriptor, or NULL if there is no ticket. */
static struct _ddebug *redeem_ticket(struct va_format *body)
{
	struct ticket *ticket = (struct ticket *)body->fmt;
	struct _ddebug *descriptor;

	if (body->fmt[0] != TICKET_MARK[0] || body->fmt[1] != TICKET_MARK[1])
		return NULL;
	descriptor = ticket->descriptor;
	body->fmt = ticket->format;
	/* Our reads before the next writes. Pairs with issue_ticket(). */
	smp_store_release(&ticket->descriptor, NULL);
	return descriptor;
}

static int calling_without_device(struct kprobe *kprobe, struct pt_regs *regs)
{
	return issue_ticket(regs, 1);
}

static int calling_with_device(struct kprobe *kprobe, struct pt_regs *regs)
{
	return issue_ticket(regs, 2);
}

static struct kprobe kprobes[] = {
	{ .symbol_name = "__dynamic_pr_debug", .pre_handler = calling_without_device },
	{ .symbol_name = "__dynamic_dev_dbg", .pre_handler = calling_with_device },
#ifdef CONFIG_NET
	{ .symbol_name = "__dynamic_netdev_dbg", .pre_handler = calling_with_device },
#endif
#if IS_ENABLED(CONFIG_INFINIBAND)
	{ .symbol_name = "__dynamic_ibdev_dbg", .pre_handler = calling_with_device },
#endif
};

/*
 * Each of dynamic debug's formats is a lead and then "%pV". Fills in @message and returns that last
 * argument, or returns NULL for a format of any other shape.
 */
static struct va_format *take_apart(struct tchan_message *message, const char *format,
				    va_list *args)
{
	struct va_format *body = NULL;
	unsigned int count = 0;
	const char *at, *lead = format;
	va_list list;

	va_copy(list, *args);
	for (at = format; *at; at++) {
		if (*at != '%')
			continue;
		if (at[1] != 's' || count == TCHAN_LEAD_STRINGS)
			break;
		message->args[count] = (uintptr_t)va_arg(list, const char *);
		/* The first is what the flags "fmlt" add, and nearly always empty. */
		if (at == format && !tchan_is_bad_pointer(message->args[0]) &&
		    !*(const char *)message->args[0])
			lead += 2;
		else
			count++;
		at++;
	}
	if (at[0] && at[1] == 'p' && at[2] == 'V' && !at[3])
		body = va_arg(list, struct va_format *);
	va_end(list);

	message->lead = lead;
	message->lead_length = at - lead;
	message->nr_strings = count;
	message->body = body;
	return tchan_is_bad_pointer((uintptr_t)body) ? NULL : body;
}

static noinline void record_slowly(struct tchan_dynamic_site *site,
				   const struct tchan_channel *chan, struct tchan_message *message,
				   const struct va_format *text)
{
	const struct tchan_debug_origin origin = tchan_dynamic_origin(site);

	/* Only a constant is sure to be the same whenever its address is. */
	if (tchan_owner_has_constant(site->owner, message->body->fmt) &&
	    tchan_form_make(&site->form, &origin, message))
		tchan_form_write(&site->form, chan, message);
	else
		tchan_text_write(&origin, chan, "%pV", text);
}

static void record(struct tchan_dynamic_site *site, struct tchan_message *message,
		   const struct va_format *text)
{
	const struct tchan_channel *chan = tchan_outlet_channel(site->outlet);

	if (!tchan_enabled(chan, BIT_ULL(TCHAN_GROUP_DYNAMIC), TCHAN_DEBUG))
		return;
	if (likely(tchan_form_fits(&site->form, message)))
		tchan_form_write(&site->form, chan, message);
	else
		record_slowly(site, chan, message, text);
}

/* acpi_handle_debug() wraps the site's format in one of its own. */
static noinline bool take_stray(struct tchan_message *message, const struct va_format *text,
				unsigned long caller)
{
	const struct va_format *body = message->body;
	const struct va_format *wrapped = take_apart(message, body->fmt, body->va);

	return tchan_stray_message((const char *[]){ body->fmt, wrapped ? wrapped->fmt : NULL },
				   text, caller);
}

/* For any line at the debug level. Returns whether it is to be printed. */
static bool take_line(const char *format, va_list *args, unsigned long caller)
{
	struct tchan_message message __tchan_uninitialized;
	struct va_format *body = take_apart(&message, format, args);
	const struct va_format text = { format, args };
	struct tchan_dynamic_site *site;
	struct _ddebug *descriptor;
	bool print = true;

	if (!body)
		return true;
	descriptor = redeem_ticket(body);
	preempt_disable_notrace();
	if (unlikely(!descriptor)) {
		print = take_stray(&message, &text, caller);
	} else {
		site = tchan_dynamic_find(descriptor);
		if (site && READ_ONCE(site->on))
			record(site, &message, &text);
		print = !site || tchan_dynamic_is_printed(descriptor);
		if (unlikely(!print && tchan_dynamic_dumps_stack(descriptor)))
			tchan_defer(reviewer);
	}
	preempt_enable_notrace();
	return print;
}

static __printf(1, 2) int debug_printk(const char *format, ...)
{
	int length = 0;
	va_list args;

	va_start(args, format);
	if (take_line(format + strlen(KERN_DEBUG), &args, tchan_caller()))
		length = vprintk(format, args);
	va_end(args);
	return length;
}

static __printf(3, 4) int debug_dev_printk_emit(int level, const struct device *dev,
						const char *format, ...)
{
	int length = 0;
	va_list args;

	va_start(args, format);
	if (take_line(format, &args, tchan_caller()))
		length = dev_vprintk_emit(level, dev, format, args);
	va_end(args);
	return length;
}

/* The first two strings are the level and the site's prefix. */
static __printf(1, 2) int dump_printk(const char *format, ...)
{
	va_list args, line, rest;
	const char *prefix;
	int length = 0;
	bool print;

	va_start(args, format);
	va_copy(line, args);
	va_arg(line, const char *);
	va_copy(rest, line);
	prefix = va_arg(rest, const char *);
	va_end(rest);

	preempt_disable_notrace();
	print = tchan_stray_dump(prefix, &(struct va_format){ format + strlen("%s"), &line },
				 tchan_caller());
	preempt_enable_notrace();
	va_end(line);
	if (print)
		length = vprintk(format, args);
	va_end(args);
	return length;
}

static bool is_debug_level(const char *text)
{
	return !tchan_is_bad_pointer((uintptr_t)text) && text[0] == KERN_DEBUG[0] &&
	       text[1] == KERN_DEBUG[1];
}

static bool is_dump_format(const char *format)
{
	return !tchan_is_bad_pointer((uintptr_t)format) && *format == '%' &&
	       (!strcmp(format, "%s%s%.8x: %s\n") || !strcmp(format, "%s%s%s\n") ||
		!strcmp(format, "%s%s%p: %s\n"));
}

static void calling_printk(struct tchan_hooked_call *call)
{
	const char *format = (const char *)call->args[0];

	if (is_debug_level(format))
		call->instead = (void *)debug_printk;
	else if (is_dump_format(format) && is_debug_level((const char *)call->args[1]))
		call->instead = (void *)dump_printk;
}

static void calling_dev_printk_emit(struct tchan_hooked_call *call)
{
	if ((int)call->args[0] == LOGLEVEL_DEBUG)
		call->instead = (void *)debug_dev_printk_emit;
}

static void __maybe_unused leave_key_open(struct static_key *key)
{
}

/* The administrator's -p clears the site's flag, but must not close a key that we need. */
static void closing_key(struct tchan_hooked_call *call)
{
#ifdef CONFIG_JUMP_LABEL
	const void *descriptor = (void *)call->args[0] - offsetof(struct _ddebug, key);
	struct tchan_dynamic_site *site = tchan_dynamic_find(descriptor);

	if (!site || !READ_ONCE(site->on))
		return;
	if (!tchan_dynamic_dumps_stack(descriptor)) {
		call->instead = leave_key_open;
		return;
	}
	/* These are still the old flags. If the new ones lack "d", the review opens it again. */
	WRITE_ONCE(site->on, false);
	tchan_defer(reviewer);
#endif
}

static struct tchan_function_hook hooks[] = {
	{ .name = "_printk", .handler = calling_printk, .redirects = true },
	{ .name = "dev_printk_emit", .handler = calling_dev_printk_emit, .redirects = true },
	{ .name = "static_key_disable", .handler = closing_key, .redirects = true },
};

static bool started;

static void detach_hooks(void)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(hooks); i++)
		tchan_function_detach(&hooks[i]);
	/* The functions that stand in for the kernel's can be preempted, but do not sleep. */
	synchronize_rcu_tasks();
	synchronize_rcu();
}

bool tchan_intercept_start(struct tchan_deferral *review)
{
	unsigned int i;

	if (started)
		return true;
	reviewer = review;
	for (i = 0; i < ARRAY_SIZE(hooks); i++) {
		tchan_function_attach(&hooks[i]);
		if (hooks[i].by_ftrace)
			continue;
		/* If a hook could be silenced, all open sites would then flood the log. */
		tchan_trouble("ftrace cannot hook %s, so dynamic debug is not recorded",
			      hooks[i].name);
		detach_hooks();
		return false;
	}
	for (i = 0; i < ARRAY_SIZE(kprobes); i++)
		tchan_kprobe_attach(&kprobes[i]);
	started = true;
	return true;
}

void tchan_intercept_stop(void)
{
	unsigned int i;

	if (!started)
		return;
	/* First for the calls that have passed a key, and then for those that have a ticket. */
	synchronize_rcu_tasks();
	for (i = 0; i < ARRAY_SIZE(kprobes); i++)
		tchan_kprobe_detach(&kprobes[i]);
	synchronize_rcu_tasks();
	detach_hooks();
	started = false;
}
