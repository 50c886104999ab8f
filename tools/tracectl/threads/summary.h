/* SPDX-License-Identifier: GPL-2.0 */
/* The heading of a thread dump that comes from an image's snapshot. */
#ifndef TRACECTL_THREADS_SUMMARY_H
#define TRACECTL_THREADS_SUMMARY_H

#include "lib/decode/decoder.h"
#include "tasks/threads.h"

/* Outputs when it was taken and what it lacks, and the CPUs whose task is not known. */
void snapshot_print_summary(const struct threads *threads, const struct tchan_decoder *decoder,
			    bool json);

#endif /* TRACECTL_THREADS_SUMMARY_H */
