// SPDX-License-Identifier: GPL-2.0
/* The loaded module says which release it is. tests/host/version.sh checks the files. */
/* quick-kernel: 6.1 */
#include <linux/tracechan_version.h>

#include "lib/fixture.h"

CASE(sysfs_has_the_version)
{
	EXPECT_STREQ(TCHAN_VERSION, file_value("/sys/module/tracechan/version"));
}

TEST_HARNESS_MAIN
