// SPDX-License-Identifier: GPL-2.0
#include "channel/gate.h"
#include "channel/sizing.h"
#include "settings.h"

u64 tchan_last_rule;

const char *tchan_settings_futility(const struct tchan_core *core,
				    const struct tchan_channel *driver, enum tchan_setting_id id,
				    const struct tchan_mask_edit *edit)
{
	const bool silent = driver && driver->flags & TCHAN_NO_ECHO;

	lockdep_assert_held(&tchan_channels_lock);
	if (id == TCHAN_SETTING_ECHO_LEVEL && edit->set >= TCHAN_ERR && silent)
		return "this channel never echoes, since printing would make it record more";
	if (id != TCHAN_SETTING_ON_CHECK || edit->set == TCHAN_CHECK_RECORD)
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

/* A glob is meant for drivers' checks, and not for every WARN in the kernel. */
bool tchan_settings_need_name(const struct tchan_core *core, enum tchan_setting_id id,
			      const struct tchan_mask_edit *edit)
{
	return id == TCHAN_SETTING_ON_CHECK && edit->set != TCHAN_CHECK_RECORD && core->vital;
}

void tchan_settings_choose(struct tchan_core *core, enum tchan_setting_id id,
			   const struct tchan_mask_edit *edit)
{
	lockdep_assert_held(&tchan_channels_lock);
	WRITE_ONCE(core->settings[id], (core->settings[id] & edit->keep) | edit->set);
	core->plain[id].value = (core->plain[id].value & edit->keep) | edit->set;
	if (!edit->keep)
		core->plain[id].outranks = tchan_last_rule;
	core->chosen |= BIT(id);
	tchan_gates_update(core);
}

void tchan_settings_choose_size(struct tchan_core *core)
{
	lockdep_assert_held(&tchan_channels_lock);
	core->plain[TCHAN_SETTING_SIZE].value = tchan_own_size(core);
	core->plain[TCHAN_SETTING_SIZE].outranks = tchan_last_rule;
	core->size_chosen = true;
}

static bool has_group(const struct tchan_core *core, u64 mask, const char *name)
{
	unsigned int bit;

	for (bit = 0; bit < TCHAN_MAX_GROUPS; bit++)
		if (core->groups[bit] && !strcmp(core->groups[bit], name))
			return mask & BIT_ULL(bit);
	return false;
}

/* A @value of a switch of @from, as @core would have it. */
static u64 translate(const struct tchan_core *core, const struct tchan_core *from,
		     enum tchan_setting_id id, u64 value)
{
	unsigned int bit;
	u64 mask = 0;

	if (tchan_settings[id].kind != TCHAN_KIND_MASK)
		return value;
	for (bit = 0; bit < TCHAN_MAX_GROUPS; bit++)
		if (core->groups[bit] && has_group(from, value, core->groups[bit]))
			mask |= BIT_ULL(bit);
	return mask;
}

static void take_over(struct tchan_core *core, const struct tchan_core *from,
		      enum tchan_setting_id id)
{
	WRITE_ONCE(core->settings[id], translate(core, from, id, from->settings[id]));
	core->plain[id].value = translate(core, from, id, from->plain[id].value);
	core->plain[id].outranks = from->plain[id].outranks;
}

void tchan_settings_inherit(struct tchan_core *core, const struct tchan_core *from)
{
	unsigned int id;

	lockdep_assert_held(&tchan_channels_lock);
	for (id = 0; id < TCHAN_NR_SWITCHES; id++)
		take_over(core, from, id);
	core->plain[TCHAN_SETTING_SIZE] = from->plain[TCHAN_SETTING_SIZE];
	core->chosen = from->chosen;
}

void tchan_settings_of_driver(const struct tchan_core *core, const struct tchan_channel *chan,
			      u64 *defaults)
{
	const struct tchan_channel_def *def = (const void *)(core->definition + 1);

	defaults[TCHAN_SETTING_MASK] = chan->mask & def->groups;
	defaults[TCHAN_SETTING_LEVEL] = chan->level ?: TCHAN_INFO;
	defaults[TCHAN_SETTING_STACK_MASK] = chan->stack_mask & def->groups;
	defaults[TCHAN_SETTING_ECHO_LEVEL] = chan->echo_level ?: TCHAN_OFF;
	defaults[TCHAN_SETTING_ON_CHECK] = chan->on_check;
}

void tchan_settings_reset(struct tchan_core *core, const u64 *defaults,
			  const struct tchan_core *base)
{
	unsigned int id;

	lockdep_assert_held(&tchan_channels_lock);
	for (id = 0; id < TCHAN_NR_SWITCHES; id++) {
		if (core->chosen & BIT(id))
			continue;
		if (base && base->chosen & BIT(id)) {
			take_over(core, base, id);
		} else {
			WRITE_ONCE(core->settings[id], defaults[id]);
			core->plain[id] = (struct tchan_plain){ .value = defaults[id] };
		}
	}
}
