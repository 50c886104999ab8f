/* SPDX-License-Identifier: GPL-2.0 */
/* The evidence of whether the reserved RAM survived the reboot before this boot. */
#ifndef _TCHAN_SURVIVAL_H
#define _TCHAN_SURVIVAL_H

#include "saved.h"

/**
 * struct tchan_survival - what this boot found of the earlier ones
 * @earlier_run: the number of their latest run; 0 if there was none, or if that is not known
 * @damaged: some of that run was damaged
 */
struct tchan_survival {
	u32 earlier_run;
	bool damaged;
};

/* @latest is the latest run in the RAM, and is still in its bank; or NULL. May sleep. */
struct tchan_survival tchan_survival_of(const struct tchan_saved_run *latest);

#endif /* _TCHAN_SURVIVAL_H */
