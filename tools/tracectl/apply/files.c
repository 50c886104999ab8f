// SPDX-License-Identifier: GPL-2.0
/* Finds the machine's settings files, and the profiles that come with tracectl. */
#include <glob.h>
#include <libgen.h>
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

static bool is_in_settings_directory(const char *path)
{
	char *copy = need(strdup(path));
	struct stat ours, its;
	const bool is_in = !stat(SETTINGS_DIRECTORY, &ours) && !stat(dirname(copy), &its) &&
			   ours.st_dev == its.st_dev && ours.st_ino == its.st_ino;

	free(copy);
	return is_in;
}

/* A link in the directory keeps its own name, since a plain "apply" takes back all such names. */
char *files_identity(const char *path)
{
	const char *slash = strrchr(path, '/');
	char *identity;

	if (!is_in_settings_directory(path))
		return realpath(path, NULL) ?: need(strdup(path));
	if (asprintf(&identity, SETTINGS_DIRECTORY "%s", slash ? slash + 1 : path) < 0)
		fail("out of memory");
	return identity;
}
