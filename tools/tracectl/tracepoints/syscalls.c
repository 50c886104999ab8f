// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>

#include "syscalls.h"

#define ENTER		"sys_enter_"
#define EXIT		"sys_exit_"

/* These are the same on x86-64 and arm64, unlike O_DIRECTORY. */
#define CREATE		0100
#define TEMPORARY	020000000

#define WORD(word)	(int)tchan_word_length(word), (word).start

static bool take_prefix(struct tchan_word *name, const char *prefix)
{
	if (strncmp(name->start, prefix, strlen(prefix)))
		return false;
	name->start += strlen(prefix);
	return true;
}

/* The others are the call's number, and what ftrace copies from user space. */
static bool is_argument(const struct tchan_member *member)
{
	return member->size == sizeof(u64) && !member->is_located;
}

static void write_enter(FILE *out, struct tchan_word call, const struct definitions *definitions,
			bool is_prefixed)
{
	const struct tchan_member *end = definitions->members + definitions->nr_members, *member;
	const char *separator = "";

	fprintf(out, "\"sys_%.*s(", WORD(call));
	for (member = definitions->members; member < end; member++) {
		if (!is_argument(member))
			continue;
		fprintf(out, "%s%.*s: %s%%lx", separator, WORD(member->name),
			is_prefixed ? "%s" : "");
		separator = ", ";
	}
	fputs(")\"", out);
	for (member = definitions->members; member < end; member++) {
		if (!is_argument(member))
			continue;
		if (is_prefixed)
			fprintf(out, ", (u64)REC->%.*s < 10 ? \"\" : \"0x\"", WORD(member->name));
		fprintf(out, ", REC->%.*s", WORD(member->name));
	}
}

/*
 * Newer kernels name the flags of openat(), and leave out a mode that is not used. Their print
 * format has the table of flags, but for O_TMPFILE. Returns false if it has none.
 */
static bool write_openat(FILE *out, const char *print_format)
{
	const char *table = strchr(print_format, '{'), *end = strrchr(print_format, '}');
	const char *name = strstr(print_format, ", \"O_DIRECTORY\""), *directory = name;
	unsigned long temporary;

	if (!table || !name || name < table || end < name)
		return false;
	while (*directory != '{')
		directory--;
	temporary = TEMPORARY | strtoul(directory + 1, NULL, 0);
	fputs("\"sys_openat(dfd: %lu, filename: %lu, flags: %s%s%s)\", ", out);
	fputs("REC->dfd, REC->filename, ", out);
	fputs("REC->flags & 3 ? \"\" : (int)REC->flags ? \"O_RDONLY|\" : \"O_RDONLY\", ", out);
	fprintf(out, "__print_flags((int)REC->flags, \"|\", { %lu, \"O_TMPFILE\" }, %.*s), ",
		temporary, (int)(end + 1 - table), table);
	fprintf(out, "REC->flags & %lu ? __print_mode(REC->mode) : \"\"", CREATE | temporary);
	return true;
}

char *syscall_print_format(struct tchan_word name, const struct definitions *definitions,
			   const char *print_format, unsigned int version)
{
	const bool is_enter = take_prefix(&name, ENTER);
	size_t length;
	char *format;
	FILE *out;

	if (!definitions->nr_members || !is_word(definitions->members->name, "__syscall_nr") ||
	    !(is_enter || take_prefix(&name, EXIT)))
		return NULL;
	out = need(open_memstream(&format, &length));
	if (!is_enter)
		fprintf(out, "\"sys_%.*s -> 0x%%lx\", REC->ret", WORD(name));
	else if (!is_word(name, "openat") || !write_openat(out, print_format))
		write_enter(out, name, definitions, version >= SYSCALLS_PREFIXED_VERSION);
	if (fclose(out))
		fail("out of memory");
	return format;
}
