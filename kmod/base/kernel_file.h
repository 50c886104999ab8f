/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _TCHAN_KERNEL_FILE_H
#define _TCHAN_KERNEL_FILE_H

#include <linux/fs.h>

/*
 * Reads the start of a file in /proc or /sys, for what the kernel offers a module
 * nowhere else. Returns the bytes read: 0 if, say, that is not mounted.
 */
static inline size_t tchan_read_kernel_file(const char *path, void *buffer, size_t size)
{
	struct file *file = filp_open(path, O_RDONLY, 0);
	loff_t position = 0;
	ssize_t length;

	if (IS_ERR(file))
		return 0;
	length = kernel_read(file, buffer, size, &position);
	filp_close(file, NULL);
	return max_t(ssize_t, length, 0);
}

#endif /* _TCHAN_KERNEL_FILE_H */
