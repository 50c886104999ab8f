// SPDX-License-Identifier: GPL-2.0
/* tracectl mark */
#include "kernel/kernel.h"

void cmd_mark(int argc, char **argv)
{
	static const struct argp argp = {
		.parser = command_parse_words,
		.args_doc = "TEXT...",
		.doc = HELP("Write a note into the channel \"messages\".",
			    "Words are joined by spaces. Put -- before a leading dash."),
	};
	struct words words = {};
	struct nl_msg *request;
	char *text;

	/* In order, so that everything after the first word is text. */
	command_parse(&argp, argc, argv, ARGP_IN_ORDER, &words);
	text = words_join(&words);
	if (!*text)
		fail_usage("mark needs a TEXT");
	if (strlen(text) > TCHAN_MARK_MAX)
		fail_usage("the text is too long: %zu bytes, and a mark holds %d", strlen(text),
			   TCHAN_MARK_MAX);

	request = kernel_request(TCHAN_CMD_MARK, false);
	kernel_put_string(request, TCHAN_A_TEXT, text);
	free(text);
	kernel_call(request, NULL, NULL, "write the mark");
}
