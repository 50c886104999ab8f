// SPDX-License-Identifier: GPL-2.0
/* tracectl thaw: resumes recording after a freeze. */
#include "kernel/recorder.h"
#include "commands.h"
#include "options.h"

void cmd_thaw(int argc, char **argv)
{
	static const struct argp argp = {
		.doc = "Resume recording after a freeze.",
	};

	options_parse(&argp, argc, argv, 0, NULL);
	kernel_thaw();
}
