// SPDX-License-Identifier: GPL-2.0
#include "base/arch/crash.h"
#include "open_waits.h"

#define WAIT_SIZE	TCHAN_PLACE_SIZE(tchan_wait_def)
#define LOCK_SIZE	TCHAN_PLACE_SIZE(tchan_lock_def)

static void *waits;
static void *locks;
static unsigned int write_backs_due;

static __always_inline void post(struct tchan_chunk *chunk, enum tchan_chunk_type type, u32 id,
				 const void *body, size_t size)
{
	/* Two write-backs are due, since the first may come before the stores below. */
	if (READ_ONCE(write_backs_due) != 2)
		WRITE_ONCE(write_backs_due, 2);
	tchan_place_post(chunk, type, id, body, size);
}

void tchan_open_waits_post_wait(unsigned int index, const struct tchan_wait_def *wait)
{
	post(waits + index * WAIT_SIZE, TCHAN_CHUNK_WAIT, index, wait, sizeof(*wait));
}

void tchan_open_waits_post_lock(unsigned int index, const struct tchan_lock_def *lock)
{
	post(locks + index * LOCK_SIZE, TCHAN_CHUNK_LOCK, index, lock, sizeof(*lock));
}

const struct tchan_chunk *tchan_open_waits_next(unsigned int *position,
						union tchan_open_waits_copy *copy)
{
	while (*position < TCHAN_MAX_OPEN_WAITS + TCHAN_MAX_AWAITED_LOCKS) {
		const unsigned int i = (*position)++;

		if (i < TCHAN_MAX_OPEN_WAITS ?
		    tchan_place_read(waits + i * WAIT_SIZE, WAIT_SIZE, copy) :
		    tchan_place_read(locks + (i - TCHAN_MAX_OPEN_WAITS) * LOCK_SIZE, LOCK_SIZE,
				     copy))
			return &copy->chunk;
	}
	return NULL;
}

void tchan_open_waits_write_back(void)
{
	const unsigned int due = READ_ONCE(write_backs_due);

	if (!due)
		return;
	cmpxchg(&write_backs_due, due, due - 1);
	tchan_arch_write_back(waits, TCHAN_OPEN_WAITS_SIZE);
}

void tchan_open_waits_init(void *area)
{
	waits = area;
	locks = area + TCHAN_MAX_OPEN_WAITS * WAIT_SIZE;
}
