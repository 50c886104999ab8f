// SPDX-License-Identifier: GPL-2.0
/* The sample driver with the header that a driver carries, and with a few errors to show. */
#include "../../include/tracechan_optional.h"

#ifdef _LINUX_TRACECHAN_H
#error "tracechan's own headers must be out of reach"
#endif

#include "carried_sample.h"

static int complain(const char *value, const struct kernel_param *param)
{
	TCHAN_LINE(line, &nic_trace, 0, TCHAN_ERR);
	int evaluated = 0, i;

	tchan_err(&nic_trace, 0, "error %d\n", 1);
	tchan_warn(&nic_trace, NIC_POWER, "warning %s", "two");
	tchan_err(&nic_trace, NIC_RX, "its group is off %d", evaluated++);
	tchan_info(&nic_trace, 0, "chatter %d", evaluated++);
	tchan_err(NULL, 0, "no channel %d", evaluated++);
	tchan_event(&nic_trace, 0, TCHAN_ERR, "reset", TCHAN_COUNT("n", evaluated++, ""));
	for (i = 0; i < 3; i++) {
		tchan_err_once(&nic_trace, 0, "once %d", i);
		tchan_line_add(&line, "q%d", i);
	}
	tchan_line_end(&line);
	tchan_err(&nic_trace, 0, "evaluated %d", evaluated);
	return 0;
}

static const struct kernel_param_ops complain_ops = { .set = complain };
module_param_cb(complain, &complain_ops, NULL, 0200);
