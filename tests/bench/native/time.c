// SPDX-License-Identifier: GPL-2.0
/*
 * Times the module's own writer on the host's CPUs, beside a loop that only stores a
 * timestamp and the values. Unlike a count of instructions, this sees cache misses.
 */
#include <err.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#include "kernel.h"

#include "lib/image/chunk.h"
#include "write/record.c"	/* NOLINT(bugprone-suspicious-include) */
#include "ring/append.c"	/* NOLINT(bugprone-suspicious-include) */
#include "ring/head.c"	/* NOLINT(bugprone-suspicious-include) */
#include "ring/ring.c"	/* NOLINT(bugprone-suspicious-include) */

#define NR_BLOCKS	256
#define MAX_THREADS	2
/*
 * Reading the clock around one record would take longer than the record. But the host's timer
 * interrupts one batch of 64 in a thousand, which would make the 99.9th percentile a coin toss.
 */
#define BATCH		16
#define NR_BATCHES	800000
/* The two writers take turns, so that both meet the same moods of the host. */
#define TURN		4000

enum { OURS, BARE, NR_WRITERS };

struct cpu {
	struct tchan_channel channel;
	struct tchan_core core;
	struct tchan_percpu pcpu;
	struct task_struct task;
	u8 *bare_ring;
	size_t bare_offset;
	u64 *ticks[NR_WRITERS];
} ____cacheline_aligned;

atomic64_t tchan_ring_holds;
u16 tchan_fast_limit = TCHAN_FAST_LIMIT;
struct tchan_clock_state tchan_clock ____cacheline_aligned;
static pthread_barrier_t turn_begins;
static double ns_per_tick;

u64 tchan_clock_at(u64 ticks)
{
	return ktime_get_mono_fast_ns();
}

/* What an update of the timekeeper does. */
static void draw_line(void)
{
	const u64 ns = ktime_get_mono_fast_ns();
	const struct tchan_clock_line line = {
		tchan_arch_counter(), ns, (u64)(ns_per_tick * BIT(TCHAN_SLOPE_SHIFT))
	};

	tchan_clock_publish(&line, (u64)(TCHAN_SPAN_NS / ns_per_tick));
}

void tchan_site_plan(struct tchan_site *site)
{
}

void tchan_site_intern(struct tchan_site *site, bool packed)
{
	site->stem = tchan_head_stem(TCHAN_ID_FIRST_SITE, tchan_site_packed_size(site));
	site->short_span = (u64)(TCHAN_SHORT_SPAN_NS / ns_per_tick);
	__atomic_store_n(&site->ready, true, __ATOMIC_RELEASE);
	__atomic_store_n(&site->traits, 0, __ATOMIC_RELEASE);
}

size_t tchan_site_packed_size(const struct tchan_site *site)
{
	return sizeof(int) + sizeof(u64);
}

enum tchan_level tchan_call_level(const struct tchan_call *call)
{
	abort();
}

bool tchan_hold_forbids(struct tchan_held *held, u32 nr_blocks, u64 head,
			enum tchan_urgency urgency)
{
	abort();
}

static void *allocate(size_t size)
{
	void *memory = aligned_alloc(TCHAN_BLOCK_SIZE, ALIGN(size, TCHAN_BLOCK_SIZE));

	if (!memory)
		err(EXIT_FAILURE, "no memory");
	return memset(memory, 0, size);
}

static void prepare(struct cpu *cpu)
{
	struct tchan_ring *ring = allocate(sizeof(*ring) + NR_BLOCKS * sizeof(ring->slots[0]));
	u8 *blocks = allocate((size_t)NR_BLOCKS * TCHAN_BLOCK_SIZE);

	ring->head = 1;
	ring->nr_blocks = NR_BLOCKS;
	for (size_t i = 0; i < NR_BLOCKS; i++) {
		ring->slots[i].state = TCHAN_SLOT_CLOSED;
		ring->slots[i].block = (void *)(blocks + i * TCHAN_BLOCK_SIZE);
	}
	cpu->pcpu = (struct tchan_percpu){ &tchan_closed_slot, ring, .alarm = TCHAN_NO_ALARM };
	cpu->core.percpu = &cpu->pcpu;
	cpu->channel = (struct tchan_channel){ .gate[TCHAN_INFO - TCHAN_ERR] = 1, .slow = ~0UL,
					       .special = ~0UL, .percpu = &cpu->pcpu,
					       .core = &cpu->core };
	cpu->bare_ring = allocate((size_t)NR_BLOCKS * TCHAN_BLOCK_SIZE);
	cpu->bare_offset = 0;
	for (int writer = 0; writer < NR_WRITERS; writer++)
		cpu->ticks[writer] = allocate(NR_BATCHES * sizeof(u64));
}

static noinline void write_ours(struct cpu *cpu, u64 value)
{
	for (int i = 0; i < BATCH; i++)
		/* NOLINTNEXTLINE(bugprone-branch-clone) */
		tchan_info(&cpu->channel, 1, "q=%d bytes=%llu", i, value);
}

static noinline void write_bare(struct cpu *cpu, u64 value)
{
	const size_t size = 2 * sizeof(u64) + sizeof(int);

	for (int i = 0; i < BATCH; i++) {
		u8 *to = cpu->bare_ring + cpu->bare_offset;

		*(u64 *)to = tchan_arch_counter();
		*(u64 *)(to + sizeof(u64)) = value;
		*(int *)(to + 2 * sizeof(u64)) = i;
		cpu->bare_offset += size;
		if (cpu->bare_offset + size > (size_t)NR_BLOCKS * TCHAN_BLOCK_SIZE)
			cpu->bare_offset = 0;
	}
}

static u64 ordered_ticks(void)
{
	asm volatile("lfence" : : : "memory");
	return tchan_arch_counter();
}

static void *run(void *context)
{
	struct cpu *cpu = context;

	current = &cpu->task;
	for (size_t first = 0; first < NR_BATCHES; first += TURN) {
		for (int writer = 0; writer < NR_WRITERS; writer++) {
			if (pthread_barrier_wait(&turn_begins))
				draw_line();
			for (size_t batch = first; batch < first + TURN; batch++) {
				const u64 start = ordered_ticks();

				(writer == OURS ? write_ours : write_bare)(cpu, batch);
				cpu->ticks[writer][batch] = ordered_ticks() - start;
			}
		}
	}
	return NULL;
}

static void check_stored(const struct cpu *cpu)
{
	const struct tchan_block *newest = cpu->pcpu.slot->block;

	for (size_t i = 0; i < NR_BLOCKS; i++)
		if (!tchan_block_intact(cpu->pcpu.ring->slots[i].block, TCHAN_BLOCK_SIZE))
			errx(EXIT_FAILURE, "a block is not intact");
	if (cpu->pcpu.refused ||
	    newest->first + TCHAN_COMMIT_RECORDS(newest->commit) != (u64)NR_BATCHES * BATCH)
		errx(EXIT_FAILURE, "not every record was stored");
}

static int compare_ticks(const void *a, const void *b)
{
	return (*(const u64 *)a > *(const u64 *)b) - (*(const u64 *)a < *(const u64 *)b);
}

/* Of the slowest thread. */
static void report(const struct cpu *cpus, int nr_threads, int writer)
{
	const char *name = writer == OURS ? "native" : "bare";
	u64 median = 0, tail = 0;

	for (int i = 0; i < nr_threads; i++) {
		u64 *ticks = cpus[i].ticks[writer];

		qsort(ticks, NR_BATCHES, sizeof(*ticks), compare_ticks);
		median = tchan_max(median, ticks[NR_BATCHES / 2]);
		tail = tchan_max(tail, ticks[NR_BATCHES - NR_BATCHES / 1000]);
	}
	printf("figure %s_%d_p50 %.2f\n", name, nr_threads, (double)median * ns_per_tick / BATCH);
	printf("figure %s_%d_p999 %.2f\n", name, nr_threads, (double)tail * ns_per_tick / BATCH);
}

static void measure(int nr_threads)
{
	static struct cpu cpus[MAX_THREADS];
	pthread_t threads[MAX_THREADS];

	pthread_barrier_init(&turn_begins, NULL, nr_threads);
	for (int i = 0; i < nr_threads; i++) {
		prepare(&cpus[i]);
		if (pthread_create(&threads[i], NULL, run, &cpus[i]))
			errx(EXIT_FAILURE, "cannot start a thread");
	}
	for (int i = 0; i < nr_threads; i++) {
		pthread_join(threads[i], NULL);
		check_stored(&cpus[i]);
	}
	pthread_barrier_destroy(&turn_begins);
	report(cpus, nr_threads, OURS);
	report(cpus, nr_threads, BARE);
}

static void calibrate(void)
{
	const u64 ns = ktime_get_mono_fast_ns(), ticks = tchan_arch_counter();

	sleep(1);
	ns_per_tick = (double)(ktime_get_mono_fast_ns() - ns);
	ns_per_tick /= (double)(tchan_arch_counter() - ticks);
	draw_line();
}

int main(void)
{
	calibrate();
	for (int nr_threads = 1; nr_threads <= MAX_THREADS; nr_threads++)
		measure(nr_threads);
	return 0;
}
