/* SPDX-License-Identifier: GPL-2.0 */
/* Short texts for an explanation, as arguments for printf(): phrase_of_task(comm, pid).text */
#ifndef TRACECTL_EXPLAIN_PHRASE_H
#define TRACECTL_EXPLAIN_PHRASE_H

#include "symbols/frames.h"

struct phrase {
	char text[256];
};

/* "nic_poll [nic]", or "an unknown place" for NULL. */
struct phrase phrase_of_frame(const struct frame *frame);

/* Up to three functions of a stack from its first past the plumbing, with " < " between them. */
struct phrase phrase_of_stack(const struct frames *frames);

/* "kworker/0:1-42" */
struct phrase phrase_of_task(const char *comm, u32 pid);

/* A time as records show it, but to the microsecond. */
struct phrase phrase_of_time(u64 time_ns);

/* A length of time in two or three digits: "1.5 s", "250 ms", "3 min". */
struct phrase phrase_of_age(u64 ns);

#endif /* TRACECTL_EXPLAIN_PHRASE_H */
