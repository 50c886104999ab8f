// SPDX-License-Identifier: GPL-2.0
/* Finds settings files, and the names under which the module keeps their settings. */
#include <glob.h>
#include <libgen.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/file.h"
#include "util/message.h"
#include "files.h"
#include "profiles.h"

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
	profile = profile_find(word);
	if (profile || !access(word, F_OK))
		return profile ?: word;
	profile_refuse(word);
}

static bool is_in_settings_directory(const char *path)
{
	char *copy = need(strdup(path));
	const bool is_in = file_is_same(SETTINGS_DIRECTORY, dirname(copy));

	free(copy);
	return is_in;
}

/* A file that is gone can still be taken back. */
static char *former_path(const char *path)
{
	char *copy = need(strdup(path)), *directory = realpath(dirname(copy), NULL), *former;
	const char *slash = strrchr(path, '/');

	if (!directory)
		former = need(strdup(path));
	else if (asprintf(&former, "%s/%s", directory[1] ? directory : "",
			  slash ? slash + 1 : path) < 0)
		fail("out of memory");
	free(directory);
	free(copy);
	return former;
}

/* A link in the directory keeps its own name, since a plain "apply" takes back all such names. */
char *files_identity(const char *path)
{
	const char *slash = strrchr(path, '/');
	char *identity;

	if (!is_in_settings_directory(path))
		return realpath(path, NULL) ?: former_path(path);
	if (asprintf(&identity, SETTINGS_DIRECTORY "%s", slash ? slash + 1 : path) < 0)
		fail("out of memory");
	return identity;
}
