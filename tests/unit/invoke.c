// SPDX-License-Identifier: GPL-2.0
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "invoke.h"

#define MAX_ARGS	16
#define OUTPUT_SIZE	(64 * 1024)

/* A command that fails frees nothing, so the child must leave before the check for leaks. */
static void leave(int status, void *unused)
{
	_exit(status);
}

static _Noreturn void become(void (*command)(int, char **), const int *files,
			     const char *const *args)
{
	char *argv[MAX_ARGS + 1] = {};
	int argc = 0;

	for (; argc < MAX_ARGS && args[argc]; argc++)
		argv[argc] = strdup(args[argc]);
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		dup2(files[fd], fd);
	/* cmocka's handler would go on with the next test in the child. */
	signal(SIGSEGV, SIG_DFL);
	setenv("TZ", "UTC0", 1);
	tzset();
	on_exit(leave, NULL);
	command(argc, argv);
	exit(EXIT_SUCCESS);
}

static const char *collect(int fd, char *text)
{
	const ssize_t size = pread(fd, text, OUTPUT_SIZE, 0);

	assert_in_range(size, 0, OUTPUT_SIZE - 1);
	text[size] = '\0';
	close(fd);
	return text;
}

struct outcome invoke_command(void (*command)(int, char **), const struct image *input,
			      const char *const *args)
{
	static char out[OUTPUT_SIZE], err[OUTPUT_SIZE];
	const int files[] = { memfd_create("in", 0), memfd_create("out", 0),
			      memfd_create("err", 0) };
	int status;
	pid_t child;

	assert_int_equal(pwrite(files[STDIN_FILENO], input->data, input->size, 0), input->size);
	child = fork();
	if (!child)
		become(command, files, args);
	assert_int_equal(waitpid(child, &status, 0), child);
	assert_true(WIFEXITED(status));
	close(files[STDIN_FILENO]);
	return (struct outcome){ WEXITSTATUS(status), collect(files[STDOUT_FILENO], out),
				 collect(files[STDERR_FILENO], err) };
}

void assert_presence(const char *text, const char *part, bool wanted, const char *file, int line)
{
	if (!!strstr(text, part) == wanted)
		return;
	print_error("'%s' is %s '%s'\n", part, wanted ? "not in" : "in", text);
	_fail(file, line);
}
