// SPDX-License-Identifier: GPL-2.0
#include "append.h"

bool tchan_ring_append_long(struct tchan_percpu __percpu *pcpu, const struct tchan_site *site,
			    const u64 *payload, size_t size)
{
	return __tchan_ring_append_long(pcpu, site, payload, size);
}
