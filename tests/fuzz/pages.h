/* SPDX-License-Identifier: GPL-2.0 */
/* The input of fuzz_vmcore is a list of pages. Each is this head, and then its first bytes. */
#ifndef _TC_FUZZ_PAGES_H
#define _TC_FUZZ_PAGES_H

#include "lib/text/platform.h"

/* The rest of the page is zeros. If it @is_block, its check is that of a block, not of chunks. */
struct page_head {
	u32 number;
	u16 size;
	u16 is_block;
};

#endif /* _TC_FUZZ_PAGES_H */
