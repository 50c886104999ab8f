// SPDX-License-Identifier: GPL-2.0
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/printk.h>
#include <linux/spinlock.h>
#include <linux/string.h>

#include "trouble.h"

#define MAX_LINES	12
#define LINE_SIZE	200

static char lines[MAX_LINES][LINE_SIZE];
static unsigned int count;
static DEFINE_SPINLOCK(lines_lock);

static void remember(const char *line)
{
	unsigned int i;

	spin_lock(&lines_lock);
	for (i = 0; i < count && strcmp(lines[i], line); i++)
		;
	if (i == count && count < MAX_LINES) {
		strscpy(lines[count], count < MAX_LINES - 1 ? line : "more is in the kernel log",
			LINE_SIZE);
		/* The line before its use. Pairs with tchan_trouble_line(). */
		smp_store_release(&count, count + 1);
	}
	spin_unlock(&lines_lock);
}

void tchan_trouble(const char *format, ...)
{
	char line[LINE_SIZE];
	va_list args;

	va_start(args, format);
	vsnprintf(line, sizeof(line), format, args);
	va_end(args);
	remember(line);

	/* The log has room for a longer line. */
	va_start(args, format);
	pr_warn("%pV\n", &(struct va_format){ format, &args });
	va_end(args);
}

const char *tchan_trouble_line(unsigned int index)
{
	/* Pairs with remember(). */
	return index < smp_load_acquire(&count) ? lines[index] : NULL;
}
