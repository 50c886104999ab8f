// SPDX-License-Identifier: GPL-2.0
#include "gate.h"

unsigned long tchan_awake_triggers;

static void set_gates(struct tchan_channel *chan, u64 mask, enum tchan_level most)
{
	unsigned int level;

	for (level = TCHAN_ERR; level <= TCHAN_VERBOSE; level++) {
		const u64 open = level <= most ? mask : 0;

		WRITE_ONCE(chan->gate[level - TCHAN_ERR], open);
		WRITE_ONCE(chan->folded[level - TCHAN_ERR], __tchan_fold(open));
	}
	WRITE_ONCE(chan->gate_level, most);
}

void tchan_gates_let_echo(struct tchan_channel *chan)
{
	WRITE_ONCE(chan->slow, ~0UL);
	WRITE_ONCE(chan->special, ~0UL);
	set_gates(chan, U64_MAX, TCHAN_WARN);
	WRITE_ONCE(chan->gate_level, TCHAN_INFO);
}

/* The bits of the levels from TCHAN_ERR to @most. */
static u8 levels_up_to(enum tchan_level most)
{
	return most < TCHAN_ERR ? 0 : 2 * TCHAN_LEVEL_BIT(most) - 1;
}

/* Only the slow path saves stacks, echoes, fills the refuge and asks the triggers. */
void tchan_gates_route(struct tchan_core *core)
{
	const bool has_info = tchan_setting_in_force(core, TCHAN_SETTING_LEVEL) >= TCHAN_INFO;
	const unsigned long special = TCHAN_SLOW_TRAIT | tchan_triggers_of(core) |
				      levels_up_to(core->settings[TCHAN_SETTING_ECHO_LEVEL]) |
				      (core->has_errors ? TCHAN_GRAVE_TRAITS : 0) |
				      (has_info ? 0 : TCHAN_UNGATED_TRAIT);
	const u64 stacked = core->settings[TCHAN_SETTING_STACK_MASK];
	struct tchan_channel *chan = core->driver;

	lockdep_assert_held(&tchan_channels_lock);
	if (!chan)
		return;
	WRITE_ONCE(chan->stacked, stacked);
	/* chan->percpu before its use. Pairs with tchan_record_is_direct(). */
	smp_store_release(&chan->special, special);
	/* The same. */
	smp_store_release(&chan->slow, stacked ? ~0UL : special);
}

void tchan_gates_update(struct tchan_core *core)
{
	const enum tchan_level recorded = tchan_setting_in_force(core, TCHAN_SETTING_LEVEL);
	struct tchan_channel *chan = core->driver;
	enum tchan_level echoed;

	lockdep_assert_held(&tchan_channels_lock);
	if (!chan)
		return;
	if (chan->flags & TCHAN_NO_ECHO)
		WRITE_ONCE(core->settings[TCHAN_SETTING_ECHO_LEVEL], TCHAN_OFF);
	/* What the driver wants in the kernel log gets there, also when it is not recorded. */
	echoed = min_t(u64, chan->echo_level, core->settings[TCHAN_SETTING_ECHO_LEVEL]);
	WRITE_ONCE(core->only_echoed, levels_up_to(echoed) & ~levels_up_to(recorded));
	tchan_gates_route(core);
	set_gates(chan, tchan_setting_in_force(core, TCHAN_SETTING_MASK), max(recorded, echoed));
	if (chan->changed)
		chan->changed(chan);
}

void tchan_gates_attach(struct tchan_core *core, struct tchan_channel *chan)
{
	lockdep_assert_held(&tchan_channels_lock);
	core->driver = chan;
	WRITE_ONCE(chan->percpu, core->percpu);
	/* The core before its use. Pairs with tchan_core_of(). */
	smp_store_release(&chan->core, core);
	tchan_gates_update(core);
}

void tchan_gates_detach(struct tchan_core *core)
{
	struct tchan_channel *chan = core->driver;

	lockdep_assert_held(&tchan_channels_lock);
	set_gates(chan, 0, 0);
	if (chan->changed)
		chan->changed(chan);
	/* chan->percpu stays, for a call that has just seen one of these. */
	WRITE_ONCE(chan->slow, ~0UL);
	WRITE_ONCE(chan->special, ~0UL);
	WRITE_ONCE(chan->core, NULL);
	tchan_gates_let_echo(chan);
	core->driver = NULL;
}
