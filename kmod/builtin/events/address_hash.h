/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What stands for a kernel address in a tracepoint's record. printk's key is not exported, and
 * printing a pointer to get its hash would cost more than all the rest of the record.
 *
 * The page goes through SipHash, which hides every bit that the kernel randomizes. The offset in
 * the page is only mixed into that result, so one look-up in a cache serves the whole page.
 */
#ifndef _TCHAN_ADDRESS_HASH_H
#define _TCHAN_ADDRESS_HASH_H

#include <linux/hash.h>
#include <linux/mm.h>
#include <linux/percpu.h>

#define TCHAN_PAGE_HASH_BITS	8

/* An interrupt may replace a pair between two loads. @check then does not fit the page. */
struct tchan_page_hash {
	u64 hash;
	u64 check;	/* the number of the page, exclusive-or @hash */
};

extern struct tchan_page_hash __percpu *tchan_page_hashes;

/* Both work in any context, with preemption off. */
u64 tchan_page_hash_add(u64 page);

static __always_inline u32 tchan_address_hash(u64 address)
{
	const u64 page = address >> PAGE_SHIFT;
	struct tchan_page_hash __percpu *cached =
		tchan_page_hashes + page % BIT(TCHAN_PAGE_HASH_BITS);
	u64 hash = raw_cpu_read(cached->hash);

	if (unlikely((raw_cpu_read(cached->check) ^ hash) != page))
		hash = tchan_page_hash_add(page);
	return hash_64(hash ^ offset_in_page(address), 32);
}

/* Both need tchan_choices_lock, and do nothing if it has been done. */
int tchan_address_hash_start(void);
void tchan_address_hash_stop(void);

#endif /* _TCHAN_ADDRESS_HASH_H */
