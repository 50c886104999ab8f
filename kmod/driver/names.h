/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The tables of enums and flags. As a module loads, each site that has any gets a new text, with
 * their rows in its descriptors. So they come into the image with the site's definition.
 */
#ifndef _TCHAN_NAMES_H
#define _TCHAN_NAMES_H

#include "channel/site_table.h"

/* Before the module's code has run, and after it has last run. */
void tchan_names_expand(const struct tchan_site_table *table);
void tchan_names_free(const struct tchan_site_table *table);

#endif /* _TCHAN_NAMES_H */
