/* SPDX-License-Identifier: GPL-2.0 */
/* What a test program includes. Each CASE() starts with a new recorder and tc_driver. */
#ifndef _TC_FIXTURE_H
#define _TC_FIXTURE_H

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>

#include <kselftest_harness.h>

#include "image.h"
#include "machine.h"
#include "recorder.h"

#define KPTR_RESTRICT	"/proc/sys/kernel/kptr_restrict"

FIXTURE(tracechan) {
	char clocksource[32];
	char kptr_restrict[8];
	char printk[32];
};

FIXTURE_SETUP(tracechan)
{
	snprintf(self->clocksource, sizeof(self->clocksource), "%s", clocksource());
	snprintf(self->kptr_restrict, sizeof(self->kptr_restrict), "%s", file_value(KPTR_RESTRICT));
	snprintf(self->printk, sizeof(self->printk), "%s", file_value(PRINTK));
	/* Otherwise the history would begin with the boot log and the loading of tc_driver. */
	recorder_restart("enable=modules=none;kmsg=none");
}

/* In the parent, so that it runs however the case ended. */
FIXTURE_TEARDOWN_PARENT(tracechan)
{
	file_write(PRINTK, self->printk);
	if (strcmp(clocksource(), self->clocksource))
		clocksource_set(self->clocksource);
	recorder_unload();
	cgroup_remove();
	for (int cpu = 1; cpu < cpu_count(); cpu++)
		cpu_set_online(cpu, true);
	file_write(KPTR_RESTRICT, self->kptr_restrict);
}

#define CASE(name)	TEST_F_TIMEOUT(tracechan, name, TEST_TIMEOUT_S)

#define EXPECT_CONTAINS(haystack, needle) do {					\
	const char *whole = (haystack), *part = (needle);			\
										\
	EXPECT_TRUE(contains(whole, part))					\
		TH_LOG("'%s' is not in '%.2000s'", part, whole);		\
} while (0)

/* @run is a struct job that must have ended with @code, and said @cause on stderr. */
#define EXPECT_REFUSAL(run, code, cause) do {					\
	struct job refused = (run);						\
										\
	EXPECT_EQ(code, refused.status)						\
		TH_LOG("from '%s'", refused.command);				\
	EXPECT_CONTAINS(refused.err, cause);					\
} while (0)

#endif /* _TC_FIXTURE_H */
