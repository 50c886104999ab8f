/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
/*
 * The tracechan image: what rings hold in memory, and what netlink and files
 * carry. Everything is little-endian. Every check is a CRC-32C that starts
 * from all ones and is not inverted at the end.
 */
#ifndef _UAPI_LINUX_TRACECHAN_IMAGE_H
#define _UAPI_LINUX_TRACECHAN_IMAGE_H

#include "tracechan_image/basics.h"
#include "tracechan_image/blocks.h"
#include "tracechan_image/chunks.h"
#include "tracechan_image/definitions.h"
#include "tracechan_image/records.h"
#include "tracechan_image/run.h"
#include "tracechan_image/signpost.h"
#include "tracechan_image/state.h"

#endif /* _UAPI_LINUX_TRACECHAN_IMAGE_H */
