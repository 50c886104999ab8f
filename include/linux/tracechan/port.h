/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The call sites of a ported driver. The headers in port/ define the kernel's printing macros with
 * these, right after the kernel has defined its own. So a source file's pr_fmt(), dev_fmt() and
 * DEBUG mean what they did.
 *
 * A call that prints goes through the recorder, which records the message as text and then prints
 * it. A debug message that is only recorded is stored like a tchan_debug().
 */
#ifndef _LINUX_TRACECHAN_PORT_H
#define _LINUX_TRACECHAN_PORT_H

#include <linux/kern_levels.h>
#include <linux/tracechan/store.h>

struct _ddebug;
struct device;
struct net_device;

/**
 * struct __tchan_port - the switch of a ported call
 * @control: its state
 * @on: the recorder keeps this set while a call at the level debug is to be recorded
 * @debug: the call is a debug message, which is printed only on request
 * @loud: it is one, and was compiled with DEBUG
 * @subject: __TCHAN_DEVICE or __TCHAN_NETDEV if the message starts with such a name, or else 0
 * @level: a string that starts with the call's KERN_*, if that is constant; or NULL
 * @format: the call's, if that is constant; or NULL
 * @descriptor: that of dynamic debug, or NULL
 * @chan: the module's channel, or NULL while it has none
 */
struct __tchan_port {
	struct __tchan_switch control;
	bool on;
	bool debug;
	bool loud;
	u8 subject;
	const char *level;
	const char *format;
	struct _ddebug *descriptor;
	const struct tchan_channel *chan;
};

/* This is dev_err_probe(), or its sibling for another level. */
typedef int (*__tchan_probe_fn)(const struct device *dev, int err, const char *format, ...)
	__printf(3, 4);

/* Each records the message if its site is on. Unless it has a @print that is false, it prints. */
__printf(2, 3) __cold int __tchan_port_printk(const struct tchan_site *site, const char *format,
					      ...);
__printf(4, 5) __cold void __tchan_port_print(const struct tchan_site *site, const char *level,
					      const void *subject, const char *format, ...);
__printf(4, 5) void __tchan_port_debug(const struct tchan_site *site, bool print,
				       const void *subject, const char *format, ...);
__printf(5, 6) __cold int __tchan_port_probe(const struct tchan_site *site, __tchan_probe_fn report,
					     const struct device *dev, int err, const char *format,
					     ...);
void __tchan_port_hex_dump(const struct tchan_site *site, bool print, const char *level,
			   const char *prefix, int prefix_type, int row_size, int group_size,
			   const void *data, size_t length, bool ascii);

/* These two keep the compiler's check of the argument's type. */
static __always_inline const struct __tchan_device *__tchan_device(const struct device *dev)
{
	return (const void *)dev;
}

static __always_inline const struct __tchan_netdev *__tchan_netdev(const struct net_device *dev)
{
	return (const void *)dev;
}

/* A pr_fmt() may expand to a format and arguments of its own, which this takes apart. */
#define __tchan_port_expand(macro, ...)	macro(__VA_ARGS__)

#define __TCHAN_IF_CONSTANT(string)	(__builtin_constant_p(string) ? (string) : NULL)

/* The site of a call that always prints. */
#define __TCHAN_PORT_SITE(port_subject, port_level, port_format) ({			\
	static struct __tchan_port __tchan_switch = {					\
		.control = { __TCHAN_PORTED },						\
		.subject = port_subject,						\
		.level = __TCHAN_IF_CONSTANT(port_level),				\
		.format = __TCHAN_IF_CONSTANT(port_format),				\
	};										\
	__TCHAN_SITE(__tchan_site, &__tchan_switch, TCHAN_SITE_LOG, 0, 0, 0, NULL, "", 0, 0); \
											\
	&__tchan_site;									\
})

#define __tchan_port_prints(type, level, subject, format, ...)				\
	__tchan_port_print(__TCHAN_PORT_SITE(type, level, format), level, subject, format, \
			   ##__VA_ARGS__)

#define __tchan_port_probes(report, level, dev, err, format, ...)			\
	__tchan_port_probe(__TCHAN_PORT_SITE(__TCHAN_DEVICE, level, format), report, dev, err, \
			   format, ##__VA_ARGS__)

#ifdef DEBUG
#define __TCHAN_PORT_LOUD		true
#else
#define __TCHAN_PORT_LOUD		false
#endif

/* Dynamic debug keeps its own switch for the kernel log. */
#if defined(CONFIG_DYNAMIC_DEBUG) || \
	(defined(CONFIG_DYNAMIC_DEBUG_CORE) && defined(DYNAMIC_DEBUG_MODULE))
#define __TCHAN_PORT_DESCRIBE(format)	DEFINE_DYNAMIC_DEBUG_METADATA(__tchan_ddebug, format)
#define __TCHAN_PORT_DESCRIPTOR		(&__tchan_ddebug)
#define __TCHAN_PORT_IS_PRINTED		DYNAMIC_DEBUG_BRANCH(__tchan_ddebug)
#else
#define __TCHAN_PORT_DESCRIBE(format)	do { } while (0)
#define __TCHAN_PORT_DESCRIPTOR		NULL
#define __TCHAN_PORT_IS_PRINTED		__TCHAN_PORT_LOUD
#endif

#define __TCHAN_PORT_DEBUG_SWITCH(port_subject, port_format)				\
	static struct __tchan_port __tchan_switch = {					\
		.control = { __TCHAN_PORTED },						\
		.debug = true,								\
		.loud = __TCHAN_PORT_LOUD,						\
		.subject = port_subject,						\
		.level = KERN_DEBUG,							\
		.format = __TCHAN_IF_CONSTANT(port_format),				\
		.descriptor = __TCHAN_PORT_DESCRIPTOR,					\
	}

#define __tchan_port_is_on()		unlikely(__tchan_load(__tchan_switch.on))

/* Expands to @few, or to @many if there are more than 30 further arguments. */
#define __TCHAN_BY_COUNT(few, many, ...)						\
	__TCHAN_SECOND(__TCHAN_31ST(__VA_ARGS__, __TCHAN_TEN(__TCHAN_FEW),		\
				    __TCHAN_TEN(__TCHAN_FEW), __TCHAN_TEN(__TCHAN_FEW),	\
				    __TCHAN_FEW)(few), many)
#define __TCHAN_TEN(x)			x, x, x, x, x, x, x, x, x, x
#define __TCHAN_FEW(few)		0, few
#define __TCHAN_31ST(...)		__TCHAN_PICK_31ST(__VA_ARGS__)
#define __TCHAN_PICK_31ST(_1, _2, _3, _4, _5, _6, _7, _8, _9, _10, _11, _12, _13, _14, _15, _16, \
			  _17, _18, _19, _20, _21, _22, _23, _24, _25, _26, _27, _28, _29, _30, \
			  picked, ...)	picked
#define __TCHAN_SECOND(...)		__TCHAN_PICK_SECOND(__VA_ARGS__)
#define __TCHAN_PICK_SECOND(first, picked, ...)	picked

/* What a site's text has before the format, if the message starts with a device's name. */
#define __TCHAN_SUBJECT_TEXT		"%s: "

/* Whether a site can have @format in its text. Otherwise the message is stored as text. */
#define __TCHAN_IS_LITERAL(format)							\
	(__builtin_constant_p(format) &&						\
	 __builtin_types_compatible_p(typeof(format), char[sizeof(format)]) &&		\
	 sizeof(__TCHAN_SUBJECT_TEXT) + sizeof(format) <= TCHAN_FORMAT_MAX)

#ifdef __CHECKER__
/* sparse cannot initialize an array from a literal that was chosen in this way. */
#define __TCHAN_LITERAL(format)	""
#else
#define __TCHAN_LITERAL(format)	__builtin_choose_expr(__TCHAN_IS_LITERAL(format), format, "")
#endif

/* The further arguments are as for __tchan_store(). @args is the call's own, in parentheses. */
#define __tchan_port_debug_stored(type, subject, format, args, text, ...) ({		\
	__TCHAN_PORT_DESCRIBE(format);							\
	({										\
		enum { __tchan_is_literal = __TCHAN_IS_LITERAL(format) };		\
		__TCHAN_PORT_DEBUG_SWITCH(type, format);				\
		__TCHAN_SITE(__tchan_site, &__tchan_switch, TCHAN_SITE_LOG, 0, 0,	\
			     TCHAN_DEBUG, NULL, text, __VA_ARGS__);			\
		const bool __tchan_printed = __TCHAN_PORT_IS_PRINTED;			\
											\
		if (__tchan_printed || (!__tchan_is_literal && __tchan_port_is_on()))	\
			__tchan_port_debug(&__tchan_site, __tchan_printed, subject,	\
					   __TCHAN_UNWRAP args);			\
		else if (__tchan_is_literal && __tchan_port_is_on())			\
			__tchan_store(READ_ONCE(__tchan_switch.chan), &__tchan_site, 0,	\
				      TCHAN_DEBUG, __VA_ARGS__);			\
	});										\
})

/* A record cannot hold that many arguments, so the message is stored as text. */
#define __tchan_port_debug_as_text(type, subject, format, args, ...)			\
	__tchan_port_debug_if(type, format,						\
			      __tchan_port_debug(&__tchan_site, __tchan_printed, subject, \
						 __TCHAN_UNWRAP args))

#define __TCHAN_PORT_DEBUG(...) \
	__TCHAN_BY_COUNT(__tchan_port_debug_stored, __tchan_port_debug_as_text, __VA_ARGS__)

#define __tchan_port_debug_plain(format, ...)						\
	__TCHAN_PORT_DEBUG(0, ##__VA_ARGS__)(0, NULL, format, (format, ##__VA_ARGS__),	\
					     __TCHAN_LITERAL(format), 0, 0, ##__VA_ARGS__)

/* A struct joins the two parts of the text, since a driver may have its format in parentheses. */
#define __tchan_port_debug_about(type, subject, format, ...) ({				\
	static const struct {								\
		char start[sizeof(__TCHAN_SUBJECT_TEXT) - 1] __nonstring;		\
		char rest[sizeof(__TCHAN_LITERAL(format))];				\
	} __tchan_text __maybe_unused = { __TCHAN_SUBJECT_TEXT, __TCHAN_LITERAL(format) }; \
											\
	__TCHAN_PORT_DEBUG(0, ##__VA_ARGS__)(type, subject, format, (format, ##__VA_ARGS__), \
					     (const char *)&__tchan_text, 0, 0, subject, \
					     ##__VA_ARGS__);				\
})

/* For the rarer debug calls: runs a statement that passes __tchan_printed on to the recorder. */
#define __tchan_port_debug_if(type, format, ...) ({					\
	__TCHAN_PORT_DESCRIBE(format);							\
	({										\
		__TCHAN_PORT_DEBUG_SWITCH(type, format);				\
		__TCHAN_SITE(__tchan_site, &__tchan_switch, TCHAN_SITE_LOG, 0, 0,	\
			     TCHAN_DEBUG, NULL, "", 0, 0);				\
		const bool __tchan_printed = __TCHAN_PORT_IS_PRINTED;			\
											\
		if (__tchan_printed || __tchan_port_is_on())				\
			__VA_ARGS__;							\
	});										\
})

#define __tchan_port_debug_ratelimited(type, subject, format, ...)			\
	__tchan_port_debug_if(type, format, ({						\
		static DEFINE_RATELIMIT_STATE(__tchan_rate, DEFAULT_RATELIMIT_INTERVAL,	\
					      DEFAULT_RATELIMIT_BURST);			\
											\
		if (__ratelimit(&__tchan_rate))						\
			__tchan_port_debug(&__tchan_site, __tchan_printed, subject,	\
					   format, ##__VA_ARGS__);			\
	}))

#endif /* _LINUX_TRACECHAN_PORT_H */
