/* SPDX-License-Identifier: GPL-2.0 */
/* The snapshot that an image has of the CPUs and the blocked tasks. */
#ifndef TRACECTL_THREADS_SNAPSHOT_H
#define TRACECTL_THREADS_SNAPSHOT_H

#include "lib/decode/decoder.h"
#include "threads.h"

/* Adds its tasks to a dump that has all else of the image. */
void snapshot_add_tasks(struct threads *threads, const struct tchan_decoder *decoder);

/* Outputs when it was taken and what it lacks, and the CPUs whose task is not known. */
void snapshot_print_summary(const struct threads *threads, const struct tchan_decoder *decoder,
			    bool json);

#endif /* TRACECTL_THREADS_SNAPSHOT_H */
