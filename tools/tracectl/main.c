// SPDX-License-Identifier: GPL-2.0
/* tracectl: controls the tracechan recorder and reads what it recorded. */
#include <fcntl.h>
#include <linux/tracechan_version.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "cmd/commands.h"
#include "util/message.h"
#include "util/suggest.h"

static const struct command {
	const char *name;
	void (*run)(int argc, char **argv);
	const char *summary;
} commands[] = {
	{ "list", cmd_list, "Show channels with their settings and counters" },
	{ "status", cmd_status, "Say why records are not written, or would not survive" },
	{ "set", cmd_set, "Change the mask, level and other settings of channels" },
	{ "events", cmd_events, "List the kernel's tracepoints, or record them" },
	{ "sites", cmd_sites, "List call sites and debug messages, or switch them" },
	{ "trigger", cmd_trigger, "Keep or freeze the history when a record matches" },
	{ "apply", cmd_apply, "Make the settings that files describe" },
	{ "stream", cmd_stream, "Show new records as they are written" },
	{ "dump", cmd_dump, "Show or save the records that the recorder holds" },
	{ "report", cmd_report, "Show the records in a saved file or a vmcore" },
	{ "explain", cmd_explain, "Say what went wrong, and which code to suspect" },
	{ "export", cmd_export, "Write the records for Perfetto or another timeline viewer" },
	{ "stats", cmd_stats, "Sum up scopes, timers and the noisiest call sites" },
	{ "threads", cmd_threads, "Show what each task waits for, and name deadlocks" },
	{ "locks", cmd_locks, "Show who waited for which lock, and who was to blame" },
	{ "sleeps", cmd_sleeps, "Show where tasks slept, and who woke them" },
	{ "mark", cmd_mark, "Write a note into the channel \"messages\"" },
	{ "freeze", cmd_freeze, "Stop recording and keep the history" },
	{ "thaw", cmd_thaw, "Resume recording" },
	{ "clear", cmd_clear, "Discard the history of channels" },
	{ "setup", cmd_setup, "Make the history survive a reboot, or show how to" },
	{ "save", cmd_save, "Move the crashes in reserved RAM to disk" },
};

static void print_usage(FILE *file)
{
	fputs("Usage: tracectl COMMAND [ARGUMENT...]\n"
	      "Control the tracechan flight recorder and read its records.\n\n", file);
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		fprintf(file, "  %-8s %s\n", commands[i].name, commands[i].summary);
	fputs("\n'tracectl COMMAND --help' describes a command; --version prints the version.\n"
	      "Exit status: 0 on success, 1 on failure, 2 on bad usage,\n"
	      "and 3 if a vmcore lacks the reserved RAM that held the history.\n", file);
}

static void run(const char *name, int argc, char **argv)
{
	struct suggestion suggestion = { .typed = name };
	static char title[32];

	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		if (!strcmp(name, commands[i].name)) {
			snprintf(title, sizeof(title), "tracectl %s", name);
			argv[0] = title;
			commands[i].run(argc, argv);
			return;
		}
		suggestion_offer(&suggestion, commands[i].name);
	}
	if (suggestion.best)
		fail_usage("no command '%s'; did you mean '%s'?", name, suggestion.best);
	fail_usage("no %s '%s'; see 'tracectl --help'", *name == '-' ? "option" : "command", name);
}

int main(int argc, char **argv)
{
	/* A socket must not take the number of a closed stdout, and be sent its text. */
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_RDONLY) < 0)
			return EXIT_FAILURE;
	/* Failed writes are handled where they happen. */
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);

	if (argc < 2) {
		print_usage(stderr);
		return EXIT_USAGE;
	}
	if (!strcmp(argv[1], "help") && argc > 2)
		run(argv[2], 2, (char *[]){ NULL, "--help", NULL });
	else if (!strcmp(argv[1], "help") || !strcmp(argv[1], "--help") || !strcmp(argv[1], "-h"))
		print_usage(stdout);
	else if (!strcmp(argv[1], "--version") || !strcmp(argv[1], "-V"))
		printf("tracectl %s (image format %d)\n", TCHAN_VERSION, TCHAN_FORMAT_VERSION);
	else
		run(argv[1], argc - 1, argv + 1);
	return EXIT_SUCCESS;
}
