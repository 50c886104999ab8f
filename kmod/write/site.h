/* SPDX-License-Identifier: GPL-2.0 */
/* A call site, as the recorder sees it: the plan for its arguments, and its definition. */
#ifndef _TCHAN_SITE_H
#define _TCHAN_SITE_H

#include <linux/tracechan.h>

#include "channel/gate.h"
#include "lib/image/event.h"

/* A step of a site's plan is how to capture one argument, and a length above that. */
enum tchan_step {
	TCHAN_STEP_32 = __TCHAN_INT32,
	TCHAN_STEP_64 = __TCHAN_INT64,
	TCHAN_STEP_FORMAT = __TCHAN_OTHER,	/* as text: by snprintf(), or as a subject */
	TCHAN_STEP_STRING,			/* at most the length */
	TCHAN_STEP_STRING_STAR,			/* at most the argument before */
	TCHAN_STEP_BYTES,			/* exactly the length */
	TCHAN_STEP_BYTES_STAR,			/* as %*ph takes the argument before */
	TCHAN_STEP_SPAN = __TCHAN_BYTES,	/* see struct __tchan_bytes */
};

#define TCHAN_STEP_SHIFT	3
#define TCHAN_STEP_MAX_LENGTH	(U16_MAX >> TCHAN_STEP_SHIFT)

/* A %s with no precision. */
#define TCHAN_STEP_WHOLE_STRING	(TCHAN_STEP_STRING | TCHAN_STEP_MAX_LENGTH << TCHAN_STEP_SHIFT)

/* vsnprintf() prints no more of a %ph. */
#define TCHAN_HEX_MAX		64

/* The index of the first argument that is for the site's text. */
static inline unsigned int tchan_site_text_start(const struct tchan_site *site)
{
	return __TCHAN_LEADING + (site->flags & TCHAN_SITE_STACK ? 1 : 0) +
	       (site->flags & TCHAN_SITE_TASK ? 3 : 0);
}

static inline bool tchan_site_has_format(const struct tchan_site *site)
{
	return site->type == TCHAN_SITE_LOG || site->type == TCHAN_SITE_CHECK;
}

/* The TCHAN_LEVEL_BIT() of each level that its records may have. */
unsigned long tchan_site_level_traits(const struct tchan_site *site);

/* Works out how to capture @site's arguments. Any context. */
void tchan_site_plan(struct tchan_site *site);

/*
 * Makes a planned site ready, with its integers @packed or not, unless the dictionary is
 * full. Any context, with preemption off.
 */
void tchan_site_intern(struct tchan_site *site, bool packed);

/* The bytes that the arguments of an all-integer site take. */
size_t tchan_site_packed_size(const struct tchan_site *site);

/**
 * struct tchan_call - one call of a planned site
 * @site: the site
 * @packed: how its integers are stored
 * @payload: its captured arguments
 * @size: their bytes, a multiple of 4
 */
struct tchan_call {
	struct tchan_site *site;
	bool packed;
	const void *payload;
	size_t size;
};

/* A mask that is not constant is first in the payload, packed or not. */
static inline u64 tchan_call_mask(const struct tchan_call *call)
{
	return call->site->first ? call->site->mask : *(const u64 *)call->payload;
}

enum tchan_level tchan_call_level(const struct tchan_call *call);

#define TCHAN_SITE_DEF_WORDS \
	DIV_ROUND_UP(sizeof(struct tchan_site_def) + __TCHAN_MAX_COUNT, sizeof(u64))

/* A call as a decoder would see it, and what its event points to. */
struct tchan_unpacked {
	struct tchan_event event;
	struct tchan_site_info site;
	u64 def[TCHAN_SITE_DEF_WORDS];
};

/* Needs no dictionary. Any context. */
void tchan_call_unpack(const struct tchan_call *call, struct tchan_unpacked *unpacked);

#endif /* _TCHAN_SITE_H */
