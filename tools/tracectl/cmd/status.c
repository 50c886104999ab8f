// SPDX-License-Identifier: GPL-2.0
/* tracectl status: says why records are not written, or would not survive a reboot. */
#include "print/status.h"
#include "commands.h"
#include "options.h"

enum { OPTION_JSON = 0x100 };

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	if (key != OPTION_JSON)
		return ARGP_ERR_UNKNOWN;
	*(bool *)state->input = true;
	return 0;
}

void cmd_status(int argc, char **argv)
{
	static const struct argp_option options[] = {
		{ "json", OPTION_JSON, .doc = "Print JSON" },
		{}
	};
	static const struct argp argp = {
		.options = options,
		.parser = parse_option,
		.doc = "Say what keeps records from being written, or from surviving a reboot.",
	};
	bool json = false;

	options_parse(&argp, argc, argv, 0, &json);
	status_print(json);
}
