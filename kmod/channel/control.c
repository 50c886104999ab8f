// SPDX-License-Identifier: GPL-2.0
#include "write/site.h"
#include "control.h"
#include "enable.h"

/* Never held while waiting for sysfs, so that its files can take it. */
static DEFINE_MUTEX(control_lock);

static bool is_mask(enum tchan_setting setting)
{
	return setting == TCHAN_SETTING_MASK || setting == TCHAN_SETTING_STACK_MASK;
}

int tchan_control_parse(const struct tchan_state *state, enum tchan_setting setting,
			const char *text, struct tchan_mask_edit *edit, struct tchan_text *why)
{
	enum tchan_on_check action = TCHAN_CHECK_RECORD;
	enum tchan_level level = TCHAN_OFF;
	int err;

	if (is_mask(setting))
		return tchan_parse_mask(text, state->groups, edit, why);
	if (setting == TCHAN_SETTING_ON_CHECK) {
		err = tchan_parse_on_check(text, &action, why);
		*edit = (struct tchan_mask_edit){ .set = action };
	} else {
		err = tchan_parse_level(text, &level, why);
		*edit = (struct tchan_mask_edit){ .set = level };
	}
	return err;
}

const char *tchan_control_futility(const struct tchan_state *state, enum tchan_setting setting,
				   const struct tchan_mask_edit *edit)
{
	const bool silent = state->driver && state->driver->flags & TCHAN_NO_ECHO;

	if (setting == TCHAN_SETTING_ECHO_LEVEL && edit->set >= TCHAN_ERR && silent)
		return "this channel never echoes, since printing would make it record more";
	if (setting != TCHAN_SETTING_ON_CHECK || edit->set == TCHAN_CHECK_RECORD)
		return NULL;
	if (state->builtin && !state->vital)
		return "this channel has no checks that could fail";
	if (edit->set == TCHAN_CHECK_WARN && state->vital)
		return "this channel's failed checks are WARNs already";
	if (edit->set == TCHAN_CHECK_PANIC && state->vital)
		return "to panic at a WARN, use the sysctl kernel.panic_on_warn";
	if (edit->set == TCHAN_CHECK_WARN && silent)
		return "this channel never prints, since that would make it record more";
	return NULL;
}

u64 tchan_control_in_force(const struct tchan_state *state, enum tchan_setting setting)
{
	const u64 own = tchan_control_get(state, setting);

	if (setting == TCHAN_SETTING_MASK)
		return own | READ_ONCE(state->claimed.mask);
	if (setting == TCHAN_SETTING_LEVEL)
		return max_t(u64, own, READ_ONCE(state->claimed.level));
	return own;
}

static void set_gates(struct tchan_channel *chan, u64 mask, enum tchan_level most)
{
	unsigned int level;

	for (level = TCHAN_ERR; level <= TCHAN_VERBOSE; level++)
		WRITE_ONCE(chan->gate[level - TCHAN_ERR], level <= most ? mask : 0);
	WRITE_ONCE(chan->gate_level, most);
}

void tchan_control_let_echo(struct tchan_channel *chan)
{
	set_gates(chan, U64_MAX, TCHAN_WARN);
	WRITE_ONCE(chan->gate_level, TCHAN_INFO);
}

/* The bits of the levels from TCHAN_ERR to @most. */
static u8 levels_up_to(enum tchan_level most)
{
	return most < TCHAN_ERR ? 0 : 2 * TCHAN_LEVEL_BIT(most) - 1;
}

/* Stacks and echoes are the slow path's work. */
static u8 direct_levels(const u64 *settings)
{
	if (settings[TCHAN_SETTING_STACK_MASK])
		return 0;
	if (settings[TCHAN_SETTING_ECHO_LEVEL] < TCHAN_ERR)
		return TCHAN_SLOW_BIT - 1;
	return TCHAN_ANY_LEVEL_BIT - 2 * TCHAN_LEVEL_BIT(settings[TCHAN_SETTING_ECHO_LEVEL]);
}

static void apply(struct tchan_state *state)
{
	const enum tchan_level recorded = tchan_control_in_force(state, TCHAN_SETTING_LEVEL);
	struct tchan_channel *chan = state->driver;
	enum tchan_level echoed;

	if (!chan)
		return;
	if (chan->flags & TCHAN_NO_ECHO)
		WRITE_ONCE(state->settings[TCHAN_SETTING_ECHO_LEVEL], TCHAN_OFF);
	/* What the driver wants in the kernel log gets there, also when it is not recorded. */
	echoed = min_t(u64, chan->echo_level, state->settings[TCHAN_SETTING_ECHO_LEVEL]);
	WRITE_ONCE(state->only_echoed, levels_up_to(echoed) & ~levels_up_to(recorded));
	/* The writer before its use. Pairs with tchan_record_is_direct(). */
	smp_store_release(&chan->direct, direct_levels(state->settings));
	set_gates(chan, tchan_control_in_force(state, TCHAN_SETTING_MASK), max(recorded, echoed));
	if (chan->changed)
		chan->changed(chan);
}

void tchan_control_set(struct tchan_state *state, enum tchan_setting setting,
		       const struct tchan_mask_edit *edit)
{
	mutex_lock(&control_lock);
	WRITE_ONCE(state->settings[setting], (state->settings[setting] & edit->keep) | edit->set);
	state->chosen |= BIT(setting);
	apply(state);
	mutex_unlock(&control_lock);
}

void tchan_control_claim(struct tchan_state *state, u64 mask, enum tchan_level level)
{
	mutex_lock(&control_lock);
	WRITE_ONCE(state->claimed.mask, mask);
	WRITE_ONCE(state->claimed.level, level);
	apply(state);
	mutex_unlock(&control_lock);
}

static bool has_group(const struct tchan_state *state, u64 mask, const char *name)
{
	unsigned int bit;

	for (bit = 0; bit < TCHAN_MAX_GROUPS; bit++)
		if (state->groups[bit] && !strcmp(state->groups[bit], name))
			return mask & BIT_ULL(bit);
	return false;
}

/* A setting of @from, as @state would have it. */
static u64 translate(const struct tchan_state *state, const struct tchan_state *from,
		     enum tchan_setting setting)
{
	unsigned int bit;
	u64 mask = 0;

	if (!is_mask(setting))
		return from->settings[setting];
	for (bit = 0; bit < TCHAN_MAX_GROUPS; bit++)
		if (state->groups[bit] &&
		    has_group(from, from->settings[setting], state->groups[bit]))
			mask |= BIT_ULL(bit);
	return mask;
}

void tchan_control_inherit(struct tchan_state *state, const struct tchan_state *from)
{
	unsigned int setting;

	mutex_lock(&control_lock);
	for (setting = 0; setting < TCHAN_NR_SETTINGS; setting++)
		state->settings[setting] = translate(state, from, setting);
	state->chosen = from->chosen;
	mutex_unlock(&control_lock);
}

void tchan_control_attach(struct tchan_state *state, struct tchan_channel *chan,
			  const struct tchan_state *base)
{
	const struct tchan_channel_def *def = (const void *)(state->definition + 1);
	enum tchan_level level = chan->level ?: TCHAN_INFO;
	u64 defaults[TCHAN_NR_SETTINGS] = {
		[TCHAN_SETTING_MASK] = chan->mask & def->groups,
		[TCHAN_SETTING_STACK_MASK] = chan->stack_mask & def->groups,
		[TCHAN_SETTING_ECHO_LEVEL] = chan->echo_level ?: TCHAN_OFF,
		[TCHAN_SETTING_ON_CHECK] = chan->on_check,
	};
	unsigned int setting;

	tchan_enable_apply(state->name, state->groups, &defaults[TCHAN_SETTING_MASK], &level);
	defaults[TCHAN_SETTING_LEVEL] = level;

	mutex_lock(&control_lock);
	for (setting = 0; setting < TCHAN_NR_SETTINGS; setting++) {
		if (base && base->chosen & BIT(setting))
			defaults[setting] = translate(state, base, setting);
		if (!(state->chosen & BIT(setting)))
			WRITE_ONCE(state->settings[setting], defaults[setting]);
	}
	state->driver = chan;
	WRITE_ONCE(chan->writer, state->writers);
	/* The state before its use. Pairs with tchan_record_state(). */
	smp_store_release(&chan->state, state);
	apply(state);
	mutex_unlock(&control_lock);
}

void tchan_control_detach(struct tchan_state *state)
{
	struct tchan_channel *chan = state->driver;

	mutex_lock(&control_lock);
	set_gates(chan, 0, 0);
	if (chan->changed)
		chan->changed(chan);
	/* chan->writer stays, for a call that has just seen chan->direct. */
	WRITE_ONCE(chan->direct, 0);
	WRITE_ONCE(chan->state, NULL);
	tchan_control_let_echo(chan);
	state->driver = NULL;
	mutex_unlock(&control_lock);
}
