// SPDX-License-Identifier: GPL-2.0
/* The peer for vmcores: libkdumpfile reads each page of the dump on stdin. Prints their size. */
#include <err.h>
#include <libkdumpfile/kdumpfile.h>
#include <stdio.h>
#include <unistd.h>

#define PAGE_SIZE	4096

int main(void)
{
	kdump_ctx_t *context = kdump_new();
	kdump_attr_t pages = { .type = KDUMP_BITMAP };
	unsigned long long total = 0;
	static char page[PAGE_SIZE];

	if (kdump_open_fd(context, STDIN_FILENO) ||
	    kdump_get_typed_attr(context, KDUMP_ATTR_FILE_PAGEMAP, &pages))
		errx(1, "%s", kdump_get_err(context));
	for (kdump_addr_t number = 0; !kdump_bmp_find_set(pages.val.bitmap, &number); number++) {
		size_t size = sizeof(page);

		if (kdump_read(context, KDUMP_MACHPHYSADDR, number * PAGE_SIZE, page, &size))
			errx(1, "%s", kdump_get_err(context));
		total += size;
	}
	printf("%llu\n", total);
	return 0;
}
