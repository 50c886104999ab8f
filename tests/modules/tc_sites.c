// SPDX-License-Identifier: GPL-2.0
/* A driver that is edited between its loads: each build has 200 call sites that no other has. */
#include <linux/tracechan.h>

#include "command.h"

#define NR_SITES	200
#define TEXT_SIZE	200

static unsigned int build;
module_param(build, uint, 0444);

static TCHAN_DEFINE(edited, "edited", .size = SZ_16K);

/* What tchan_info() with one int expands to, but with a text that is made at the load. */
static struct {
	u64 site[(sizeof(struct tchan_site) + 3 * sizeof(u16)) / sizeof(u64) + 1];
	char text[TEXT_SIZE];
} sites[NR_SITES];

static struct dentry *dir;

/* "hit TIMES": each site records, in that many rounds. */
static int run_hit(char *args)
{
	unsigned int times, i;

	if (kstrtouint(args, 0, &times))
		return -EINVAL;
	while (times--)
		for (i = 0; i < NR_SITES; i++)
			__tchan_write4(&edited, (struct tchan_site *)sites[i].site, 0, i);
	return 0;
}

static const struct command commands[] = { { "hit", run_hit }, {} };

static int __init sites_init(void)
{
	const int err = tchan_register(&edited);
	unsigned int i;

	for (i = 0; i < NR_SITES; i++) {
		struct tchan_site *site = (struct tchan_site *)sites[i].site;

		snprintf(sites[i].text, TEXT_SIZE, "build %u site %%u %0120u", build, i);
		site->traits = ~0UL;
		site->level = TCHAN_INFO;
		site->first = __TCHAN_LEADING;
		site->count = __TCHAN_LEADING + 1;
		site->text = sites[i].text;
		site->file = "edited.c";
		site->function = "edited";
		site->module = KBUILD_MODNAME;
	}
	if (!err)
		dir = command_dir_create(commands);
	return err;
}
module_init(sites_init);

static void __exit sites_exit(void)
{
	debugfs_remove(dir);
	tchan_unregister(&edited);
}
module_exit(sites_exit);

MODULE_DESCRIPTION("tracechan test: call sites that change with each load");
MODULE_LICENSE("GPL");
