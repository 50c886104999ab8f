// SPDX-License-Identifier: GPL-2.0
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/slab.h>

#include "lib/image/chunk.h"
#include "lib/text/setting.h"
#include "ring/ring.h"
#include "definition.h"

static bool group_valid(const struct tchan_channel *chan, unsigned int bit)
{
	const char *name = chan->groups[bit];

	if (!tchan_group_name_valid(name)) {
		pr_err("%s: the name of group %u must match [a-z][a-z0-9_]*, be shorter than %d, and not be all, none or off\n",
		       chan->name, bit, TCHAN_GROUP_SIZE);
		return false;
	}
	while (bit--) {
		if (chan->groups[bit] && !strcmp(chan->groups[bit], name)) {
			pr_err("%s: two groups are named %s\n", chan->name, name);
			return false;
		}
	}
	return true;
}

static bool level_valid(unsigned int level)
{
	return level <= TCHAN_OFF || (level >= TCHAN_ERR && level <= TCHAN_VERBOSE);
}

bool tchan_definition_valid(const struct tchan_channel *chan)
{
	unsigned int bit;

	if (!chan->name || !tchan_channel_name_valid(chan->name)) {
		pr_err("channel \"%*pE\": a name is 1 to %d printable characters, with no space or any of /=;,*\n",
		       chan->name ? (int)strnlen(chan->name, TCHAN_NAME_SIZE) : 0, chan->name,
		       TCHAN_NAME_SIZE - 1);
		return false;
	}
	if (!level_valid(chan->level) || !level_valid(chan->echo_level) ||
	    chan->on_check > TCHAN_CHECK_PANIC) {
		pr_err("%s: .level, .echo_level or .on_check is out of range\n", chan->name);
		return false;
	}
	if (chan->size > TCHAN_RING_MAX_BLOCKS * TCHAN_BLOCK_SIZE) {
		pr_err("%s: a ring holds at most 64M\n", chan->name);
		return false;
	}
	for (bit = 0; bit < TCHAN_MAX_GROUPS; bit++)
		if (chan->groups[bit] && !group_valid(chan, bit))
			return false;
	return true;
}

/* Returns the copy, and moves @end past it. */
static const char *append_name(char **end, const char *name)
{
	const size_t size = strlen(name) + 1;

	*end += size;
	return memcpy(*end - size, name, size);
}

int tchan_definition_create(struct tchan_core *core, const struct tchan_channel *chan)
{
	struct tchan_channel_def *def;
	size_t body = sizeof(*def) + strlen(chan->name) + 1;
	unsigned int bit;
	char *end;

	for (bit = 0; bit < TCHAN_MAX_GROUPS; bit++)
		if (chan->groups[bit])
			body += strlen(chan->groups[bit]) + 1;
	core->definition = kzalloc(tchan_chunk_size(body), GFP_KERNEL);
	if (!core->definition)
		return -ENOMEM;

	def = (struct tchan_channel_def *)(core->definition + 1);
	end = def->names;
	core->name = append_name(&end, chan->name);
	for (bit = 0; bit < TCHAN_MAX_GROUPS; bit++) {
		if (chan->groups[bit]) {
			def->groups |= BIT_ULL(bit);
			core->groups[bit] = append_name(&end, chan->groups[bit]);
		}
	}
	tchan_chunk_seal(core->definition, TCHAN_CHUNK_CHANNEL, core->id, body);
	return 0;
}

bool tchan_definition_same_groups(const struct tchan_core *core, const char *const *groups)
{
	unsigned int bit;

	for (bit = 0; bit < TCHAN_MAX_GROUPS; bit++)
		if (strcmp(core->groups[bit] ?: "", groups[bit] ?: ""))
			return false;
	return true;
}
