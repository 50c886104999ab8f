/* SPDX-License-Identifier: GPL-2.0 */
/* Builds images with the records of tracepoints. */
#ifndef _TCHAN_UNIT_TRACEPOINT_H
#define _TCHAN_UNIT_TRACEPOINT_H

#include "invoke.h"

/* @place is "OFFSET SIZE TYPE". */
#define MEMBER(kind, name, place) TCHAN_FIELD_START TCHAN_MEMBER_##kind name TCHAN_FIELD_UNIT place
#define PRINT_FORMAT		  TCHAN_FIELD_START TCHAN_MEMBER_FORMAT

#define LOCATOR(type, member, length)	((length) << 16 | offsetof(type, member))

static inline void image_tracepoint(struct image *image, u32 id, const char *text)
{
	const struct tchan_site_def def = { .type = TCHAN_SITE_TRACEPOINT, .level = TCHAN_INFO };

	image_site(image, id, &def, "3", text);
}

/* @entry points to a struct that starts with ftrace's header. */
#define block_entry(block, id, ns, entry)					\
	block_record(block, id, ns, (const u8 *)(entry) + TCHAN_ENTRY_HEADER,	\
		     sizeof(*(entry)) - TCHAN_ENTRY_HEADER)

#endif /* _TCHAN_UNIT_TRACEPOINT_H */
