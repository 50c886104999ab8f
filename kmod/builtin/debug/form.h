/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A form is a call site of ours that stands for a debug site of the kernel. It is made at the first
 * message, since only that shows what the kernel puts before the format: the "lead", such as
 * "%s %s: " for a device. Any context, with preemption off.
 */
#ifndef _TCHAN_FORM_H
#define _TCHAN_FORM_H

#include <linux/printk.h>
#include <linux/tracechan.h>

/* The most that a lead of dynamic debug has of characters, and of strings to print. */
#define TCHAN_LEAD_LENGTH	24
#define TCHAN_LEAD_STRINGS	5

/* Where a message comes from. @file and @function may be NULL, and @line 0. */
struct tchan_debug_origin {
	const char *module;
	const char *file;
	const char *function;
	unsigned int line;
	unsigned int group;
	u32 holder;
};

/**
 * struct tchan_message - one call of a debug site
 * @lead: a format in which each conversion is %s. Its address stands for its contents.
 * @lead_length: the characters of @lead that count
 * @nr_strings: how many conversions those have
 * @body: the site's own format and arguments, which stay as they are
 * @args: the lead's strings, and room for the other arguments
 */
struct tchan_message {
	const char *lead;
	unsigned int lead_length;
	unsigned int nr_strings;
	const struct va_format *body;
	u64 args[TCHAN_MAX_ARGS];
};

/**
 * struct tchan_form - a site of ours, or the room for one
 * @lead: that of the messages which fit it; NULL until it has been made
 * @format: theirs too
 * @taken: somebody is making it, has made it, or has found that it cannot be made
 * @size: the bytes at @site
 * @site: the site, followed by its plan and its text
 */
struct tchan_form {
	const char *lead;
	const char *format;
	unsigned int taken;
	unsigned int size;
	struct tchan_site *site;
};

/* The size that a form needs for a descriptor's @format, behind any lead and a usual pr_fmt(). */
size_t tchan_form_size(const char *format);

/* Makes the form from its first @message. Returns false if it is taken, or cannot hold that. */
bool tchan_form_make(struct tchan_form *form, const struct tchan_debug_origin *origin,
		     const struct tchan_message *message);

static inline bool tchan_form_fits(const struct tchan_form *form,
				   const struct tchan_message *message)
{
	/* Pairs with tchan_form_make(). */
	return smp_load_acquire(&form->lead) == message->lead &&
	       form->format == message->body->fmt;
}

/* Records the arguments of a message that fits. */
void tchan_form_write(const struct tchan_form *form, const struct tchan_channel *chan,
		      struct tchan_message *message);

/* Records any other message, as text. This costs about as much as vsnprintf(). */
__printf(3, 4) void tchan_text_write(const struct tchan_debug_origin *origin,
				     const struct tchan_channel *chan, const char *format, ...);

#endif /* _TCHAN_FORM_H */
