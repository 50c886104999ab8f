// SPDX-License-Identifier: GPL-2.0
/* Masks, levels, sizes and names, as sysfs, netlink and enable= take them. */
#include "lib/text/setting.h"
#include "fuzz.h"

static const char *const groups[TCHAN_MAX_GROUPS] = { "rx", "tx", "a_1", [63] = "power" };

/* A mask that is accepted has only groups, and means the same when it is printed. */
static void check_mask(const struct tchan_mask_edit *edit)
{
	char names[64] = "";
	struct tchan_text text = TCHAN_TEXT(names), why = {};
	struct tchan_mask_edit again;

	assert(!(edit->set & ~0x8000000000000007) && !(edit->set & edit->dropped));
	tchan_mask_names(edit->set, groups, &text);
	assert(!edit->set || (!tchan_parse_mask(names, groups, &again, &why) &&
			      again.set == edit->set && !again.keep));
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	char *input = strndup((const char *)data, size), room[5 * TCHAN_WHY_SIZE];
	struct tchan_text why = TCHAN_TEXT(room);
	struct tchan_mask_edit edit;
	enum tchan_on_check action;
	enum tchan_level level;
	u64 number;

	if (tchan_parse_mask(input, groups, &edit, &why))
		assert(why.length);
	else
		check_mask(&edit);
	/* What is a mask of some channel is never refused in advance. */
	assert(why.length || !tchan_check_mask(input, &why));
	if (!tchan_parse_level(input, &level, &why))
		assert(level == TCHAN_OFF || (level >= TCHAN_ERR && level <= TCHAN_VERBOSE));
	if (!tchan_parse_on_check(input, &action, &why))
		assert(action <= TCHAN_CHECK_PANIC);
	tchan_parse_size(input, &number, &why);
	tchan_parse_duration(input, &number, &why);
	assert(!why.cut && fuzz_is_plain(room, why.length));

	tchan_group_name_valid(input);
	if (tchan_channel_name_valid(input))
		assert(tchan_channel_matches(input, input));
	free(input);
	return 0;
}
