/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A derived site is one that the recorder makes on its stack, for a record of its own wording that
 * belongs to a driver's site. The dictionary finds the same entry for it each time. Any context,
 * with preemption off.
 */
#ifndef _TCHAN_DERIVED_H
#define _TCHAN_DERIVED_H

#include "channel/site_table.h"
#include "stack/object.h"

#define TCHAN_DERIVED_ARGS	2

union tchan_derived {
	struct tchan_site site;
	u8 room[sizeof(struct tchan_site) + (__TCHAN_LEADING + TCHAN_DERIVED_ARGS) * sizeof(u16)];
};

/* Returns a site with the place and the switch of @from, which has no arguments yet. */
static inline struct tchan_site *tchan_derive(union tchan_derived *derived,
					      const struct tchan_site *from,
					      enum tchan_site_type type, const char *text)
{
	struct tchan_site *site = memset(derived, 0, sizeof(*derived));

	site->traits = ~0UL;
	site->type = type;
	site->first = __TCHAN_LEADING;
	site->count = __TCHAN_LEADING;
	site->line = from->line;
	site->control = from->control;
	site->text = text;
	site->file = from->file;
	site->function = from->function;
	site->module = from->module;
	site->holder = tchan_object_holder((unsigned long)from);
	return site;
}

/* @type is __TCHAN_INT64 or the like. */
static inline void tchan_derived_add(struct tchan_site *site, u16 type)
{
	site->plan[site->count++] = type;
}

#endif /* _TCHAN_DERIVED_H */
