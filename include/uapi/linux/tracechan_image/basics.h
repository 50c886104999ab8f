/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
/* What all parts of the format share. */
#ifndef _UAPI_LINUX_TRACECHAN_IMAGE_BASICS_H
#define _UAPI_LINUX_TRACECHAN_IMAGE_BASICS_H

#include <linux/types.h>

#define TCHAN_FORMAT_VERSION	2

/* Sizes of names include the terminating NUL. */
#define TCHAN_NAME_SIZE		64
#define TCHAN_GROUP_SIZE	32
#define TCHAN_COMM_SIZE		16
#define TCHAN_MAX_GROUPS	64
#define TCHAN_MAX_ARGS		32

/* TCHAN_OFF is not 0, so that a driver's omitted .level means the default. */
enum tchan_level {
	TCHAN_OFF	= 1,
	TCHAN_ERR	= 3,
	TCHAN_WARN	= 4,
	TCHAN_NOTICE	= 5,
	TCHAN_INFO	= 6,
	TCHAN_DEBUG	= 7,
	TCHAN_VERBOSE	= 8,
};

#endif /* _UAPI_LINUX_TRACECHAN_IMAGE_BASICS_H */
