// SPDX-License-Identifier: GPL-2.0
/* tracectl mark: writes a note into the channel "messages". */
#include "kernel/recorder.h"
#include "util/message.h"
#include "commands.h"
#include "options.h"

void cmd_mark(int argc, char **argv)
{
	static const struct argp argp = {
		.parser = options_parse_words,
		.args_doc = "TEXT...",
		.doc = HELP("Write a note into the channel \"messages\".",
			    "Words are joined by spaces. Put -- before a leading dash."),
	};
	struct words words = {};
	char *text;

	/* The words are parsed in order, so that everything after the first word is text. */
	options_parse(&argp, argc, argv, ARGP_IN_ORDER, &words);
	text = words_join(&words);
	if (!*text)
		fail_usage("mark needs a TEXT");
	if (strlen(text) > TCHAN_MARK_MAX)
		fail_usage("the text is too long: %zu bytes, and a mark holds %d", strlen(text),
			   TCHAN_MARK_MAX);
	kernel_mark(text);
	free(text);
}
