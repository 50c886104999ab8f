// SPDX-License-Identifier: GPL-2.0
/*
 * From a call site to a ring. Any context.
 *
 * With preemption off throughout, a call stays on one CPU and is an RCU reader:
 * the channel's core and rings outlive it, whatever happens to the channel.
 */
#include <linux/export.h>

#include "base/arch/arguments.h"
#include "channel/core.h"
#include "channel/site_table.h"
#include "ring/append.h"
#include "echo.h"
#include "record.h"
#include "site.h"
#include "store.h"

void tchan_record_prepare(const struct tchan_channel *chan, struct tchan_site *site, bool packed)
{
	/* Pairs with tchan_site_intern(). */
	if (smp_load_acquire(&site->ready))
		return;
	tchan_site_plan(site);
	if (tchan_core_of(chan))
		tchan_site_intern(site, packed);
}

void tchan_record_slowly(const struct tchan_channel *chan, struct tchan_site *site,
			 bool packed, void *payload, size_t size)
{
	struct tchan_core *core = tchan_core_of(chan);
	const struct tchan_call call = { site, packed, payload, size };
	u8 only_echoed;

	if (unlikely(!core)) {
		tchan_echo(chan, NULL, &call);
		return;
	}
	only_echoed = READ_ONCE(core->only_echoed);
	if (likely(!only_echoed) || !(only_echoed & TCHAN_LEVEL_BIT(tchan_call_level(&call))) ||
	    tchan_site_is_forced(site))
		tchan_call_store(chan, core, &call);

	/* After the record, since a console may hang; and while the recorder is frozen too. */
	if (unlikely(tchan_own_setting(core, TCHAN_SETTING_ECHO_LEVEL) >= TCHAN_ERR))
		tchan_echo(chan, core, &call);
}

void tchan_record_refuse(const struct tchan_channel *chan)
{
	const struct tchan_core *core = tchan_core_of(chan);

	if (core)
		tchan_ring_refuse(raw_cpu_ptr(core->percpu));
}

/*
 * Each way out of a fast path ends the call, so that the path reaches it by a jump and keeps
 * nothing for after.
 */
static noinline void write_slowly(const struct tchan_channel *chan, struct tchan_site *site,
				  u64 d, u64 a, u64 b, u64 c)
{
	u64 payload[] = { a, b, c, d, 0 };
	size_t size;

	/* Pairs with tchan_site_intern(). */
	if (likely(smp_load_acquire(&site->ready))) {
		size = tchan_stem_size(READ_ONCE(site->stem));
	} else {
		tchan_record_prepare(chan, site, true);
		size = tchan_site_packed_size(site);
	}
	tchan_record_slowly(chan, site, true, payload, size);
	preempt_enable_notrace();
}

static noinline void write_words_slowly(const struct tchan_channel *chan, struct tchan_site *site,
					const u64 *words, size_t count)
{
	u64 payload[__TCHAN_MAX_COUNT + 1];

	tchan_record_prepare(chan, site, true);
	tchan_record_slowly(chan, site, true, memcpy(payload, words, count * sizeof(*words)),
			    count * sizeof(*words));
	preempt_enable_notrace();
}

static noinline void finish_words(struct tchan_slot *slot, const struct tchan_site *site,
				  const u64 *words, size_t count)
{
	tchan_slot_finish_words(slot, READ_ONCE(site->stem), words, count * sizeof(*words));
	preempt_enable_notrace();
}

static noinline void introduce_words(struct tchan_slot *slot, const struct tchan_site *site,
				     const u64 *words)
{
	tchan_slot_introduce(slot, READ_ONCE(site->stem), words);
	preempt_enable_notrace();
}

static __always_inline void write_words(const struct tchan_channel *chan, struct tchan_site *site,
					const u64 *words, size_t count, bool is_long)
{
	const struct tchan_body body = { .words = words, .size = count * sizeof(*words) };
	enum tchan_outcome outcome = TCHAN_NOT_BEGUN;
	struct tchan_slot *slot;

	preempt_disable_notrace();
	if (tchan_record_is_direct(chan, site, words, body.size))
		outcome = tchan_ring_try(READ_ONCE(chan->percpu), site, &body, 0, is_long, &slot);
	if (likely(outcome == TCHAN_APPENDED))
		preempt_enable_notrace();
	else if (outcome == TCHAN_NOT_BEGUN)
		write_words_slowly(chan, site, words, count);
	else if (outcome == TCHAN_UNNAMED && !is_long)
		introduce_words(slot, site, words);
	else
		finish_words(slot, site, words, count);
}

static noinline void write_many_words(const struct tchan_channel *chan, struct tchan_site *site,
				      const u64 *words, size_t count)
{
	write_words(chan, site, words, count, true);
}

void __tchan_write_words(const struct tchan_channel *chan, struct tchan_site *site,
			 const u64 *words, size_t count)
{
	if (count > TCHAN_HEAD_MAX_SIZE / sizeof(*words))
		write_many_words(chan, site, words, count);
	else
		write_words(chan, site, words, count, false);
}
EXPORT_SYMBOL_GPL(__tchan_write_words);

/* Up to three words come after an unused argument, and these have them in the same places. */
static noinline void introduce(struct tchan_slot *slot, const struct tchan_site *site, u64 d,
			       u64 a, u64 b, u64 c)
{
	const u64 payload[] = { a, b, c, d };

	tchan_slot_introduce(slot, READ_ONCE(site->stem), payload);
	preempt_enable_notrace();
}

static noinline void finish(struct tchan_slot *slot, const struct tchan_site *site, u64 d,
			    u64 a, u64 b, u64 c)
{
	const u64 payload[] = { a, b, c, d };
	const u32 stem = READ_ONCE(site->stem);

	tchan_slot_finish_words(slot, stem, payload, tchan_stem_size(stem));
	preempt_enable_notrace();
}

static __always_inline void write_packed(const struct tchan_channel *chan, struct tchan_site *site,
					 size_t size, u64 a, u64 b, u64 c, u64 d)
{
	const u64 payload[] = { a, b, c, d };
	const struct tchan_body body = { .words = payload, .size = size };
	enum tchan_outcome outcome = TCHAN_NOT_BEGUN;
	struct tchan_slot *slot;

	tchan_arch_keep_first_two(chan, site);
	if (size)
		tchan_arch_keep_fourth(size > 3 * sizeof(a) ? b : a);
	preempt_disable_notrace();
	if (tchan_record_is_direct(chan, site, payload, size))
		outcome = tchan_ring_try(READ_ONCE(chan->percpu), site, &body, 0, false, &slot);
	if (likely(outcome == TCHAN_APPENDED))
		preempt_enable_notrace();
	else if (outcome == TCHAN_UNNAMED)
		introduce(slot, site, d, a, b, c);
	else if (outcome == TCHAN_UNTIMED)
		finish(slot, site, d, a, b, c);
	else
		write_slowly(chan, site, d, a, b, c);
}

void __tchan_write0(const struct tchan_channel *chan, struct tchan_site *site)
{
	write_packed(chan, site, 0, 0, 0, 0, 0);
}
EXPORT_SYMBOL_GPL(__tchan_write0);

void __tchan_write4(const struct tchan_channel *chan, struct tchan_site *site, u64 unused, u64 a)
{
	write_packed(chan, site, 4, a, 0, 0, 0);
}
EXPORT_SYMBOL_GPL(__tchan_write4);

void __tchan_write8(const struct tchan_channel *chan, struct tchan_site *site, u64 unused, u64 a)
{
	write_packed(chan, site, 8, a, 0, 0, 0);
}
EXPORT_SYMBOL_GPL(__tchan_write8);

void __tchan_write12(const struct tchan_channel *chan, struct tchan_site *site, u64 unused,
		     u64 a, u64 b)
{
	write_packed(chan, site, 12, a, b, 0, 0);
}
EXPORT_SYMBOL_GPL(__tchan_write12);

void __tchan_write16(const struct tchan_channel *chan, struct tchan_site *site, u64 unused,
		     u64 a, u64 b)
{
	write_packed(chan, site, 16, a, b, 0, 0);
}
EXPORT_SYMBOL_GPL(__tchan_write16);

void __tchan_write20(const struct tchan_channel *chan, struct tchan_site *site, u64 unused,
		     u64 a, u64 b, u64 c)
{
	write_packed(chan, site, 20, a, b, c, 0);
}
EXPORT_SYMBOL_GPL(__tchan_write20);

void __tchan_write24(const struct tchan_channel *chan, struct tchan_site *site, u64 unused,
		     u64 a, u64 b, u64 c)
{
	write_packed(chan, site, 24, a, b, c, 0);
}
EXPORT_SYMBOL_GPL(__tchan_write24);

void __tchan_write28(const struct tchan_channel *chan, struct tchan_site *site,
		     u64 a, u64 b, u64 c, u64 d)
{
	write_packed(chan, site, 28, a, b, c, d);
}
EXPORT_SYMBOL_GPL(__tchan_write28);

void __tchan_write32(const struct tchan_channel *chan, struct tchan_site *site,
		     u64 a, u64 b, u64 c, u64 d)
{
	write_packed(chan, site, 32, a, b, c, d);
}
EXPORT_SYMBOL_GPL(__tchan_write32);
