// SPDX-License-Identifier: GPL-2.0
/* Switches a channel on, runs a command, and reads the records until it ends. */
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "input/input.h"
#include "kernel/connection.h"
#include "kernel/recorder.h"
#include "kernel/settings.h"
#include "watch.h"

/* The command competes with the reader for the CPUs, and contention comes in bursts. */
#define RING_SIZE	(1ULL << 20)

/* The signal that ends the watch, and whether the terminal gave it to the command too. */
static volatile sig_atomic_t stop_signal, from_terminal;

/* The kernel ends the claim when the process ends, however that happens. */
static void switch_on(const struct blame_watch *watch, const struct channel *channel)
{
	const struct group_choice *choice = watch->groups;
	const struct claim claim = {
		.channel = watch->channel,
		.size = RING_SIZE,
		.level = TCHAN_INFO,
		.mask = choice->text ? group_choice_mask(choice, channel_groups(channel)) : U64_MAX,
		.lock_min_wait_ns = watch->lock_min_wait_ns,
	};

	if (kernel_recorder().frozen != TCHAN_THAWED)
		fail("the recorder is frozen; 'tracectl thaw' resumes it");
	kernel_claim(&claim, "switch on the channel");
}

/* A smaller ring would lose what has not been read, so the size is given up last. */
static void switch_off(const struct blame_watch *watch, struct reader *reader)
{
	const struct claim size_only = { .channel = watch->channel, .size = RING_SIZE };

	kernel_claim(&size_only, "switch off the channel");
	feed_require(feed_catch_up(reader));
	kernel_disconnect();
}

u64 blame_watch_lock_min_wait(void)
{
	const u64 ns = kernel_recorder().unclaimed_lock_min_wait;

	if (ns)
		note("the recorder leaves out waits under %llu ns; --min-wait changes that", ns);
	return ns;
}

static void note_signal(int number, siginfo_t *info, void *context)
{
	from_terminal = info->si_code == SI_KERNEL;
	stop_signal = number;
}

static void catch_signals(void)
{
	static const int numbers[] = { SIGINT, SIGTERM, SIGHUP, SIGQUIT };
	const struct sigaction action = {
		.sa_sigaction = note_signal,
		.sa_flags = SA_SIGINFO | SA_RESTART,
	};

	for (size_t i = 0; i < ARRAY_SIZE(numbers); i++) {
		struct sigaction old;

		/* Under nohup, SIGHUP stays ignored. */
		if (!sigaction(numbers[i], &action, &old) && numbers[i] == SIGHUP &&
		    old.sa_handler == SIG_IGN)
			signal(SIGHUP, SIG_IGN);
	}
	signal(SIGCHLD, SIG_DFL);
}

static pid_t spawn(const struct blame_watch *watch)
{
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;
	sigset_t ignored_here;
	pid_t pid = 0;
	int err;

	sigemptyset(&ignored_here);
	sigaddset(&ignored_here, SIGPIPE);
	sigaddset(&ignored_here, SIGXFSZ);
	err = posix_spawnattr_init(&attributes) ?: posix_spawn_file_actions_init(&actions) ?:
	      posix_spawnattr_setsigdefault(&attributes, &ignored_here) ?:
	      posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
	if (!err && watch->keep_stdout)
		err = posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
	err = err ?: posix_spawnp(&pid, watch->command[0], &actions, &attributes, watch->command,
				  environ);
	if (err)
		fail("cannot run %s: %s", watch->command[0], strerror(err));
	posix_spawn_file_actions_destroy(&actions);
	posix_spawnattr_destroy(&attributes);
	return pid;
}

/* Returns the command's wait status, or 0 after a signal. */
static int follow(struct reader *reader, pid_t pid)
{
	int status = 0;

	while (!stop_signal && !waitpid(pid, &status, WNOHANG)) {
		feed_require(feed_read(reader, false));
		reader_drain(reader);
		feed_wait(reader);
	}
	if (stop_signal && !from_terminal && !waitpid(pid, NULL, WNOHANG))
		kill(pid, stop_signal);
	return stop_signal ? 0 : status;
}

void blame_watch_run(const struct blame_watch *watch, struct reader *reader)
{
	struct channels channels;
	int status;

	input_open_run(reader, TCHAN_SOURCE_LIVE, false);
	reader->follow = true;
	feed_prefetch(reader);
	reader_start(reader);
	reader_drain(reader);

	catch_signals();
	channels = channels_of_kernel();
	for (size_t i = 0; i < channels.count; i++)
		if (!strcmp(channels.items[i].name, watch->channel))
			switch_on(watch, &channels.items[i]);
	channels_free(&channels);

	status = follow(reader, spawn(watch));
	switch_off(watch, reader);
	/* Writing the result may block, so signals have to end the process again. */
	signal(SIGQUIT, SIG_DFL);
	signal(SIGINT, SIG_DFL);
	signal(SIGTERM, SIG_DFL);
	feed_end(reader);
	reader_finish(reader);

	if (WIFSIGNALED(status))
		fail("%s was killed: %s", watch->command[0], strsignal(WTERMSIG(status)));
	if (WEXITSTATUS(status))
		fail("%s ended with status %d", watch->command[0], WEXITSTATUS(status));
}
