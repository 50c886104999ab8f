// SPDX-License-Identifier: GPL-2.0
#include "channel/sizing.h"
#include "builtin.h"

/* This does not change once a channel has registered, so it needs no lock. */
static LIST_HEAD(builtins);

static void attach(struct tchan_hooks *hooks)
{
	unsigned int i;

	might_sleep();
	if (hooks->attached || (hooks->prepare && hooks->prepare()))
		return;
	for (i = 0; i < hooks->nr_probes; i++)
		tchan_tracepoint_attach(&hooks->probes[i]);
	if (hooks->start)
		hooks->start();
	hooks->attached = true;
}

static void detach(const struct tchan_hooks *hooks)
{
	unsigned int i = hooks->nr_probes;

	while (i--)
		tchan_tracepoint_detach(&hooks->probes[i]);
	if (hooks->stop)
		hooks->stop();
}

/* Detaches those of a list that have none of the groups @wanted. They share one grace period. */
static void detach_unwanted(struct tchan_hooks *const *list, u64 wanted)
{
	struct tchan_hooks *const *hooks;
	bool had_probes = false;

	might_sleep();
	for (hooks = list; *hooks; hooks++) {
		if ((*hooks)->attached && !((*hooks)->groups & wanted)) {
			detach(*hooks);
			had_probes |= !!(*hooks)->nr_probes;
		}
	}
	if (had_probes)
		tracepoint_synchronize_unregister();
	for (hooks = list; *hooks; hooks++) {
		if ((*hooks)->attached && !((*hooks)->groups & wanted)) {
			if ((*hooks)->clean_up)
				(*hooks)->clean_up();
			(*hooks)->attached = false;
		}
	}
}

static void follow_groups(const struct tchan_builtin *builtin)
{
	struct tchan_hooks *const *hooks;
	unsigned int bit;
	u64 wanted = 0;

	for (bit = 0; bit < TCHAN_MAX_GROUPS; bit++)
		if (tchan_enabled(builtin->channel, BIT_ULL(bit), TCHAN_INFO))
			wanted |= BIT_ULL(bit);
	if (wanted)
		tchan_size_wake(builtin->channel->core);
	for (hooks = builtin->hooks; *hooks; hooks++)
		if ((*hooks)->groups & wanted)
			attach(*hooks);
	detach_unwanted(builtin->hooks, wanted);
}

static void groups_changed(const struct tchan_channel *chan)
{
	const struct tchan_builtin *builtin;

	list_for_each_entry(builtin, &builtins, link)
		if (builtin->channel == chan)
			follow_groups(builtin);
}

void tchan_builtin_declare(struct tchan_builtin *builtin)
{
	struct tchan_recorder_setting *const *setting;

	list_add_tail(&builtin->link, &builtins);
	if (builtin->hooks)
		builtin->channel->changed = groups_changed;
	for (setting = builtin->settings; setting && *setting; setting++)
		tchan_recorder_setting_add(*setting);
}

void tchan_builtin_start(struct tchan_builtin *builtin)
{
	if (builtin->init)
		builtin->init();
	/* This fails only for a bad definition, which it logs. Calls on the channel stay safe. */
	tchan_register(builtin->channel);
	if (builtin->always)
		attach(builtin->always);
}

void tchan_builtin_stop(struct tchan_builtin *builtin)
{
	detach_unwanted((struct tchan_hooks *const []){ builtin->always, NULL }, 0);
	tchan_unregister(builtin->channel);
}
