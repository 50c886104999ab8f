/* SPDX-License-Identifier: GPL-2.0 */
/* The options that choose records: --group, --level, --where, --since and so on. */
#ifndef TRACECTL_OPTIONS_FILTER_H
#define TRACECTL_OPTIONS_FILTER_H

#include <argp.h>

/* The parser fills in a struct filter. */
extern const struct argp filter_argp;

#endif /* TRACECTL_OPTIONS_FILTER_H */
