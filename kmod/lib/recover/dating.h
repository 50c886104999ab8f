/* SPDX-License-Identifier: GPL-2.0 */
/*
 * When a run ended that ran no hook. Its header is saved only once a second, and not at all once
 * every CPU has locked up. These correct that header, in this order. They trust nothing.
 */
#ifndef _TCHAN_LIB_DATING_H
#define _TCHAN_LIB_DATING_H

#include "bank_layout.h"

/* The run has lasted until the latest record in @page, if that is one of its blocks. */
void tchan_date_by_page(struct tchan_bank *bank, const void *page);

/* The wall clock may have been set between the header's last save and the run's end. */
void tchan_date_by_tables(struct tchan_bank *bank, const void *tables);

#endif /* _TCHAN_LIB_DATING_H */
