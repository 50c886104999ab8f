// SPDX-License-Identifier: GPL-2.0
#include "probe.h"
#include "trouble.h"

static void attach_if_named(struct tracepoint *candidate, void *data)
{
	struct tchan_tracepoint *tracepoint = data;

	if (!strcmp(candidate->name, tracepoint->name) &&
	    !tracepoint_probe_register(candidate, tracepoint->probe, NULL))
		tracepoint->attached = candidate;
}

void tchan_tracepoint_attach(struct tchan_tracepoint *tracepoint)
{
	if (tracepoint->attached)
		return;
	for_each_kernel_tracepoint(attach_if_named, tracepoint);
	if (!tracepoint->attached)
		tchan_trouble("cannot attach to %s, so that is not recorded", tracepoint->name);
}

void tchan_tracepoint_detach(struct tchan_tracepoint *tracepoint)
{
	if (tracepoint->attached)
		tracepoint_probe_unregister(tracepoint->attached, tracepoint->probe, NULL);
	tracepoint->attached = NULL;
}

/* A probe counts as attached while it has an address. Attaching by name also needs it clear. */
static void note_result(struct kprobe *kprobe, int err)
{
	if (!err)
		return;
	kprobe->addr = NULL;
	tchan_trouble("cannot attach to %s (%pe), so that is not recorded", kprobe->symbol_name,
		      ERR_PTR(err));
}

void tchan_kprobe_attach(struct kprobe *kprobe)
{
	if (kprobe->addr)
		return;
	kprobe->flags = 0;
	note_result(kprobe, register_kprobe(kprobe));
}

void tchan_kprobe_detach(struct kprobe *kprobe)
{
	if (kprobe->addr)
		unregister_kprobe(kprobe);
	kprobe->addr = NULL;
}

void tchan_kretprobe_attach(struct kretprobe *kretprobe)
{
	if (kretprobe->kp.addr)
		return;
	kretprobe->kp.flags = 0;
	note_result(&kretprobe->kp, register_kretprobe(kretprobe));
}

void tchan_kretprobe_detach(struct kretprobe *kretprobe)
{
	if (kretprobe->kp.addr)
		unregister_kretprobe(kretprobe);
	kretprobe->kp.addr = NULL;
}
