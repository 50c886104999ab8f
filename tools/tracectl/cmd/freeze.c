// SPDX-License-Identifier: GPL-2.0
/* tracectl freeze */
#include "kernel/kernel.h"

void cmd_freeze(int argc, char **argv)
{
	static const struct argp argp = {
		.doc = "Stop recording and keep the history. Records are counted as refused.",
	};

	command_parse(&argp, argc, argv, 0, NULL);
	kernel_call(kernel_request(TCHAN_CMD_FREEZE, false), NULL, NULL, "freeze the recorder");
}
