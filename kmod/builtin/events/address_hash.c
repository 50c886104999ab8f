// SPDX-License-Identifier: GPL-2.0
#include <linux/random.h>
#include <linux/siphash.h>

#include "address_hash.h"

struct tchan_page_hash __percpu *tchan_page_hashes __read_mostly;
static siphash_key_t key __read_mostly;

u64 tchan_page_hash_add(u64 page)
{
	struct tchan_page_hash __percpu *cached = tchan_page_hashes +
						  page % BIT(TCHAN_PAGE_HASH_BITS);
	const u64 hash = siphash_1u64(page, &key);

	raw_cpu_write(cached->hash, hash);
	raw_cpu_write(cached->check, page ^ hash);
	return hash;
}

int tchan_address_hash_start(void)
{
	const size_t pair = sizeof(*tchan_page_hashes);

	/* The key stays for the whole run, so that an object keeps its hash. */
	if (siphash_key_is_zero(&key)) {
		const int err = wait_for_random_bytes();

		if (err)
			return err;
		get_random_bytes(&key, sizeof(key));
	}
	/* An empty pair fits only page 0, which is not the kernel's. */
	if (!tchan_page_hashes)
		tchan_page_hashes = __alloc_percpu(pair << TCHAN_PAGE_HASH_BITS, pair);
	return tchan_page_hashes ? 0 : -ENOMEM;
}

void tchan_address_hash_stop(void)
{
	free_percpu(tchan_page_hashes);
	tchan_page_hashes = NULL;
}
