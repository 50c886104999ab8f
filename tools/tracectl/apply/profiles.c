// SPDX-License-Identifier: GPL-2.0
/* Finds and lists the profiles. */
#include <dirent.h>
#include <stdio.h>
#include <unistd.h>

#include "kernel/choices.h"
#include "kernel/module.h"
#include "lib/text/text.h"
#include "util/file.h"
#include "util/output.h"
#include "util/suggest.h"
#include "util/table.h"
#include "profiles.h"

#ifndef PREFIX
#define PREFIX	"/usr/local"
#endif

#define SUFFIX	".conf"

struct profile {
	char *name;
	char *path;
};

static struct {
	const char *directory;
	struct profile *items;
	size_t count;
} profiles;

/* A tracectl that is run where it was built takes the profiles of its own source. */
static const char *find_directory(void)
{
	char *program = realpath("/proc/self/exe", NULL), *beside = NULL;

	if (program && asprintf(&beside, "%.*sprofiles/", (int)(basename(program) - program),
				program) < 0)
		fail("out of memory");
	free(program);
	if (beside && !access(beside, F_OK))
		return beside;
	free(beside);
	return PREFIX "/share/tracechan/profiles/";
}

static int is_profile(const struct dirent *entry)
{
	return !fnmatch("?*" SUFFIX, entry->d_name, FNM_PERIOD);
}

static void find_profiles(void)
{
	struct dirent **entries;
	int count;

	if (profiles.directory)
		return;
	profiles.directory = find_directory();
	count = scandir(profiles.directory, &entries, is_profile, alphasort);
	if (count < 0)
		return;
	profiles.items = need(calloc(count + 1, sizeof(*profiles.items)));
	for (; profiles.count < (size_t)count; free(entries[profiles.count++])) {
		struct profile *profile = &profiles.items[profiles.count];
		const char *file = entries[profiles.count]->d_name;

		profile->name = need(strndup(file, strlen(file) - strlen(SUFFIX)));
		if (asprintf(&profile->path, "%s%s", profiles.directory, file) < 0)
			fail("out of memory");
	}
	free(entries);
}

char *profile_find(const char *name)
{
	find_profiles();
	for (size_t i = 0; i < profiles.count; i++)
		if (!strcasecmp(name, profiles.items[i].name))
			return profiles.items[i].path;
	return NULL;
}

void profile_refuse(const char *word)
{
	struct suggestion suggestion = { .typed = word };
	char room[256];
	struct tchan_text names = TCHAN_TEXT(room);

	find_profiles();
	for (size_t i = 0; i < profiles.count; i++) {
		suggestion_offer(&suggestion, profiles.items[i].name);
		tchan_text_string(&names, i ? ", " : "; there are: ");
		tchan_text_string(&names, profiles.items[i].name);
	}
	if (suggestion.best)
		fail("no file '%s', and no profile of that name; did you mean '%s'?", word,
		     suggestion.best);
	fail("no file '%s', and no profile of that name in %s%.*s", word, profiles.directory,
	     (int)names.length, room);
}

enum { NAME, APPLIED, AT_BOOT, SUMMARY, PATH, NR_COLUMNS };

/* The summary is the first line of comment after the licence's. */
static void set_summary(struct table *table, const char *path)
{
	FILE *file = fopen(path, "re");
	const char *summary = "";
	char line[256];

	while (file && !*summary && fgets(line, sizeof(line), file) && *line == '#') {
		line[strcspn(line, "\r\n")] = '\0';
		if (!strstr(line, "SPDX-"))
			summary = line + strspn(line, "# ");
	}
	table_set_string(table, SUMMARY, summary);
	if (file)
		fclose(file);
}

static void set_state(struct table *table, const char *path, const struct choices *in_force,
		      const struct words *at_boot)
{
	bool applied = false, linked = false;

	for (size_t i = 0; in_force && i < in_force->count; i++)
		applied |= in_force->items[i].path && file_is_same(in_force->items[i].path, path);
	for (size_t i = 0; i < at_boot->count; i++)
		linked |= file_is_same(at_boot->items[i], path);
	table_set_json(table, APPLIED, NULL);
	if (in_force)
		table_set_bool(table, APPLIED, applied);
	table_set_text(table, APPLIED, "%s", !in_force ? "unknown" : applied ? "yes" : "no");
	table_set_bool(table, AT_BOOT, linked);
	table_set_text(table, AT_BOOT, "%s", linked ? "yes" : "no");
}

void profiles_print(bool json, struct words at_boot)
{
	static const struct column columns[] = {
		[NAME] = { .title = "PROFILE", .key = "name" },
		[APPLIED] = { .title = "APPLIED", .key = "applied" },
		[AT_BOOT] = { .title = "AT BOOT", .key = "at_boot" },
		[SUMMARY] = { .title = "RECORDS", .key = "summary" },
		[PATH] = { .key = "file" },
	};
	static const struct listing listing = { .columns = columns, .nr_columns = NR_COLUMNS };
	struct choices in_force = {};
	const bool known = !module_is_loaded() || !choices_try_kernel(&in_force);
	struct table *table;

	find_profiles();
	if (!profiles.count)
		fail("there is no profile in %s", profiles.directory);
	table = table_new(&listing, json);
	for (size_t i = 0; i < profiles.count; i++) {
		table_set_string(table, NAME, profiles.items[i].name);
		table_set_string(table, PATH, profiles.items[i].path);
		set_state(table, profiles.items[i].path, known ? &in_force : NULL, &at_boot);
		set_summary(table, profiles.items[i].path);
		table_end_row(table, "profile");
	}
	table_finish(table);
	choices_free(&in_force);
	output_close();
}
