// SPDX-License-Identifier: GPL-2.0
#include "base/trouble.h"
#include "recorder.h"

struct tchan_recorder_setting *tchan_recorder_settings[TCHAN_MAX_RECORDER_SETTINGS + 1];

void tchan_recorder_setting_add(struct tchan_recorder_setting *setting)
{
	static unsigned int count;

	setting->unclaimed = setting->value;
	setting->plain.value = setting->value;
	if (count < TCHAN_MAX_RECORDER_SETTINGS)
		tchan_recorder_settings[count++] = setting;
	else
		tchan_trouble("there is no room for the setting %s", setting->row.name);
}
