// SPDX-License-Identifier: GPL-2.0
/*
 * Records with strings or pointers. They are built in a per-CPU buffer first, so
 * that their size is known, and a bad pointer faults before a block is taken.
 * Any context.
 */
#include <linux/export.h>

#include "base/scratch.h"
#include "base/snprint.h"
#include "ring/append.h"
#include "copy.h"
#include "record.h"
#include "site.h"
#include "subject.h"

/* Each argument takes at most a word besides. Overshooting copies and a stack id take two more. */
static_assert(TCHAN_BLOB_ROOM + (__TCHAN_MAX_COUNT + 2) * sizeof(u64) <= TCHAN_SCRATCH_SIZE);

/* This is no call, unlike memcpy(). Unlike tchan_copy_string(), it stops exactly at the end. */
static __always_inline void copy_bytes(u8 *to, const u8 *from, size_t length)
{
	size_t done;

	if (length < sizeof(u32)) {
		for (done = 0; done < length; done++)
			to[done] = from[done];
		return;
	}
	for (done = 0; done + sizeof(u32) < length; done += sizeof(u32))
		put_unaligned(get_unaligned((const u32 *)(from + done)), (u32 *)(to + done));
	done = length - sizeof(u32);
	put_unaligned(get_unaligned((const u32 *)(from + done)), (u32 *)(to + done));
}

static noinline u16 capture_span(u8 *to, size_t room, const u64 *arg)
{
	const u64 wanted = arg[-1] & ~(u64)__TCHAN_BYTES_CUT;
	const size_t length = tchan_is_bad_pointer(*arg) ? 0 : min_t(u64, wanted, room);

	if (length)
		memcpy(to, (const void *)*arg, length);
	return length == arg[-1] ? length : length | TCHAN_BLOB_CUT;
}

static noinline u16 capture_subject(u8 *to, size_t room, unsigned int type, u64 subject)
{
	struct tchan_text text = { .data = (char *)to, .size = room };

	tchan_text_subject(&text, type, (const void *)subject);
	return text.length | (text.cut ? TCHAN_BLOB_CUT : 0);
}

/* Stores the blob for @arg at @to, and returns its word of TCHAN_BLOB_*. */
static __always_inline u16 capture_blob(u8 *to, size_t room, const struct tchan_site *site,
					const u16 *step, const u64 *arg)
{
	const unsigned int plan = READ_ONCE(*step), how = plan & (BIT(TCHAN_STEP_SHIFT) - 1);
	size_t length = plan >> TCHAN_STEP_SHIFT;

	if (how == TCHAN_STEP_SPAN)
		return capture_span(to, room, arg);
	if (how == TCHAN_STEP_FORMAT && length)
		return capture_subject(to, room, plan, *arg);
	if (tchan_is_bad_pointer(*arg))
		goto format;

	switch (how) {
	case TCHAN_STEP_STRING_STAR:
		length = max((int)arg[-1], 0);
		fallthrough;
	case TCHAN_STEP_STRING:
		length = min(length,
			     tchan_copy_string(to, (const char *)*arg, min(length, room + 1)));
		return likely(length <= room) ? length : room | TCHAN_BLOB_CUT;
	case TCHAN_STEP_BYTES_STAR:
		length = min_t(u64, abs((s64)(int)arg[-1]), TCHAN_HEX_MAX);
		fallthrough;
	case TCHAN_STEP_BYTES:
		if (length > room)
			break;
		copy_bytes(to, (const u8 *)*arg, length);
		return length;
	}
format:
	if (!tchan_site_has_format(site))
		return tchan_snprint_argument(to, room, "%s", 0, arg);
	return tchan_snprint_argument(to, room, site->text,
				      step - site->plan - tchan_site_text_start(site), arg);
}

/* Returns the size of the payload, padded. */
static __always_inline size_t capture_args(u8 *buffer, const struct tchan_site *site,
					   const u64 *arg)
{
	const u16 *step = &site->plan[site->first], *const end = &site->plan[site->count];
	size_t room = TCHAN_BLOB_ROOM;
	u8 *to = buffer;

	do {
		const unsigned int plan = READ_ONCE(*step);

		if (plan <= TCHAN_STEP_64) {
			to += tchan_put_integer(to, plan, *arg);
		} else {
			const u16 blob = capture_blob(tchan_blob_place(to), room, site, step, arg);

			to += tchan_put_blob(to, blob & TCHAN_BLOB_LENGTH,
					     blob & ~TCHAN_BLOB_LENGTH);
			room -= blob & TCHAN_BLOB_LENGTH;
		}
		arg++;
	} while (++step < end);

	return tchan_pad_payload(buffer, to - buffer);
}

void __tchan_capture(const struct tchan_channel *chan, struct tchan_site *site, const u64 *args)
{
	size_t size;
	u8 *buffer;

	preempt_disable_notrace();
	/* The plan is made when the site is interned. Pairs with tchan_site_intern(). */
	if (unlikely(!smp_load_acquire(&site->ready)))
		tchan_record_prepare(chan, site, false);
	buffer = tchan_scratch_get();
	if (unlikely(!buffer)) {
		tchan_record_refuse(chan);
		goto out;
	}

	size = capture_args(buffer, site, args);
	if (!tchan_record_is_direct(chan, site, (u64 *)buffer, size) ||
	    !tchan_ring_append(READ_ONCE(chan->percpu), site, (u64 *)buffer, size))
		tchan_record_slowly(chan, site, false, buffer, size);
	tchan_scratch_put();
out:
	preempt_enable_notrace();
}
EXPORT_SYMBOL_GPL(__tchan_capture);
