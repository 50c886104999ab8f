/* SPDX-License-Identifier: GPL-2.0 */
/* What is known of whether this machine keeps the history over a reboot. */
#ifndef TRACECTL_PERSISTENCE_H
#define TRACECTL_PERSISTENCE_H

#include "firmware.h"
#include "recorder.h"

#define STATE_DIRECTORY		"/var/lib/tracechan"

/* This is read last, since other files there may set the command line outright. */
#define GRUB_DROP_IN		"/etc/default/grub.d/zz-tracechan.cfg"

/* What became of the reserved RAM between the last boot and this one. */
enum survival {
	SURVIVAL_UNKNOWN,	/* it held no earlier boot's run, and none is known to be missing */
	SURVIVAL_MOVED,		/* the last boot used another range, or none */
	SURVIVAL_LOST,		/* the last boot's run is not there */
	SURVIVAL_DAMAGED,
	SURVIVAL_KEXEC,		/* it is whole, but the firmware has not run */
	SURVIVAL_WHOLE,
};

/**
 * struct persistence - the evidence
 * @survival: only if the recorder uses reserved RAM
 * @fault: if it does not although some was meant for it, why not; or NULL
 * @wipe: what the firmware has been asked to do at the next reset
 * @panic_hangs: a panic starts neither a reboot nor kdump
 */
struct persistence {
	enum survival survival;
	const char *fault;
	enum ram_wipe wipe;
	bool panic_hangs;
};

/* The result may point into @recorder. */
struct persistence persistence_of(const struct recorder *recorder);

/*
 * Notes in @directory which reserved RAM this boot uses. RAM that has been wiped cannot tell
 * that it was ever used, so only this note shows a loss to the next boot.
 */
void persistence_note_boot(const struct recorder *recorder, const char *directory);

#endif /* TRACECTL_PERSISTENCE_H */
