// SPDX-License-Identifier: GPL-2.0
#include "lib/image/fields.h"
#include "port_channel.h"
#include "switch.h"

/* The strings of a candidate that its site does not have as such. The lock guards them. */
static char name[TCHAN_FORMAT_MAX], groups[TCHAN_MAX_GROUPS * TCHAN_GROUP_SIZE + 1];

/* The recorder's own sites have no switch for users, since it relies on them. */
static bool is_listed(const struct tchan_site_table *table, const struct tchan_site *site)
{
	return table->module != THIS_MODULE && site->control &&
	       !(site->flags & __TCHAN_SITE_UNLISTED);
}

static const char *format_of(const struct tchan_site *site)
{
	const struct __tchan_port *port = tchan_port_of(site);

	/* Dynamic debug also knows a format that is in a variable. */
	if (port && port->descriptor)
		return printk_skip_headers(port->descriptor->format);
	if (port)
		return port->format ? printk_skip_headers(port->format) : NULL;
	if (site->type <= TCHAN_SITE_CHECK)
		return site->text;
	strscpy(name, site->text, min(strcspn(site->text, TCHAN_FIELD_START) + 1, sizeof(name)));
	return name;
}

/* This has all that a choice can ask about. */
static struct tchan_candidate candidate_of(const struct tchan_site *site)
{
	lockdep_assert_held(&tchan_choices_lock);
	return (struct tchan_candidate){
		.module = site->module,
		.file = site->file,
		.function = site->function,
		.format = format_of(site),
		.line = site->line,
		.type = tchan_site_type_name(site->type),
	};
}

static void describe_port(const struct __tchan_port *port, struct tchan_candidate *candidate)
{
	candidate->channel = port->chan ? port->chan->name : NULL;
	candidate->groups = "";
	candidate->level = tchan_port_level(port);
	candidate->on = tchan_port_is_on(port, candidate->level ?: TCHAN_ERR);
	candidate->printed = !port->debug || port->loud;
	if (port->descriptor)
		/* A bit field, which changes under a lock of the kernel's. */
		candidate->printed = data_race((unsigned int)port->descriptor->flags) &
				     _DPRINTK_FLAGS_PRINT;
	if (!port->chan)
		candidate->obstacle = "its module has no channel";
}

/* A site counts as on if any call of it might be recorded, on any of its channels. */
static void describe_use(const struct tchan_site *site, const struct tchan_core *core,
			 struct tchan_candidate *candidate)
{
	const u64 mask = tchan_site_has_fixed_groups(site) ? site->mask : U64_MAX;
	const u64 level = max_t(u64, candidate->level, TCHAN_ERR);
	const u8 state = site->control->state;
	const bool passes = state == __TCHAN_AS_CHANNEL &&
			    (!mask || mask & tchan_setting_in_force(core, TCHAN_SETTING_MASK));

	if (state == __TCHAN_ALWAYS ||
	    (passes && level <= tchan_setting_in_force(core, TCHAN_SETTING_LEVEL)))
		candidate->on = true;
	if ((state == __TCHAN_ALWAYS || (passes && tchan_enabled(core->driver, mask, level))) &&
	    level <= tchan_own_setting(core, TCHAN_SETTING_ECHO_LEVEL))
		candidate->printed = true;
}

static void describe_gated(const struct tchan_site_table *table, const struct tchan_site *site,
			   struct tchan_candidate *candidate)
{
	const struct tchan_channel *origin = tchan_gate_of(site)->origin;
	struct tchan_text text = { .data = groups, .size = sizeof(groups) - 1 };
	static const char *const unnamed[TCHAN_MAX_GROUPS];
	const struct tchan_core *core;

	candidate->channel = origin ? origin->name : NULL;
	candidate->level = site->level;
	if (tchan_site_has_fixed_groups(site)) {
		if (site->mask)
			tchan_mask_names(site->mask, origin ? origin->groups : unnamed, &text);
		groups[text.length] = '\0';
		candidate->groups = groups;
	}
	if (tchan_limit_of(site))
		candidate->suppressed = atomic64_read(&tchan_limit_of(site)->suppressed);

	/* Its switch is set, whether or not a channel is registered just now. */
	candidate->on = site->control->state == __TCHAN_ALWAYS;
	mutex_lock(&tchan_channels_lock);
	tchan_for_each_channel(core)
		if (tchan_site_is_for(table, site, core))
			describe_use(site, core, candidate);
	mutex_unlock(&tchan_channels_lock);
}

int tchan_switches_walk(const struct tchan_site_table *table, tchan_candidate_fn visit, void *data)
{
	const struct tchan_site *site;

	tchan_for_each_site(site, table) {
		struct tchan_candidate candidate;
		int result;

		if (!is_listed(table, site))
			continue;
		candidate = candidate_of(site);
		if (tchan_port_of(site))
			describe_port(tchan_port_of(site), &candidate);
		else
			describe_gated(table, site, &candidate);
		result = visit(&candidate, data);
		if (result)
			return result;
	}
	return 0;
}

/* A call that finds its gate diverted reads the state. In this order, that is never too early. */
static void set_gate(struct __tchan_gate *gate, enum __tchan_switch_state state)
{
	if (state == __TCHAN_AS_CHANNEL) {
		WRITE_ONCE(gate->bound, __TCHAN_BOUND);
		static_branch_disable(&gate->key);
		WRITE_ONCE(gate->control.state, state);
	} else {
		WRITE_ONCE(gate->control.state, state);
		static_branch_enable(&gate->key);
		WRITE_ONCE(gate->bound, __TCHAN_NO_BOUND);
	}
}

static void set_switch(const struct tchan_site *site, enum __tchan_switch_state state)
{
	struct __tchan_port *port = tchan_port_of(site);

	if (site->control->state == state)
		return;
	if (!port) {
		set_gate(tchan_gate_of(site), state);
		return;
	}
	mutex_lock(&tchan_channels_lock);
	WRITE_ONCE(port->control.state, state);
	tchan_port_update(port);
	mutex_unlock(&tchan_channels_lock);
}

/* Without its intervals, the record of a timer that has been switched on would be empty. */
static bool feeds_forced_timer(const struct tchan_site_table *table, const struct tchan_site *start)
{
	const struct tchan_site *site;

	tchan_for_each_site(site, table)
		if (site->type == TCHAN_SITE_TIMER && is_listed(table, site) &&
		    tchan_site_is_forced(site) && site->mask == start->mask &&
		    site->level == start->level)
			return true;
	return false;
}

void tchan_switches_follow(const struct tchan_site_table *table)
{
	const struct tchan_site *site;

	tchan_for_each_site(site, table) {
		struct tchan_candidate candidate;
		struct tchan_verdict verdict;

		if (!is_listed(table, site))
			continue;
		candidate = candidate_of(site);
		verdict = tchan_verdict_on(TCHAN_CHOOSE_SITES, &candidate);
		set_switch(site, verdict.on ? __TCHAN_ALWAYS :
				 verdict.off ? __TCHAN_NEVER : __TCHAN_AS_CHANNEL);
	}
	tchan_for_each_site(site, table)
		if (site->control && site->control->kind == __TCHAN_TIMER_START)
			set_switch(site, feeds_forced_timer(table, site) ? __TCHAN_ALWAYS :
									   __TCHAN_AS_CHANNEL);
}
