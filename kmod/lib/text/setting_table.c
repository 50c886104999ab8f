// SPDX-License-Identifier: GPL-2.0
#include "setting_table.h"
#include "word.h"

const struct tchan_setting tchan_settings[TCHAN_NR_SETTINGS] = {
	[TCHAN_SETTING_MASK] = {
		.name = "mask",
		.kind = TCHAN_KIND_MASK,
		.attr = TCHAN_A_MASK_TEXT,
		.reply_attr = TCHAN_A_MASK,
	},
	[TCHAN_SETTING_LEVEL] = {
		.name = "level",
		.kind = TCHAN_KIND_LEVEL,
		.attr = TCHAN_A_LEVEL,
		.option = "level",
		.help = "Record up to: off, err, warn, notice, info, debug or verbose",
	},
	[TCHAN_SETTING_STACK_MASK] = {
		.name = "stack_mask",
		.kind = TCHAN_KIND_MASK,
		.attr = TCHAN_A_STACK_MASK_TEXT,
		.reply_attr = TCHAN_A_STACK_MASK,
		.option = "stack",
		.help = "Give each record of these groups a stack",
	},
	[TCHAN_SETTING_ECHO_LEVEL] = {
		.name = "echo_level",
		.kind = TCHAN_KIND_LEVEL,
		.attr = TCHAN_A_ECHO_LEVEL,
		.option = "echo",
		.help = "Copy records up to this level to dmesg",
	},
	[TCHAN_SETTING_ON_CHECK] = {
		.name = "on_check",
		.kind = TCHAN_KIND_ACTION,
		.attr = TCHAN_A_ON_CHECK,
		.option = "on-check",
		.help = "When a check fails: record, freeze, warn or panic",
	},
	[TCHAN_SETTING_SIZE] = {
		.name = "size",
		.kind = TCHAN_KIND_SIZE,
		.attr = TCHAN_A_SIZE,
		.option = "size",
		.help = "Keep this many bytes per CPU: 256K, 4M",
	},
};

static int parse_choice(const char *text, const char *const *choices, u64 *value,
			struct tchan_text *why)
{
	const struct tchan_word word = tchan_word_of(text);
	unsigned int i;

	for (i = 0; choices[i]; i++) {
		if (tchan_word_is(word, choices[i])) {
			*value = i;
			return 0;
		}
	}
	for (i = 0; choices[i]; i++) {
		tchan_text_string(why, !i ? "write " : choices[i + 1] ? ", " : " or ");
		tchan_text_string(why, choices[i]);
	}
	return -EINVAL;
}

/* For every kind but a mask. */
static int parse_value(const struct tchan_setting *setting, const char *text, u64 *value,
		       struct tchan_text *why)
{
	enum tchan_on_check action = TCHAN_CHECK_RECORD;
	enum tchan_level level = TCHAN_OFF;
	int err;

	switch (setting->kind) {
	case TCHAN_KIND_LEVEL:
		err = tchan_parse_level(text, &level, why);
		*value = level;
		return err;
	case TCHAN_KIND_ACTION:
		err = tchan_parse_on_check(text, &action, why);
		*value = action;
		return err;
	case TCHAN_KIND_CHOICE:
		return parse_choice(text, setting->choices, value, why);
	case TCHAN_KIND_SIZE:
		return tchan_parse_size(text, value, why);
	default:
		return tchan_parse_duration(text, value, why);
	}
}

int tchan_wish_parse(const struct tchan_setting *setting, const char *text, struct tchan_wish *wish,
		     struct tchan_text *why)
{
	*wish = (struct tchan_wish){ .given = true };
	if (setting->kind != TCHAN_KIND_MASK)
		return parse_value(setting, text, &wish->value, why);
	wish->text = text;
	return 0;
}

int tchan_wish_resolve(const struct tchan_setting *setting, const struct tchan_wish *wish,
		       const char *const *groups, struct tchan_mask_edit *edit,
		       struct tchan_text *why)
{
	*edit = (struct tchan_mask_edit){ .set = wish->value };
	if (!wish->text)
		return 0;
	if (setting->kind == TCHAN_KIND_MASK)
		return tchan_parse_mask(wish->text, groups, edit, why);
	return parse_value(setting, wish->text, &edit->set, why);
}

void tchan_setting_format(const struct tchan_setting *setting, u64 value, struct tchan_text *text)
{
	switch (setting->kind) {
	case TCHAN_KIND_MASK:
		tchan_text_hex(text, value);
		break;
	case TCHAN_KIND_LEVEL:
		tchan_text_string(text, tchan_level_name(value));
		break;
	case TCHAN_KIND_ACTION:
		tchan_text_string(text, tchan_on_check_name(value));
		break;
	case TCHAN_KIND_CHOICE:
		tchan_text_string(text, setting->choices[value]);
		break;
	default:
		tchan_text_number(text, value, 0, ' ');
	}
}
