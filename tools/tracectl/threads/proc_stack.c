// SPDX-License-Identifier: GPL-2.0
/* Parses /proc/PID/stack and /proc/PID/syscall. */
#include <elf.h>
#include <limits.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "util/map.h"
#include "util/message.h"
#include "proc_stack.h"

static void read_build_id(const char *path, u8 *build_id)
{
	static const struct {
		Elf64_Nhdr header;
		char owner[sizeof(ELF_NOTE_GNU)];
	} start = { { sizeof(ELF_NOTE_GNU), TCHAN_BUILD_ID_SIZE, NT_GNU_BUILD_ID }, ELF_NOTE_GNU };
	FILE *file = fopen(path, "re");
	const u8 *found;
	u8 notes[4096];
	size_t size;

	if (!file)
		return;
	size = fread(notes, 1, sizeof(notes), file);
	fclose(file);
	found = memmem(notes, size - tchan_min(size, TCHAN_BUILD_ID_SIZE), &start, sizeof(start));
	if (found)
		memcpy(build_id, found + sizeof(start), TCHAN_BUILD_ID_SIZE);
}

static int compare_objects(const void *left, const void *right)
{
	const struct tchan_object_info *a = left, *b = right;

	return strcmp(a->name, b->name);
}

static const struct map_type object_map = {
	.item_size = sizeof(struct tchan_object_info),
	.compare = compare_objects,
};

static const struct tchan_object_info *object_of(const char *symbol)
{
	static struct map objects;
	char name[TCHAN_NAME_SIZE] = "vmlinux", path[PATH_MAX] = "/sys/kernel/notes";
	const struct tchan_object_info key = { .name = name };
	struct tchan_object_info *object;

	if (sscanf(symbol, "%*s [%63[^] ]", name) == 1)
		snprintf(path, sizeof(path), "/sys/module/%s/notes/.note.gnu.build-id", name);
	object = map_find(&objects, &object_map, &key);
	if (object)
		return object;
	object = map_add(&objects, &object_map, &key);
	object->name = need(strdup(name));
	read_build_id(path, object->build_id);
	return object;
}

struct frames proc_frames(char *stack)
{
	const struct tchan_frame_info *pointers[TCHAN_MAX_FRAMES];
	struct tchan_frame_info infos[TCHAN_MAX_FRAMES];
	struct tchan_stack_info info = { .frames = pointers };
	const char *line;

	/* "[<0>] name+0x1a/0x40 [module]" */
	while (info.nr_frames < TCHAN_MAX_FRAMES && (line = strsep(&stack, "\n"))) {
		struct tchan_frame_info *frame = &infos[info.nr_frames];
		const char *space = strchr(line, ' ');

		if (!space)
			continue;
		/* As in an image, an address without a symbol is not shown. */
		frame->symbol = strchr(space, '+') ? space + 1 : "?";
		frame->object = object_of(frame->symbol);
		pointers[info.nr_frames++] = frame;
	}
	return frames_of(&info);
}

/* A 32-bit program's calls have other numbers. */
static bool is_compat(const struct frames *frames)
{
	for (size_t i = 0; i < frames->count; i++) {
		const char *function = frames->items[i]->function;

		if (strstr(function, "_compat") || strstr(function, "int80") ||
		    strstr(function, "syscall_32"))
			return true;
	}
	return false;
}

static int describe_file(int task, int fd, char **text)
{
	char link[32], target[PATH_MAX];
	ssize_t length;

	snprintf(link, sizeof(link), "fd/%d", fd);
	length = readlinkat(task, link, target, sizeof(target));
	if (length < 0)
		return asprintf(text, "fd %d", fd);
	return asprintf(text, "fd %d, %.*s", fd, (int)length, target);
}

/* Returns what asprintf() does, or 0 for a call that names nothing. */
static int describe_call(int task, long number, unsigned long first, char **text)
{
	switch (number) {
	case SYS_futex:
		return asprintf(text, "futex %#lx", first);
	case SYS_wait4:
		return (int)first > 0 ? asprintf(text, "child %d", (int)first) :
					asprintf(text, "a child");
	case SYS_waitid:
		return asprintf(text, "a child");
	case SYS_nanosleep:
	case SYS_clock_nanosleep:
		return asprintf(text, "a timer");
	case SYS_rt_sigsuspend:
	case SYS_rt_sigtimedwait:
		return asprintf(text, "a signal");
	case SYS_read: case SYS_readv: case SYS_pread64: case SYS_preadv: case SYS_preadv2:
	case SYS_write: case SYS_writev: case SYS_pwrite64: case SYS_pwritev: case SYS_pwritev2:
	case SYS_recvfrom: case SYS_recvmsg: case SYS_recvmmsg:
	case SYS_sendto: case SYS_sendmsg: case SYS_sendmmsg:
	case SYS_accept: case SYS_accept4: case SYS_connect:
	case SYS_fsync: case SYS_fdatasync: case SYS_syncfs: case SYS_fallocate:
	case SYS_ioctl: case SYS_fcntl: case SYS_flock: case SYS_getdents64:
#ifdef SYS_epoll_wait
	case SYS_epoll_wait:
#endif
	case SYS_epoll_pwait: case SYS_io_uring_enter:
		return describe_file(task, (int)first, text);
	default:
		return 0;
	}
}

char *proc_sleeps_on(int task, const char *syscall, const struct frames *frames)
{
	const char *last = strrchr(syscall, ' ');
	char *text = NULL, *rest;
	const long number = strtol(syscall, &rest, 10);

	/* The last word is the place in user space, which a kernel thread does not have. */
	if (!last || !strtoul(last, NULL, 16) || !frames->count || is_compat(frames))
		return NULL;
	if (describe_call(task, number, strtoul(rest, NULL, 16), &text) < 0)
		fail("out of memory");
	return text;
}
