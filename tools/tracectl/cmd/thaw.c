// SPDX-License-Identifier: GPL-2.0
/* tracectl thaw */
#include "kernel/kernel.h"

void cmd_thaw(int argc, char **argv)
{
	static const struct argp argp = {
		.doc = "Resume recording after a freeze.",
	};

	command_parse(&argp, argc, argv, 0, NULL);
	kernel_call(kernel_request(TCHAN_CMD_THAW, false), NULL, NULL, "thaw the recorder");
}
