/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How far a stream has got, kept in a file so that the next process can go on from there. The
 * file is right after any instruction, so it does not matter how a process ends.
 */
#ifndef TRACECTL_POSITION_H
#define TRACECTL_POSITION_H

#include <sys/socket.h>

#include "lib/image/event.h"

struct position;

/* Creates @path if need be. Fails if it is some other file, or if another stream is using it. */
struct position *position_open(const char *path);
void position_close(struct position *position);

/* Whether the position is in @run. */
bool position_is_in(const struct position *position, const struct tchan_run *run);

/* Says that all of the position's run has been passed on, and that the run has ended. */
void position_finish_run(struct position *position);

/* Moves to the start of @run, unless it is in that run already. */
void position_take_run(struct position *position, const struct tchan_run *run);

/*
 * Edits a @chunk from the kernel, so that a decoder starts its ring at the position. The decoder
 * then skips the records before it, and counts those that are missing after it.
 */
void position_edit_chunk(struct position *position, struct tchan_chunk *chunk);

/*
 * Takes each event of the decoder, and returns the event to pass on, or NULL if an earlier
 * process has done so. Call position_advance() once that event has been sent or filtered out.
 */
const struct tchan_event *position_offer(struct position *position,
					 const struct tchan_event *event);
void position_advance(struct position *position);

/*
 * The header with which to give the offered event to sendmmsg(). It lies in the file, and the
 * kernel sets its msg_len within the system call that sends the event. No signal can come
 * between the two, so the next process can tell whether the event was sent.
 */
struct mmsghdr *position_receipt(struct position *position);

#endif /* TRACECTL_POSITION_H */
