// SPDX-License-Identifier: GPL-2.0
#include "lib/text/setting.h"
#include "param.h"
#include "trouble.h"

int tchan_param_set(const char *value, const struct kernel_param *param, tchan_param_parser *parse)
{
	char cause[256];
	struct tchan_text why = TCHAN_TEXT(cause);

	if (!value)
		tchan_trouble("ignoring %s: it needs a value", param->name);
	else if (parse(value, param->arg, &why))
		tchan_trouble("ignoring %s: %.*s", param->name, (int)why.length, why.data);
	return 0;
}

static int parse_size(const char *value, void *result, struct tchan_text *why)
{
	u64 bytes;
	const int err = tchan_parse_size(value, &bytes, why);

	if (!err)
		*(u64 *)result = bytes;
	return err;
}

static int set_size(const char *value, const struct kernel_param *param)
{
	return tchan_param_set(value, param, parse_size);
}

const struct kernel_param_ops tchan_param_size_ops = {
	.flags = KERNEL_PARAM_OPS_FL_NOARG,
	.set = set_size,
	.get = param_get_ullong,
};
