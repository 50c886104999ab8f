// SPDX-License-Identifier: GPL-2.0
#include "channel/core.h"
#include "sched_groups.h"

TCHAN_DEFINE(tchan_sched, "sched",
	     .groups = { "task", "signal", "sleep", "wake", "pause", "hotplug" },
	     .flags = TCHAN_NO_ECHO | TCHAN_NO_ERRORS);
