// SPDX-License-Identifier: GPL-2.0
/* tracectl freeze: stops recording, and keeps the history. */
#include "kernel/recorder.h"
#include "commands.h"
#include "options.h"

void cmd_freeze(int argc, char **argv)
{
	static const struct argp argp = {
		.doc = "Stop recording and keep the history. Records are counted as refused.",
	};

	options_parse(&argp, argc, argv, 0, NULL);
	kernel_freeze();
}
