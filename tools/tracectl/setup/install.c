// SPDX-License-Identifier: GPL-2.0
/* "setup --apply" and "--undo". Each says what it will do, and then does all of that or nothing. */
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "kernel/module.h"
#include "util/container.h"
#include "util/file.h"
#include "util/output.h"
#include "advice.h"
#include "boot_chain.h"
#include "install.h"
#include "machine.h"

#define GRUB_DEFAULTS	"/etc/default/grub"

static bool changes(const struct drop_in *file)
{
	return file->body || file->before;
}

static bool must_run(const struct link *link)
{
	return link->present && changes(&link->files[0]);
}

/* Reads the present files. The file of a link that is absent, or with @undo, is to go. */
static void plan(struct boot_chain *chain, bool undo)
{
	for (struct link *link = chain->links; link < chain->links + NR_LINKS; link++) {
		for (struct drop_in *file = link->files; file->path; file++) {
			if (undo || !link->present)
				file->body = NULL;
			if (drop_in_read(file))
				continue;
			if (file->body)
				fail("%s exists, and was not written by this command; move it away",
				     file->path);
			free(file->before);
			file->before = NULL;
		}
	}
}

/* Returns whether there is anything to do. */
static bool print_plan(const struct boot_chain *chain)
{
	bool any = false;

	for (const struct link *link = chain->links; link < chain->links + NR_LINKS; link++) {
		for (const struct drop_in *file = link->files; file->path; file++) {
			if (changes(file))
				output_printf("  %s %s\n", file->body ? "write " : "remove",
					      file->path);
			any |= changes(file);
		}
		if (!must_run(link))
			continue;
		output_printf("  run   ");
		for (const char *const *word = link->command; *word; word++)
			output_printf(" %s", *word);
		output_printf("\n");
	}
	return any;
}

static bool run_command(const struct link *link)
{
	int status, err;
	pid_t pid;

	if (!must_run(link))
		return true;
	err = posix_spawn(&pid, link->command[0], NULL, NULL, (char *const *)link->command,
			  environ);
	if (err)
		note("cannot run %s: %s", link->command[0], strerror(err));
	else if (waitpid(pid, &status, 0) != pid || status)
		note("%s failed", link->command[0]);
	else
		return true;
	return false;
}

/* Takes @step with each of the link's files, and then runs its command. */
static bool update(const struct link *link, bool (*step)(const struct drop_in *file))
{
	bool written = true;

	for (const struct drop_in *file = link->files; file->path; file++)
		written &= !changes(file) || step(file);
	return written && run_command(link);
}

/* Puts back each link up to @last, since that one may have been changed in part. */
static _Noreturn void roll_back(const struct boot_chain *chain, size_t last)
{
	bool restored = true;

	note("putting everything back");
	for (size_t i = 0; i <= last; i++)
		restored &= update(&chain->links[i], drop_in_restore);
	if (!restored)
		fail("putting back failed as shown above; mend the cause, and try again");
	fail("nothing has been changed");
}

static bool file_has(const char *path, const char *text)
{
	char *content = file_text(path);
	const bool has = content && strstr(content, text);

	free(content);
	return has;
}

static void ignore_signal(int number)
{
}

/* With @expected, the boot menu has to have that text afterwards. */
static void carry_out(struct boot_chain *chain, const char *expected)
{
	static const int signals[] = { SIGHUP, SIGINT, SIGPIPE, SIGTERM };

	output_printf("\n");
	output_flush();
	/* Ctrl-C makes the tool that is running fail, and all is then put back. */
	for (size_t i = 0; i < ARRAY_SIZE(signals); i++)
		signal(signals[i], ignore_signal);
	signal(SIGCHLD, SIG_DFL);
	umask(022);
	setenv("PATH", "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin", true);

	for (size_t i = 0; i < NR_LINKS; i++)
		if (!update(&chain->links[i], drop_in_change))
			roll_back(chain, i);
	if (expected && !file_has(GRUB_MENU, expected)) {
		note("no entry in " GRUB_MENU " has taken up the parameters");
		roll_back(chain, LINK_GRUB);
	}
	for (size_t i = 0; i < NR_LINKS; i++)
		for (struct drop_in *file = chain->links[i].files; file->path; file++)
			free(file->before);
	sync();
}

/* Such a line would stay beside ours, keep its RAM, and go on breaking kdump. */
static void refuse_reservation_by_hand(struct span present)
{
	char *defaults = file_text(GRUB_DEFAULTS), *rest = defaults, *line, address[24];

	snprintf(address, sizeof(address), "%#llx", present.start);
	for (unsigned int number = 1; present.size && (line = strsep(&rest, "\n")); number++)
		if (line[strspn(line, " \t")] != '#' && strstr(line, "memmap=") &&
		    strcasestr(line, address))
			fail(GRUB_DEFAULTS ":%u: first remove tracechan's memmap= from this line",
			     number);
	free(defaults);
}

static void refuse_conflicts(const struct proposal *proposal)
{
	const struct recorder *recorder = &proposal->recorder;
	const bool moves = recorder->region_size != proposal->region.size ||
			   (proposal->has_memmap &&
			    recorder->region_address != proposal->region.start);

	if (proposal->has_memmap && proposal->named)
		fail("first remove the module's mem_name=, from /etc/modprobe.d or the boot entry");
	if (moves && recorder->region_size && recorder->unsaved)
		fail("the present reserved RAM holds an incident; first run 'tracectl save'");
	refuse_reservation_by_hand(proposal->present);
}

static void require_root(void)
{
	container_require_host_user();
	if (geteuid())
		fail("only root can change how the machine boots; use sudo");
}

void install_apply(const struct proposal *proposal)
{
	struct boot_chain chain;

	require_root();
	boot_chain_find(&chain, proposal->parameters);
	if (!chain.links[LINK_GRUB].present ||
	    !(proposal->has_memmap || machine_has_reserve_mem())) {
		advice_print_steps(proposal);
		advice_print_risks(proposal);
		output_close();
		fail("nothing has been changed, since %s; take the steps above",
		     chain.links[LINK_GRUB].present ? "this kernel has no reserve_mem=" :
		     "the boot loader is not GRUB with update-grub");
	}
	refuse_conflicts(proposal);
	plan(&chain, false);
	/* This shows now, and not after the reboot, that it is missing or badly signed. */
	module_load();

	output_printf("To boot with these parameters:\n\n  %s\n\nthis command will:\n\n",
		      proposal->parameters);
	print_plan(&chain);
	carry_out(&chain, proposal->parameters);

	output_printf("\nDone. The history is kept from the next boot on. After one more reboot,\n"
		      "'tracectl status' tells whether this machine's RAM survives.\n");
	if (!chain.links[LINK_SYSTEMD].present)
		output_printf("Have each boot run 'tracectl apply' and 'tracectl save --watch'.\n");
	if (!chain.links[LINK_INITRAMFS].present)
		advice_print_initramfs_step();
	advice_print_risks(proposal);
}

void install_undo(void)
{
	struct boot_chain chain;

	require_root();
	boot_chain_find(&chain, "");
	plan(&chain, true);
	output_printf("This command will:\n\n");
	if (!print_plan(&chain)) {
		output_printf("  do nothing, since 'tracectl setup --apply' has left no files\n");
		return;
	}
	carry_out(&chain, NULL);
	output_printf("\nDone. The reserved RAM is free again from the next boot on.\n");
}
