/* SPDX-License-Identifier: GPL-2.0 */
/* A vmcore is a dump of a kernel's memory, from kdump or from a hypervisor. */
#ifndef TRACECTL_VMCORE_H
#define TRACECTL_VMCORE_H

#include "util/buffer.h"

/* So many bytes tell a vmcore from an image. No image is shorter. */
#define VMCORE_MAGIC_SIZE	16

/* Whether a file that begins with @start is one. Fails for some that people mistake for one. */
bool vmcore_recognise(const struct buffer *start, const char *name);

/* Returns a temporary file with the image of the run in the vmcore @fd, or fails. Closes @fd. */
int vmcore_to_image(int fd, const char *name);

#endif /* TRACECTL_VMCORE_H */
