// SPDX-License-Identifier: GPL-2.0
/* Finds the machine's settings files, and the profiles that come with tracectl. */
#include <glob.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/message.h"
#include "files.h"

#ifndef PREFIX
#define PREFIX	"/usr/local"
#endif

#define PROFILE_DIRECTORY	PREFIX "/share/tracechan/profiles/"

static int check_directory(const char *path, int err)
{
	if (err != ENOENT)
		fail("cannot read %s: %s", path, strerror(err));
	return 0;
}

/* tracectl sets no locale, so glob() sorts by bytes. */
struct words files_of_machine(void)
{
	static glob_t found;
	const int err = glob(SETTINGS_DIRECTORY "*.conf", 0, check_directory, &found);

	if (err && err != GLOB_NOMATCH)
		fail("cannot list " SETTINGS_DIRECTORY);
	return (struct words){ found.gl_pathv, err ? 0 : found.gl_pathc };
}

char *files_find(char *word)
{
	struct stat status;
	char *profile;

	if (strchr(word, '/') || (!stat(word, &status) && !S_ISDIR(status.st_mode)))
		return word;
	if (asprintf(&profile, "%s%s.conf", PROFILE_DIRECTORY, word) < 0)
		fail("out of memory");
	if (!access(profile, F_OK))
		return profile;
	if (!access(word, F_OK))
		return word;
	fail("no file '%s', and no profile of that name in %s", word, PROFILE_DIRECTORY);
}
