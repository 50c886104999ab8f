/* SPDX-License-Identifier: GPL-2.0 */
/* The switch of each site in a driver, as "tracectl sites" sees it. Under tchan_choices_lock. */
#ifndef _TCHAN_SWITCH_H
#define _TCHAN_SWITCH_H

#include "settings/choice.h"

int tchan_switches_walk(const struct tchan_site_table *table, tchan_candidate_fn visit, void *data);

/* Sets them as the choices say. */
void tchan_switches_follow(const struct tchan_site_table *table);

#endif /* _TCHAN_SWITCH_H */
