/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _TCHAN_KERNEL_FILE_H
#define _TCHAN_KERNEL_FILE_H

#include <linux/fs.h>
#include <linux/magic.h>
#include <linux/uuid.h>

/* Under lockdown even root is not trusted, and root can mount any file over @path. */
static inline bool tchan_is_kernel_file(const struct file *file, const char *path)
{
	const unsigned long magic = file_inode(file)->i_sb->s_magic;
	char room[64];
	const char *inner = dentry_path_raw(file->f_path.dentry, room, sizeof(room));

	return magic == (str_has_prefix(path, "/proc/") ? PROC_SUPER_MAGIC : SYSFS_MAGIC) &&
	       !IS_ERR(inner) && !strcmp(inner, strchr(path + 1, '/'));
}

/*
 * Reads the start of a file in /proc or /sys, for what the kernel offers a module
 * nowhere else. Returns the bytes read: 0 if, say, that is not mounted.
 */
static inline size_t tchan_read_kernel_file(const char *path, void *buffer, size_t size)
{
	struct file *file = filp_open(path, O_RDONLY | O_NONBLOCK, 0);
	loff_t position = 0;
	ssize_t length = 0;

	if (IS_ERR(file))
		return 0;
	if (tchan_is_kernel_file(file, path))
		length = kernel_read(file, buffer, size, &position);
	filp_close(file, NULL);
	return max_t(ssize_t, length, 0);
}

/* The id that the journal files this boot under. It gets no NUL. */
static inline bool tchan_read_boot_id(char id[UUID_STRING_LEN])
{
	return tchan_read_kernel_file("/proc/sys/kernel/random/boot_id", id, UUID_STRING_LEN);
}

/*
 * Opens a file of one of the kernel's own file systems, on a mount of ours and with the kernel's
 * credentials. So it does not matter what is mounted, or who asks. Returns an error pointer if it
 * fails. Close it with filp_close().
 */
struct file *tchan_open_internal(const char *fs_type, const char *path);

typedef int (*tchan_item_fn)(void *item, void *data);

/*
 * For a seq_file, calls @visit with each object that it would print, until that returns other
 * than 0, and returns that value. @visit runs under whatever lock the file takes. Calls for one
 * @file must not overlap.
 */
int tchan_walk_seq_file(struct file *file, tchan_item_fn visit, void *data);

#endif /* _TCHAN_KERNEL_FILE_H */
