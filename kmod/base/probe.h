/* SPDX-License-Identifier: GPL-2.0 */
/* Hooks into the kernel that a configuration may lack. That is logged, and is no error. */
#ifndef _TCHAN_PROBE_H
#define _TCHAN_PROBE_H

#include <linux/kprobes.h>
#include <linux/tracepoint.h>

/* A probe on a tracepoint that is not exported, found by its name. */
struct tchan_tracepoint {
	const char *name;
	void *probe;
	struct tracepoint *attached;
};

/* Each does nothing if it has been done. A probe may run until tracepoints are synchronized. */
void tchan_tracepoint_attach(struct tchan_tracepoint *tracepoint);
void tchan_tracepoint_detach(struct tchan_tracepoint *tracepoint);

void tchan_kprobe_attach(struct kprobe *kprobe);
void tchan_kprobe_detach(struct kprobe *kprobe);

void tchan_kretprobe_attach(struct kretprobe *kretprobe);
void tchan_kretprobe_detach(struct kretprobe *kretprobe);

#endif /* _TCHAN_PROBE_H */
