// SPDX-License-Identifier: GPL-2.0
/*
 * The rings' heads and the call sites' ids are in the hibernation image, so the reserved RAM has
 * to come back exactly as it was at the snapshot. It is copied to its shadow just before, and
 * back just after, while one CPU runs with interrupts off. In between it is "away": an NMI or a
 * tracepoint may still call the recorder, whose records are then refused and counted.
 *
 * The kernel stops in the same way to enter a sleep state, or to restore an image as a test, and
 * does not say which it is. The same steps are right for each.
 */
#include <linux/suspend.h>
#include <linux/syscore_ops.h>

#include "base/compat.h"
#include "base/trouble.h"
#include "channel/storage.h"
#include "memory/bank.h"
#include "memory/offsets.h"
#include "memory/run.h"
#include "memory/shadow.h"
#include "ram/region.h"
#include "hibernation.h"

/* The bits of @state. */
enum { PREPARED, SNAPSHOT_TAKEN, PARKED, SAVED };

static unsigned long state;

static int leave_reserved_ram(TCHAN_COMPAT_SYSCORE_ARGS)
{
	if (!test_bit(PREPARED, &state))
		return 0;
	/* The firmware is about to switch the machine off, and no other hook will run. */
	if (test_bit(SNAPSHOT_TAKEN, &state))
		tchan_run_end(TCHAN_ENDING_SHUTDOWN, NULL);
	set_bit(PARKED, &state);
	tchan_bank_set_away(true);
	tchan_storage_park();
	tchan_bank_flush(&tchan_live_bank);
	tchan_shadow_save();
	/* The copy before the bit, for a crash in an NMI. */
	barrier();
	set_bit(SAVED, &state);
	return 0;
}

static bool return_to_reserved_ram(void)
{
	if (!test_and_clear_bit(PARKED, &state))
		return false;
	if (test_and_clear_bit(SAVED, &state) && !tchan_shadow_restore())
		tchan_storage_define_again();
	tchan_bank_set_away(false);
	tchan_offsets_catch_up();
	tchan_storage_unpark();
	tchan_run_go_on();
	return true;
}

static void resumed(TCHAN_COMPAT_SYSCORE_ARGS)
{
	if (!return_to_reserved_ram())
		return;
	set_bit(SNAPSHOT_TAKEN, &state);
	tchan_run_note_snapshot(true);
}

void tchan_hibernation_interrupt(void)
{
	return_to_reserved_ram();
}

/* These are registered after the timekeeper's, so the clocks run during both. */
static TCHAN_COMPAT_SYSCORE(syscore, .suspend = leave_reserved_ram, .resume = resumed);

static int power_changed(struct notifier_block *block, unsigned long event, void *unused)
{
	if (event == PM_HIBERNATION_PREPARE) {
		tchan_shadow_create();
		set_bit(PREPARED, &state);
	} else if (event == PM_POST_HIBERNATION) {
		if (!test_and_clear_bit(PREPARED, &state))
			tchan_trouble("loaded during a hibernation; reload the module");
		clear_bit(SNAPSHOT_TAKEN, &state);
		tchan_run_note_snapshot(false);
		tchan_shadow_finish();
	}
	return NOTIFY_OK;
}

static struct notifier_block power_notifier = { .notifier_call = power_changed };

static bool is_needed(void)
{
	return IS_ENABLED(CONFIG_HIBERNATION) && tchan_region.base;
}

int tchan_hibernation_init(void)
{
	if (!is_needed())
		return 0;
	register_syscore(&syscore);
	register_pm_notifier(&power_notifier);
	return 0;
}

void tchan_hibernation_exit(void)
{
	if (!is_needed())
		return;
	unregister_pm_notifier(&power_notifier);
	unregister_syscore(&syscore);
	tchan_shadow_finish();
}
