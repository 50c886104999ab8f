// SPDX-License-Identifier: GPL-2.0
/* tracectl setup: makes the history survive a reboot, or shows how to. */
#include "setup/advice.h"
#include "setup/install.h"
#include "util/message.h"
#include "util/output.h"
#include "commands.h"
#include "options.h"

enum { OPTION_JSON = 0x100, OPTION_SIZE, OPTION_ADDRESS, OPTION_APPLY, OPTION_UNDO };

/* The members of @wanted are 0 without --address and --size. */
struct request {
	bool json;
	bool apply;
	bool undo;
	struct span wanted;
};

static u64 parse_size(const char *arg)
{
	const u64 size = option_size("--size", arg);

	if (size < REGION_MIN || size > REGION_MAX)
		fail_usage("--size '%s': the region must be from 1M to 4G", arg);
	return ALIGN(size, REGION_PAGE);
}

static u64 parse_address(const char *arg)
{
	const u64 address = option_size("--address", arg);

	if (!address)
		fail_usage("--address '%s': the region cannot start at 0", arg);
	return address;
}

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct request *request = state->input;

	if (key == OPTION_JSON)
		request->json = true;
	else if (key == OPTION_APPLY)
		request->apply = true;
	else if (key == OPTION_UNDO)
		request->undo = true;
	else if (key == OPTION_SIZE)
		request->wanted.size = parse_size(arg);
	else if (key == OPTION_ADDRESS)
		request->wanted.start = parse_address(arg);
	else
		return ARGP_ERR_UNKNOWN;
	return 0;
}

static void propose(const struct request *request)
{
	const struct proposal proposal = proposal_make(request->wanted);

	if (request->apply)
		install_apply(&proposal);
	else if (request->json)
		advice_print_json(&proposal);
	else
		advice_print(&proposal);
}

void cmd_setup(int argc, char **argv)
{
	static const struct argp_option options[] = {
		{ "apply", OPTION_APPLY, .doc = "Change how the machine boots" },
		{ "undo", OPTION_UNDO, .doc = "Remove what --apply added" },
		{ "size", OPTION_SIZE, "SIZE", .doc = "From 1M to 4G; the default suits the CPUs" },
		{ "address", OPTION_ADDRESS, "ADDRESS", .doc = "Reserve the RAM that starts here" },
		{ "json", OPTION_JSON, .doc = "Print JSON" },
		{}
	};
	static const struct argp argp = {
		.options = options,
		.parser = parse_option,
		.doc = HELP("Reserve RAM, so that the history survives a reboot.",
			    "Needs root. Without --apply or --undo, it only prints the steps,\n"
			    "and does not load the module."),
	};
	struct request request = {};

	options_parse(&argp, argc, argv, 0, &request);
	if (request.apply + request.undo + request.json > 1)
		fail_usage("give only one of --apply, --undo and --json");
	if (request.undo && (request.wanted.start || request.wanted.size))
		fail_usage("--undo takes neither --size nor --address");
	if (request.undo)
		install_undo();
	else
		propose(&request);
	output_close();
}
