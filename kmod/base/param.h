/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Module parameters. A value that is refused would keep the module from loading, and
 * with it every driver that uses it. So a bad value is reported, and is then ignored.
 */
#ifndef _TCHAN_PARAM_H
#define _TCHAN_PARAM_H

#include <linux/moduleparam.h>

#include "lib/text/text.h"

/* Parses @value into @result, or appends to @why what is wrong with it and fails. */
typedef int tchan_param_parser(const char *value, void *result, struct tchan_text *why);

/* Returns 0, whatever @parse does. @value is NULL for a parameter without '='. */
int tchan_param_set(const char *value, const struct kernel_param *param, tchan_param_parser *parse);

/* Defines @name, the operations of a parameter that is parsed by @parse. */
#define TCHAN_PARAM_OPS(name, parse, show)						\
	static int name##_set(const char *value, const struct kernel_param *param)	\
	{										\
		return tchan_param_set(value, param, parse);				\
	}										\
	static const struct kernel_param_ops name = {					\
		.flags = KERNEL_PARAM_OPS_FL_NOARG,					\
		.set = name##_set,							\
		.get = show,								\
	}

/* For a u64 of bytes, given with K, M or G. */
extern const struct kernel_param_ops tchan_param_size_ops;

#endif /* _TCHAN_PARAM_H */
