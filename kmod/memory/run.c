// SPDX-License-Identifier: GPL-2.0
#include <linux/ktime.h>
#include <linux/panic.h>
#include <linux/percpu.h>
#include <linux/random.h>
#include <linux/sched/clock.h>
#include <linux/utsname.h>

#include "base/fast_path.h"
#include "base/kernel_file.h"
#include "bank.h"
#include "offsets.h"
#include "run.h"

/* The freeze is one word, since an NMI may change it. The time of that is in its upper bits. */
#define FREEZE_REASON		GENMASK(2, 0)
#define FREEZE_IS_PAUSE		BIT(3)
#define FREEZE_TIME_SHIFT	4

static atomic64_t freeze_state;
static bool panicking;
static u64 latest_freeze;
static u64 latest_freeze_wall_ns;
static u64 kept_freeze_ns;
static u64 waiting_freeze_ns;

static atomic_t untraced_channels;
static atomic_t unnamed_channels;
static atomic_t unlisted_modules;
static unsigned long coming_taint;
static atomic64_t evicted_channels;
static atomic64_t evicted_records;
static DEFINE_PER_CPU(u64, dictionary_misses);
static DEFINE_PER_CPU(u64, frozen_refusals);
static DEFINE_PER_CPU(u64, held_refusals);

/* The ending that the next boot is to read. It is a reset until a hook says otherwise. */
static atomic_t ending = ATOMIC_INIT(TCHAN_ENDING_RESET);
static u64 end_ns;
static char panic_message[sizeof_field(struct tchan_run, message)];
static bool after_snapshot;
static atomic_t news;

static struct {
	atomic_t count;
	atomic_t open;	/* the machine is not known to have survived it */
	u64 time_ns;
	u64 wall_ns;
	char reason[sizeof_field(struct tchan_run, oops)];
} oops;

/* The trigger that has caused the freeze at @frozen_ns. */
static struct {
	u64 frozen_ns;
	struct tchan_trigger_note note;
} trigger;

/* The members that do not change during the run. */
static struct tchan_run identity;

/* Without reserved RAM, the header is saved here, for a dump of memory to have it. */
static u8 header_page[TCHAN_BLOCK_SIZE] __aligned(TCHAN_BLOCK_SIZE);
static struct tchan_bank lone_header = {
	.base = header_page,
	.header.version = TCHAN_FORMAT_VERSION,
};

static void announce(void);

enum tchan_frozen tchan_run_frozen(void)
{
	return atomic64_read(&freeze_state) & FREEZE_REASON;
}

u64 tchan_run_frozen_since(void)
{
	const u64 state = atomic64_read(&freeze_state);

	return state & FREEZE_REASON ? state >> FREEZE_TIME_SHIFT : 0;
}

/* Moves from @old to frozen for @reason, or to thawed. If that is not the state, @old gets it. */
static bool try_change(s64 *old, u64 reason)
{
	const u64 new = ktime_get_mono_fast_ns() << FREEZE_TIME_SHIFT | reason;
	bool frozen;

	if (!atomic64_try_cmpxchg(&freeze_state, old, new))
		return false;
	if (reason) {
		WRITE_ONCE(latest_freeze, new);
		WRITE_ONCE(latest_freeze_wall_ns, (new >> FREEZE_TIME_SHIFT) + tchan_wall_offset());
	}

	/* The slow path is the one that refuses. Of two callers, the last to look decides. */
	do {
		frozen = tchan_run_frozen();
		tchan_fast_path_block(frozen);
	} while (frozen != !!tchan_run_frozen());
	announce();
	return true;
}

bool tchan_run_freeze(enum tchan_frozen reason)
{
	s64 state = atomic64_read(&freeze_state);

	if (reason == TCHAN_FROZEN_PANIC)
		WRITE_ONCE(panicking, true);
	for (;;) {
		if (!(state & FREEZE_REASON)) {
			if (try_change(&state, reason))
				return true;
		} else if (!(state & FREEZE_IS_PAUSE) ||
			   atomic64_try_cmpxchg(&freeze_state, &state, state & ~FREEZE_IS_PAUSE)) {
			return false;
		}
	}
}

bool tchan_run_is_panicking(void)
{
	return READ_ONCE(panicking);
}

bool tchan_run_freeze_for(const struct tchan_trigger_note *note)
{
	const bool was_paused = atomic64_read(&freeze_state) & FREEZE_IS_PAUSE;

	if (!tchan_run_freeze(TCHAN_FROZEN_TRIGGER) && !was_paused)
		return false;
	/* Only a reader that has stalled since an earlier freeze can see it torn. */
	data_race(trigger.note = *note);
	/* The note before its time. Pairs with describe_freeze(). */
	smp_store_release(&trigger.frozen_ns, tchan_run_frozen_since());
	announce();
	return true;
}

void tchan_run_thaw(void)
{
	s64 state = atomic64_read(&freeze_state);

	while (state & FREEZE_REASON && !try_change(&state, TCHAN_THAWED))
		;
}

void tchan_run_pause(void)
{
	s64 state = atomic64_read(&freeze_state);

	while (!(state & FREEZE_REASON) && !try_change(&state, TCHAN_FROZEN_OOPS | FREEZE_IS_PAUSE))
		;
}

void tchan_run_resume(void)
{
	s64 state = atomic64_read(&freeze_state);

	if (state & FREEZE_IS_PAUSE)
		try_change(&state, TCHAN_THAWED);
}

void tchan_run_note_kept(u64 frozen_ns)
{
	if (frozen_ns != READ_ONCE(latest_freeze) >> FREEZE_TIME_SHIFT)
		return;
	WRITE_ONCE(kept_freeze_ns, frozen_ns);
	announce();
}

void tchan_run_note_waiting(u64 frozen_ns)
{
	WRITE_ONCE(waiting_freeze_ns, frozen_ns);
	announce();
}

void tchan_run_count_refusal(void)
{
	this_cpu_inc(frozen_refusals);
}

void tchan_run_count_held_refusal(bool at_once)
{
	this_cpu_inc(held_refusals);
	if (at_once)
		announce();
}

void tchan_run_count_dictionary_miss(void)
{
	this_cpu_inc(dictionary_misses);
}

void tchan_run_count_eviction(u64 records)
{
	atomic64_inc(&evicted_channels);
	atomic64_add(records, &evicted_records);
}

void tchan_run_count_untraced(void)
{
	atomic_inc(&untraced_channels);
	announce();
}

void tchan_run_count_unnamed(int change)
{
	atomic_add(change, &unnamed_channels);
	announce();
}

void tchan_run_count_unlisted(int change)
{
	atomic_add(change, &unlisted_modules);
	announce();
}

void tchan_run_note_taint(unsigned int flag)
{
	if (flag < TAINT_FLAGS_COUNT && !test_taint(flag) && !test_and_set_bit(flag, &coming_taint))
		announce();
}

static u64 taint(void)
{
	u64 flags = READ_ONCE(coming_taint);
	unsigned int flag;

	for (flag = 0; flag < TAINT_FLAGS_COUNT; flag++)
		if (test_taint(flag))
			flags |= BIT_ULL(flag);
	return flags;
}

const struct tchan_bank *tchan_run_home(void)
{
	return tchan_live_bank.base ? &tchan_live_bank : &lone_header;
}

u32 tchan_run_number(void)
{
	return tchan_run_home()->number;
}

static void describe_freeze(struct tchan_run *run, u64 state)
{
	run->frozen = state & FREEZE_REASON;
	run->frozen_ns = state >> FREEZE_TIME_SHIFT;
	run->frozen_wall_ns = READ_ONCE(latest_freeze_wall_ns);
	/* Pairs with tchan_run_freeze_for(). */
	if (run->frozen && smp_load_acquire(&trigger.frozen_ns) == run->frozen_ns)
		/* As there. */
		data_race(run->trigger = trigger.note);
}

void tchan_run_describe_freeze(struct tchan_run *run)
{
	describe_freeze(run, READ_ONCE(latest_freeze));
}

static void describe_oops(struct tchan_run *run)
{
	run->oopses = atomic_read(&oops.count);
	run->oops_ns = READ_ONCE(oops.time_ns);
	run->oops_wall_ns = READ_ONCE(oops.wall_ns);
	/* If this is being written, its writer will save the header again. */
	data_race(memcpy(run->oops, oops.reason, sizeof(run->oops) - 1));
	if (run->oops_ns && !atomic_read(&oops.open))
		run->flags |= TCHAN_RUN_OOPS_SURVIVED;
}

void tchan_run_describe(struct tchan_run *run)
{
	unsigned int cpu;

	*run = identity;
	describe_freeze(run, atomic64_read(&freeze_state));
	if (run->frozen && run->frozen_ns == READ_ONCE(kept_freeze_ns))
		run->flags |= TCHAN_RUN_FREEZE_KEPT;
	if (run->frozen && run->frozen_ns == READ_ONCE(waiting_freeze_ns))
		run->flags |= TCHAN_RUN_OOPS_WAITING;
	describe_oops(run);
	run->untraced_channels = atomic_read(&untraced_channels);
	run->unnamed_channels = atomic_read(&unnamed_channels);
	run->unlisted_modules = atomic_read(&unlisted_modules);
	run->taint = taint();
	run->wall_offset_ns = tchan_wall_offset();
	run->dmesg_offset_ns = local_clock() - ktime_get_mono_fast_ns();
	run->evicted_channels = atomic64_read(&evicted_channels);
	run->evicted_records = atomic64_read(&evicted_records);
	for_each_possible_cpu(cpu) {
		run->dictionary_misses += READ_ONCE(per_cpu(dictionary_misses, cpu));
		run->frozen_refusals += READ_ONCE(per_cpu(frozen_refusals, cpu));
		run->held_refusals += READ_ONCE(per_cpu(held_refusals, cpu));
	}
}

static bool is_final(enum tchan_ending how)
{
	return how == TCHAN_ENDING_PANIC || how == TCHAN_ENDING_EMERGENCY;
}

static void describe_ending(struct tchan_run *run)
{
	run->ending = atomic_read(&ending);
	run->end_ns = run->ending == TCHAN_ENDING_RESET ? ktime_get_mono_fast_ns() :
							  READ_ONCE(end_ns);
	if (READ_ONCE(after_snapshot))
		run->flags |= TCHAN_RUN_HIBERNATING;
	if (run->ending == TCHAN_ENDING_PANIC) {
		/* If this is being written, its writer will save the header again. */
		data_race(memcpy(run->message, panic_message, sizeof(run->message) - 1));
	} else if (!is_final(run->ending) && run->oops_ns &&
		   !(run->flags & TCHAN_RUN_OOPS_SURVIVED)) {
		run->ending = TCHAN_ENDING_OOPS;
		run->end_ns = run->oops_ns;
		memcpy(run->message, run->oops, sizeof(run->message));
	}
}

/* Of two CPUs that save at once, the one with older news must not be the last to write. */
static void save(void)
{
	struct tchan_run run;
	int version;

	if (tchan_bank_is_away())
		return;
	do {
		version = atomic_read_acquire(&news);
		tchan_run_describe(&run);
		describe_ending(&run);
		tchan_bank_write_header(tchan_run_home(), &run);
		/* The save before the second look. Pairs with announce(). */
		smp_mb();
	} while (version != atomic_read(&news));
}

static void announce(void)
{
	atomic_inc_return(&news);
	save();
}

bool tchan_run_oops(const char *reason)
{
	const u64 now_ns = ktime_get_mono_fast_ns();
	const bool first = !atomic_xchg(&oops.open, true);

	atomic_inc(&oops.count);
	if (first) {
		/* A reader that sees it torn is followed by the save below. */
		data_race(strscpy_pad(oops.reason, reason, sizeof(oops.reason)));
		WRITE_ONCE(oops.wall_ns, now_ns + tchan_wall_offset());
		WRITE_ONCE(oops.time_ns, now_ns);
	}
	announce();
	return first;
}

void tchan_run_survived(void)
{
	atomic_set(&oops.open, false);
	announce();
}

void tchan_run_end(enum tchan_ending new, const char *message)
{
	int old = atomic_read(&ending);

	do {
		if (is_final(old))
			return;
	} while (!atomic_try_cmpxchg(&ending, &old, new));

	WRITE_ONCE(end_ns, ktime_get_mono_fast_ns());
	if (message)
		/* As in tchan_run_oops(). */
		data_race(strscpy_pad(panic_message, message, sizeof(panic_message)));
	if (!is_final(new))
		atomic_set(&oops.open, false);
	announce();
}

void tchan_run_go_on(void)
{
	atomic_cmpxchg(&ending, TCHAN_ENDING_SHUTDOWN, TCHAN_ENDING_RESET);
	announce();
}

void tchan_run_note_snapshot(bool taken)
{
	WRITE_ONCE(after_snapshot, taken);
	announce();
}

void tchan_run_heartbeat(void)
{
	save();
}

int tchan_run_init(void)
{
	lone_header.number = get_random_u32() | 1;
	identity.start_ns = ktime_get_ns();
	identity.start_wall_ns = ktime_get_real_ns();
	tchan_read_boot_id(identity.boot_id);
	strscpy(identity.release, init_utsname()->release, sizeof(identity.release));
	strscpy(identity.machine, init_utsname()->machine, sizeof(identity.machine));
	identity.hz = HZ;
	identity.flags = TCHAN_RUN_HAS_TAINT;
	save();
	return 0;
}

void tchan_run_exit(void)
{
	tchan_run_end(TCHAN_ENDING_UNLOAD, NULL);
}
