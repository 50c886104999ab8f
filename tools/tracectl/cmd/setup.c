// SPDX-License-Identifier: GPL-2.0
/* tracectl setup: shows how to make the history survive a reboot. */
#include "setup/placement.h"
#include "setup/proposal.h"
#include "util/message.h"
#include "commands.h"
#include "options.h"

enum { OPTION_JSON = 0x100, OPTION_SIZE };

/* @size is 0 without --size. */
struct request {
	bool json;
	u64 size;
};

static u64 parse_size(const char *arg)
{
	const u64 size = option_size("--size", arg);

	if (size < REGION_MIN || size > REGION_MAX)
		fail_usage("--size '%s': the region must be from 1M to 4G", arg);
	return ALIGN(size, REGION_PAGE);
}

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct request *request = state->input;

	if (key == OPTION_JSON)
		request->json = true;
	else if (key == OPTION_SIZE)
		request->size = parse_size(arg);
	else
		return ARGP_ERR_UNKNOWN;
	return 0;
}

void cmd_setup(int argc, char **argv)
{
	static const struct argp_option options[] = {
		{ "size", OPTION_SIZE, "SIZE", .doc = "From 1M to 4G; the default suits the CPUs" },
		{ "json", OPTION_JSON, .doc = "Print JSON" },
		{}
	};
	static const struct argp argp = {
		.options = options,
		.parser = parse_option,
		.doc = HELP("Show how to reserve RAM, so that the history survives a reboot.",
			    "Needs root. Edits nothing, and does not load the module."),
	};
	struct request request = {};

	options_parse(&argp, argc, argv, 0, &request);
	proposal_print(request.size, request.json);
}
