// SPDX-License-Identifier: GPL-2.0
/*
 * Searches directories for the debug file of the kernel or of a module. A file's name only
 * says that it is worth opening. The build id alone decides whether it is used.
 */
#include <fcntl.h>
#include <fts.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/buffer.h"
#include "debugfile.h"

#define INSTALLED	"/usr/lib/debug"
#define BY_BUILD_ID	".build-id"

/*
 * A place to search. @files holds the paths below it that may be a kernel or a module, each
 * ended by a NUL.
 */
struct root {
	struct root *next;
	const char *path;
	bool listed;
	struct buffer files;
};

static struct root installed = { .path = INSTALLED };
static struct root *roots = &installed;

void debugfile_add_path(const char *path)
{
	struct root *root;

	if (access(path, R_OK))
		fail("--debug-dir: cannot read %s: %m", path);
	root = need(calloc(1, sizeof(*root)));
	root->path = path;
	root->next = roots;
	roots = root;
}

static bool is_kernel(const char *name)
{
	return !strncmp(name, "vmlinux", strlen("vmlinux"));
}

static void list_files(struct root *root)
{
	char *const paths[] = { (char *)root->path, NULL };
	FTS *walk = need(fts_open(paths, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR | FTS_NOSTAT,
				  NULL));
	FTSENT *entry;

	while ((entry = fts_read(walk))) {
		const char *name = entry->fts_name;

		if (!strcmp(name, BY_BUILD_ID) || !strcmp(name, ".git"))
			fts_set(walk, entry, FTS_SKIP);
		else if (is_kernel(name) || strstr(name, ".ko"))
			buffer_append(&root->files, entry->fts_path, entry->fts_pathlen + 1);
	}
	fts_close(walk);
	root->listed = true;
}

/*
 * A module's file is NAME.ko, perhaps with .debug or .xz after it. The module's name has '_'
 * where the file's name may have '-'.
 */
static bool is_named_for(const char *file, const char *object)
{
	if (is_kernel(object))
		return is_kernel(file);
	for (; *object; object++, file++)
		if (*file != *object && !(*file == '-' && *object == '_'))
			return false;
	return !strcmp(file, ".ko") || (!strncmp(file, ".ko.", 4) && strcmp(file, ".ko.cmd"));
}

/* libdw's own search would ask the servers in $DEBUGINFOD_URLS. */
static int find_nothing(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
			const char *file, const char *link, GElf_Word crc, char **found)
{
	return -1;
}

/* Returns NULL if @path will not do, and sets @other_build if its build id is the reason. */
static Dwfl_Module *try_file(const char *path, const u8 *build_id, bool *other_build)
{
	static const Dwfl_Callbacks callbacks = {
		.find_debuginfo = find_nothing,
		.section_address = dwfl_offline_section_address,
	};
	const unsigned char *bits;
	Dwfl_Module *module;
	struct stat status;
	Dwarf_Addr ignored;
	Dwfl *session;

	if (stat(path, &status) || !S_ISREG(status.st_mode))
		return NULL;
	session = need(dwfl_begin(&callbacks));
	module = dwfl_report_offline(session, "", path, -1);
	dwfl_report_end(session, NULL, NULL);
	if (module && dwfl_module_getelf(module, &ignored)) {
		if (dwfl_module_build_id(module, &bits, &ignored) != TCHAN_BUILD_ID_SIZE ||
		    memcmp(bits, build_id, TCHAN_BUILD_ID_SIZE))
			*other_build = true;
		else if (dwfl_module_getdwarf(module, &ignored))
			return module;
	}
	dwfl_end(session);
	return NULL;
}

static Dwfl_Module *try_build_id(const struct root *root, const u8 *build_id)
{
	char hex[2 * TCHAN_BUILD_ID_SIZE + 1], path[PATH_MAX];
	bool ignored;

	for (size_t i = 0; i < TCHAN_BUILD_ID_SIZE; i++)
		snprintf(hex + 2 * i, 3, "%02x", build_id[i]);
	snprintf(path, sizeof(path), "%s/" BY_BUILD_ID "/%.2s/%s.debug", root->path, hex, hex + 2);
	return try_file(path, build_id, &ignored);
}

/* If the user named @root, this sets @wrong to a file with the right name but another build id. */
static Dwfl_Module *search(struct root *root, const struct tchan_object_info *object,
			   const char **wrong)
{
	bool other_build = false;
	Dwfl_Module *module = try_file(root->path, object->build_id, &other_build) ?:
			      try_build_id(root, object->build_id);

	if (!module && !root->listed)
		list_files(root);
	for (size_t at = 0; !module && at < root->files.length;) {
		const char *path = (const char *)root->files.data + at;

		other_build = false;
		if (is_named_for(basename(path), object->name))
			module = try_file(path, object->build_id, &other_build);
		if (other_build && root != &installed)
			*wrong = path;
		at += strlen(path) + 1;
	}
	return module;
}

Dwfl_Module *debugfile_open(const struct tchan_object_info *object)
{
	static const u8 no_build_id[TCHAN_BUILD_ID_SIZE];
	const char *wrong = NULL;

	if (!memcmp(object->build_id, no_build_id, sizeof(no_build_id)))
		return NULL;
	for (struct root *root = roots; root; root = root->next) {
		Dwfl_Module *module = search(root, object, &wrong);

		if (module)
			return module;
	}
	if (wrong)
		note("warning: %s is another build of %s, and is not used", wrong, object->name);
	return NULL;
}
