/* SPDX-License-Identifier: GPL-2.0 */
/* The blocks that rings are made of, in reserved RAM or in ordinary memory. */
#ifndef _TCHAN_POOL_H
#define _TCHAN_POOL_H

#include <linux/rwsem.h>
#include <linux/types.h>

struct tchan_block;

/* Held for writing to change the pool or to replace a ring. Readers of rings share it. */
extern struct rw_semaphore tchan_rings_lock;

/* Returns a block that is not in use, or NULL. With @reserved, it is in reserved RAM. */
struct tchan_block *tchan_pool_get(bool reserved, int node);

/* @block may be NULL. */
void tchan_pool_put(struct tchan_block *block);

/* Returns how many more blocks there are to get. */
size_t tchan_pool_room(bool reserved);

/* Returns how many pages of reserved RAM are left for rings and refuges, whatever max_mem is. */
size_t tchan_pool_spare_pages(void);

/* Makes room for @blocks in ordinary memory, beyond max_mem if need be. */
void tchan_pool_overdraw(size_t blocks);

/* The same two for a page that is no ring's, as for a channel's definition. max_mem is no limit. */
void *tchan_pool_get_page(bool reserved);
void tchan_pool_put_page(void *page);

/* From now on, what is put back into reserved RAM stays there, for the next run to read. */
void tchan_pool_preserve(void);

/* Writes back the blocks in reserved RAM that have changed. Only the heartbeat calls this. */
void tchan_pool_write_back(void);

/* Both are in bytes. */
u64 tchan_pool_used(void);
u64 tchan_pool_limit(void);

int tchan_pool_init(void);
void tchan_pool_exit(void);

#endif /* _TCHAN_POOL_H */
