/* SPDX-License-Identifier: GPL-2.0 */
/* The RAM that tests/check reserves in the selftests' guest, and faults to record in it. */
#ifndef _TC_REGION_H
#define _TC_REGION_H

#include "util.h"

#define REGION_ADDRESS	0x30000000
#define REGION_SIZE	(9 << 20)
#define BANK_SIZE	(REGION_SIZE / 3)
#define IN_REGION	"mem_address=0x30000000 mem_size=9M"

/* Maps it. Only while the recorder is not loaded. */
uint8_t *region_map(void);
void region_unmap(uint8_t *region);

/* Zeroes it, once the recorder is unloaded. */
void region_wipe(void);

/* Loads the recorder, with tc_driver, into a region that holds nothing. */
void region_start(void);

/* Has @module run @command, which the kernel is to report as @report. */
void provoke_by(const char *module, const char *command, const char *report);
#define provoke(command, report)	provoke_by("tc_fault", command, report)
/* A NULL dereference, which the machine outlives. */
#define NULL_REPORT	"BUG: kernel NULL pointer dereference"
#define provoke_oops()	provoke("null", NULL_REPORT)

/*
 * Has @module run @command, which is to WARN @count times. That many would take the console
 * minutes, so it is quiet meanwhile, and the count of exceptions is checked instead.
 */
void provoke_storm(const char *module, const char *command, unsigned int count);

/* Has tc_stacks fill the table of stacks, with a record for each that keeps it there. */
void stacks_fill_table(void);

/* Two, of which the first has a message. */
void provoke_warnings(void);

#endif /* _TC_REGION_H */
