/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Tracepoints store raw addresses, which an image must not show and its reader could not follow.
 * So each becomes a hash, and the symbol or string that ftrace would print goes into the record.
 * The common cases are inline, and all of this works in any context, with preemption off.
 */
#ifndef _TCHAN_EVENT_POINTERS_H
#define _TCHAN_EVENT_POINTERS_H

#include "base/arch/address.h"
#include "address_hash.h"
#include "layout.h"
#include "symbol_cache.h"

/* Takes any step, and returns the new size. */
size_t tchan_pointers_step(const struct tchan_entry_step *step, void *payload, size_t size,
			   unsigned long caller);

static __always_inline void tchan_hide_address(u64 *word)
{
	const u64 value = get_unaligned(word);

	if (tchan_arch_is_kernel_address(value))
		put_unaligned(tchan_address_hash(value), word);
}

/*
 * Puts a locator at @member for the text that has been added after @size bytes, and returns the new
 * size. @label is from tchan_text_label(). A reader sees from the locator if the text is cut.
 */
static __always_inline size_t tchan_locate_text(u64 *member, size_t size, u64 label)
{
	put_unaligned(label + size, member);
	return min_t(size_t, size + ALIGN(tchan_label_length(label), sizeof(u32)), TCHAN_ENTRY_MAX);
}

/*
 * Takes the steps of @layout on a payload in a scratch buffer. @size is a multiple of 4, as is
 * the new size that it returns. @caller is where the probe returns to.
 */
static __always_inline size_t tchan_pointers_replace(const struct tchan_event_layout *layout,
						     void *payload, size_t size,
						     unsigned long caller)
{
	const struct tchan_entry_step *step;
	u64 label;

	for (step = layout->steps; step->action != TCHAN_LAST_STEP; step++) {
		u64 *member = payload + step->place.offset;

		if (step->action == TCHAN_HIDE_WORD)
			tchan_hide_address(member);
		else if (likely(step->action <= TCHAN_ADD_PLACE) &&
			 likely(tchan_symbol_copy(*member, step->action, payload + size, &label)))
			size = tchan_locate_text(member, size, label);
		else
			size = tchan_pointers_step(step, payload, size, caller);
	}
	return size;
}

#endif /* _TCHAN_EVENT_POINTERS_H */
