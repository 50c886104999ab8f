// SPDX-License-Identifier: GPL-2.0
#include "channel/sizing.h"
#include "resize.h"

static bool is_wanted(const struct tchan_core *core)
{
	return core->spared && core->wanted_size;
}

static int resize_some(bool shrinking)
{
	struct tchan_core *core;
	int err = 0;

	tchan_for_each_channel(core)
		if (!err && is_wanted(core) &&
		    (tchan_size_blocks(core->wanted_size) < core->former_blocks) == shrinking)
			err = tchan_size_set(core, core->wanted_size);
	return err;
}

/* Shrinking loses records, so it comes last, unless the others need the room that it makes. */
int tchan_resize_spared(void)
{
	const bool shrink_first = tchan_size_check_spared(false);
	int err = tchan_size_check_spared(true);
	struct tchan_core *core;

	if (err)
		return err;
	tchan_for_each_channel(core)
		core->former_blocks = core->own_blocks;
	err = resize_some(shrink_first) ?: resize_some(!shrink_first);
	if (!err)
		return 0;

	/* What has grown gives its room back first. */
	tchan_for_each_channel(core)
		core->wanted_size = (u64)core->former_blocks * TCHAN_BLOCK_SIZE;
	tchan_for_each_channel(core)
		core->former_blocks = core->own_blocks;
	resize_some(true);
	resize_some(false);
	return err;
}
