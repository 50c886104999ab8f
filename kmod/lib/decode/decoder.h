/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Turns chunks into events, merged by time, in one pass and bounded memory.
 * It trusts nothing in its input. May sleep.
 */
#ifndef _TCHAN_LIB_DECODER_H
#define _TCHAN_LIB_DECODER_H

#include "lib/image/clocks.h"
#include "lib/image/event.h"
#include "framing.h"
#include "system.h"

struct tchan_decoder;

struct tchan_decoder *tchan_decoder_new(void);
void tchan_decoder_free(struct tchan_decoder *decoder);

/*
 * Takes one chunk, or a stretch of damage, from the start of @data, which is
 * 8-byte aligned and is not referred to afterwards. @last says that no more
 * bytes follow. Drain tchan_decoder_next() between calls.
 *
 * Returns the bytes taken, 0 if it needs more (never beyond TCHAN_FEED_MIN), or:
 * -EILSEQ: this is not an image
 * -EPROTONOSUPPORT: its format version is newer than this code
 * -E2BIG: it defines more than a recorder could
 * -ENOMEM
 */
long tchan_decoder_feed(struct tchan_decoder *decoder, const void *data, size_t size, bool last);

/* Releases the events that were waiting for a watermark. False if the image was cut off. */
bool tchan_decoder_finish(struct tchan_decoder *decoder);

/*
 * The next event that is due, or NULL. It is valid until the next call on
 * @decoder; its channel, site and stack are valid until @decoder is freed.
 */
const struct tchan_event *tchan_decoder_next(struct tchan_decoder *decoder);

/* The highest format version of the images so far, or 0 before the first intact chunk. */
u32 tchan_decoder_version(const struct tchan_decoder *decoder);

/* The latest state of the run with its strings terminated, or NULL before the first. */
const struct tchan_run *tchan_decoder_run(const struct tchan_decoder *decoder);

/* This rises whenever another run begins, or an image that does not carry on from the last. */
u32 tchan_decoder_run_changes(const struct tchan_decoder *decoder);

/*
 * The current run's kernel and modules, as far as they have come, or NULL. They come before the
 * first event. It is valid until @decoder is freed, and a later image of the run updates it.
 */
const struct tchan_system *tchan_decoder_system(const struct tchan_decoder *decoder);

/* The current image's snapshot so far, or NULL. It is valid until @decoder is fed again. */
const struct tchan_snapshot_info *tchan_decoder_snapshot(const struct tchan_decoder *decoder);

/* The current run's stack with this id, as far as it is defined yet. NULL for TCHAN_STACK_NONE. */
const struct tchan_stack_info *tchan_decoder_stack(const struct tchan_decoder *decoder, u32 id);

/*
 * Frees every stack so far, for a caller that keeps none. A recorder reclaims stacks and
 * makes new ones without end. Call this where an image starts, and so defines its stacks anew.
 */
void tchan_decoder_forget_stacks(struct tchan_decoder *decoder);

/* The channels in order of definition; NULL past the last. */
const struct tchan_channel_info *tchan_decoder_channel(const struct tchan_decoder *decoder,
						       size_t index);

#endif /* _TCHAN_LIB_DECODER_H */
