// SPDX-License-Identifier: GPL-2.0
#include "write/site.h"
#include "enable.h"
#include "settings.h"

/* Never held while waiting for sysfs, so that its files can take it. */
static DEFINE_MUTEX(control_lock);

static bool is_mask(enum tchan_setting setting)
{
	return setting == TCHAN_SETTING_MASK || setting == TCHAN_SETTING_STACK_MASK;
}

int tchan_settings_parse(const struct tchan_core *core, enum tchan_setting setting,
			const char *text, struct tchan_mask_edit *edit, struct tchan_text *why)
{
	enum tchan_on_check action = TCHAN_CHECK_RECORD;
	enum tchan_level level = TCHAN_OFF;
	int err;

	if (is_mask(setting))
		return tchan_parse_mask(text, core->groups, edit, why);
	if (setting == TCHAN_SETTING_ON_CHECK) {
		err = tchan_parse_on_check(text, &action, why);
		*edit = (struct tchan_mask_edit){ .set = action };
	} else {
		err = tchan_parse_level(text, &level, why);
		*edit = (struct tchan_mask_edit){ .set = level };
	}
	return err;
}

const char *tchan_settings_futility(const struct tchan_core *core, enum tchan_setting setting,
				   const struct tchan_mask_edit *edit)
{
	const bool silent = core->driver && core->driver->flags & TCHAN_NO_ECHO;

	if (setting == TCHAN_SETTING_ECHO_LEVEL && edit->set >= TCHAN_ERR && silent)
		return "this channel never echoes, since printing would make it record more";
	if (setting != TCHAN_SETTING_ON_CHECK || edit->set == TCHAN_CHECK_RECORD)
		return NULL;
	if (core->builtin && !core->vital)
		return "this channel has no checks that could fail";
	if (edit->set == TCHAN_CHECK_WARN && core->vital)
		return "this channel's failed checks are WARNs already";
	if (edit->set == TCHAN_CHECK_PANIC && core->vital)
		return "to panic at a WARN, use the sysctl kernel.panic_on_warn";
	if (edit->set == TCHAN_CHECK_WARN && silent)
		return "this channel never prints, since that would make it record more";
	return NULL;
}

u64 tchan_settings_in_force(const struct tchan_core *core, enum tchan_setting setting)
{
	const u64 own = tchan_settings_get(core, setting);

	if (setting == TCHAN_SETTING_MASK)
		return own | READ_ONCE(core->claimed.mask);
	if (setting == TCHAN_SETTING_LEVEL)
		return max_t(u64, own, READ_ONCE(core->claimed.level));
	return own;
}

static void set_gates(struct tchan_channel *chan, u64 mask, enum tchan_level most)
{
	unsigned int level;

	for (level = TCHAN_ERR; level <= TCHAN_VERBOSE; level++)
		WRITE_ONCE(chan->gate[level - TCHAN_ERR], level <= most ? mask : 0);
	WRITE_ONCE(chan->gate_level, most);
}

void tchan_settings_let_echo(struct tchan_channel *chan)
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

static void apply(struct tchan_core *core)
{
	const enum tchan_level recorded = tchan_settings_in_force(core, TCHAN_SETTING_LEVEL);
	struct tchan_channel *chan = core->driver;
	enum tchan_level echoed;

	if (!chan)
		return;
	if (chan->flags & TCHAN_NO_ECHO)
		WRITE_ONCE(core->settings[TCHAN_SETTING_ECHO_LEVEL], TCHAN_OFF);
	/* What the driver wants in the kernel log gets there, also when it is not recorded. */
	echoed = min_t(u64, chan->echo_level, core->settings[TCHAN_SETTING_ECHO_LEVEL]);
	WRITE_ONCE(core->only_echoed, levels_up_to(echoed) & ~levels_up_to(recorded));
	/* The writer before its use. Pairs with tchan_record_is_direct(). */
	smp_store_release(&chan->direct, direct_levels(core->settings));
	set_gates(chan, tchan_settings_in_force(core, TCHAN_SETTING_MASK), max(recorded, echoed));
	if (chan->changed)
		chan->changed(chan);
}

void tchan_settings_set(struct tchan_core *core, enum tchan_setting setting,
		       const struct tchan_mask_edit *edit)
{
	mutex_lock(&control_lock);
	WRITE_ONCE(core->settings[setting], (core->settings[setting] & edit->keep) | edit->set);
	core->chosen |= BIT(setting);
	apply(core);
	mutex_unlock(&control_lock);
}

void tchan_settings_claim(struct tchan_core *core, u64 mask, enum tchan_level level)
{
	mutex_lock(&control_lock);
	WRITE_ONCE(core->claimed.mask, mask);
	WRITE_ONCE(core->claimed.level, level);
	apply(core);
	mutex_unlock(&control_lock);
}

static bool has_group(const struct tchan_core *core, u64 mask, const char *name)
{
	unsigned int bit;

	for (bit = 0; bit < TCHAN_MAX_GROUPS; bit++)
		if (core->groups[bit] && !strcmp(core->groups[bit], name))
			return mask & BIT_ULL(bit);
	return false;
}

/* A setting of @from, as @core would have it. */
static u64 translate(const struct tchan_core *core, const struct tchan_core *from,
		     enum tchan_setting setting)
{
	unsigned int bit;
	u64 mask = 0;

	if (!is_mask(setting))
		return from->settings[setting];
	for (bit = 0; bit < TCHAN_MAX_GROUPS; bit++)
		if (core->groups[bit] &&
		    has_group(from, from->settings[setting], core->groups[bit]))
			mask |= BIT_ULL(bit);
	return mask;
}

void tchan_settings_inherit(struct tchan_core *core, const struct tchan_core *from)
{
	unsigned int setting;

	mutex_lock(&control_lock);
	for (setting = 0; setting < TCHAN_NR_SETTINGS; setting++)
		core->settings[setting] = translate(core, from, setting);
	core->chosen = from->chosen;
	mutex_unlock(&control_lock);
}

void tchan_settings_attach(struct tchan_core *core, struct tchan_channel *chan,
			  const struct tchan_core *base)
{
	const struct tchan_channel_def *def = (const void *)(core->definition + 1);
	enum tchan_level level = chan->level ?: TCHAN_INFO;
	u64 defaults[TCHAN_NR_SETTINGS] = {
		[TCHAN_SETTING_MASK] = chan->mask & def->groups,
		[TCHAN_SETTING_STACK_MASK] = chan->stack_mask & def->groups,
		[TCHAN_SETTING_ECHO_LEVEL] = chan->echo_level ?: TCHAN_OFF,
		[TCHAN_SETTING_ON_CHECK] = chan->on_check,
	};
	unsigned int setting;

	tchan_enable_apply(core->name, core->groups, &defaults[TCHAN_SETTING_MASK], &level);
	defaults[TCHAN_SETTING_LEVEL] = level;

	mutex_lock(&control_lock);
	for (setting = 0; setting < TCHAN_NR_SETTINGS; setting++) {
		if (base && base->chosen & BIT(setting))
			defaults[setting] = translate(core, base, setting);
		if (!(core->chosen & BIT(setting)))
			WRITE_ONCE(core->settings[setting], defaults[setting]);
	}
	core->driver = chan;
	WRITE_ONCE(chan->percpu, core->percpu);
	/* The core before its use. Pairs with tchan_core_of(). */
	smp_store_release(&chan->core, core);
	apply(core);
	mutex_unlock(&control_lock);
}

void tchan_settings_detach(struct tchan_core *core)
{
	struct tchan_channel *chan = core->driver;

	mutex_lock(&control_lock);
	set_gates(chan, 0, 0);
	if (chan->changed)
		chan->changed(chan);
	/* chan->writer stays, for a call that has just seen chan->direct. */
	WRITE_ONCE(chan->direct, 0);
	WRITE_ONCE(chan->core, NULL);
	tchan_settings_let_echo(chan);
	core->driver = NULL;
	mutex_unlock(&control_lock);
}
