// SPDX-License-Identifier: GPL-2.0
#include "channel/gate.h"
#include "settings.h"

const char *tchan_settings_futility(const struct tchan_core *core, enum tchan_setting_id id,
				    const struct tchan_mask_edit *edit)
{
	const bool silent = core->driver && core->driver->flags & TCHAN_NO_ECHO;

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

void tchan_settings_choose(struct tchan_core *core, enum tchan_setting_id id,
			   const struct tchan_mask_edit *edit)
{
	lockdep_assert_held(&tchan_channels_lock);
	WRITE_ONCE(core->settings[id], (core->settings[id] & edit->keep) | edit->set);
	core->chosen |= BIT(id);
	tchan_gates_update(core);
}

static bool has_group(const struct tchan_core *core, u64 mask, const char *name)
{
	unsigned int bit;

	for (bit = 0; bit < TCHAN_MAX_GROUPS; bit++)
		if (core->groups[bit] && !strcmp(core->groups[bit], name))
			return mask & BIT_ULL(bit);
	return false;
}

/* A switch of @from, as @core would have it. */
static u64 translate(const struct tchan_core *core, const struct tchan_core *from,
		     enum tchan_setting_id id)
{
	unsigned int bit;
	u64 mask = 0;

	if (tchan_settings[id].kind != TCHAN_KIND_MASK)
		return from->settings[id];
	for (bit = 0; bit < TCHAN_MAX_GROUPS; bit++)
		if (core->groups[bit] && has_group(from, from->settings[id], core->groups[bit]))
			mask |= BIT_ULL(bit);
	return mask;
}

void tchan_settings_inherit(struct tchan_core *core, const struct tchan_core *from)
{
	unsigned int id;

	lockdep_assert_held(&tchan_channels_lock);
	for (id = 0; id < TCHAN_NR_SWITCHES; id++)
		core->settings[id] = translate(core, from, id);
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
		const bool from_base = base && base->chosen & BIT(id);

		if (!(core->chosen & BIT(id)))
			WRITE_ONCE(core->settings[id],
				   from_base ? translate(core, base, id) : defaults[id]);
	}
}
