// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>

#include "syscalls.h"

#define ENTER		"sys_enter_"
#define EXIT		"sys_exit_"

/* From this version on, ftrace shows small arguments in decimal, and others after "0x". */
#define PREFIXED_VERSION	618
#define NAMED_FLAGS_VERSION	619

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

/* Newer kernels name the flags of openat(), and leave out a mode that is not used. */
static void write_openat(FILE *out, bool is_arm64)
{
	const unsigned int directory = is_arm64 ? 040000 : 0200000;
	const struct {
		unsigned int bits;
		const char *name;
	} flags[] = {
		{ TEMPORARY | directory, "TMPFILE" }, { 01, "WRONLY" }, { 02, "RDWR" },
		{ CREATE, "CREAT" }, { 0200, "EXCL" }, { 0400, "NOCTTY" }, { 01000, "TRUNC" },
		{ 02000, "APPEND" }, { 04000, "NONBLOCK" }, { 010000, "DSYNC" },
		{ is_arm64 ? 0200000 : 040000, "DIRECT" },
		{ is_arm64 ? 0400000 : 0100000, "LARGEFILE" }, { directory, "DIRECTORY" },
		{ is_arm64 ? 0100000 : 0400000, "NOFOLLOW" }, { 01000000, "NOATIME" },
		{ 02000000, "CLOEXEC" },
	};

	fputs("\"sys_openat(dfd: %lu, filename: %lu, flags: %s%s%s)\", ", out);
	fputs("REC->dfd, REC->filename, ", out);
	fputs("REC->flags & 3 ? \"\" : (int)REC->flags ? \"O_RDONLY|\" : \"O_RDONLY\", ", out);
	fputs("__print_flags((int)REC->flags, \"|\"", out);
	for (size_t i = 0; i < ARRAY_SIZE(flags); i++)
		fprintf(out, ", { %u, \"O_%s\" }", flags[i].bits, flags[i].name);
	fprintf(out, "), REC->flags & %u ? __print_mode(REC->mode) : \"\"",
		CREATE | TEMPORARY | directory);
}

char *syscall_print_format(struct tchan_word name, const struct definitions *definitions,
			   unsigned int version, bool is_arm64)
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
	else if (version >= NAMED_FLAGS_VERSION && is_word(name, "openat"))
		write_openat(out, is_arm64);
	else
		write_enter(out, name, definitions, version >= PREFIXED_VERSION);
	if (fclose(out))
		fail("out of memory");
	return format;
}
