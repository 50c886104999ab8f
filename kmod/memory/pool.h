/* SPDX-License-Identifier: GPL-2.0 */
/* The blocks that rings are made of. Callers hold tchan_rings_lock; for writing to change it. */
#ifndef _TCHAN_POOL_H
#define _TCHAN_POOL_H

#include <linux/types.h>

struct tchan_block;
struct tchan_chunk;

/* A block that is not in use, or NULL. A @reserved one is in reserved RAM. May sleep. */
struct tchan_block *tchan_pool_get(bool reserved, int node);

/* @block may be NULL. */
void tchan_pool_put(struct tchan_block *block);

/* How many more blocks there are to get. */
size_t tchan_pool_room(bool reserved);

/* Makes room for @blocks in ordinary memory, beyond max_mem if need be. */
void tchan_pool_overdraw(size_t blocks);

/* A page of reserved RAM that is no ring's, such as for a channel's definition; or NULL. */
struct tchan_chunk *tchan_pool_get_page(void);
void tchan_pool_put_page(struct tchan_chunk *page);

/* From now on, what is put back into reserved RAM stays there, for the next run to read. */
void tchan_pool_preserve(void);

/* Writes back the blocks in reserved RAM that have changed. Needs no lock; one caller. */
void tchan_pool_write_back(void);

/* In bytes. */
u64 tchan_pool_used(void);
u64 tchan_pool_limit(void);

int tchan_pool_init(void);
void tchan_pool_exit(void);

#endif /* _TCHAN_POOL_H */
