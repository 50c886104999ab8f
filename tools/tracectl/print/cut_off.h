/* SPDX-License-Identifier: GPL-2.0 */
/* What a report says of an image that lacks its end, for those who do not see the warning. */
#ifndef TRACECTL_CUT_OFF_H
#define TRACECTL_CUT_OFF_H

#include "util/jsonl.h"
#include "util/output.h"

static inline void cut_off_print(bool json)
{
	if (json)
		jsonl_print_last(jsonl_new("cut_off"));
	else
		output_printf("# the image is cut off, so later records are missing\n");
}

#endif /* TRACECTL_CUT_OFF_H */
