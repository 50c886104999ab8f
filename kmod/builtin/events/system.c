// SPDX-License-Identifier: GPL-2.0
#include <linux/slab.h>

#include "channel/core.h"
#include "lifecycle/register.h"
#include "stack/object.h"
#include "system.h"

#define PREFIX	"events."

static LIST_HEAD(systems);

static struct tchan_event_system *add_system(const char *name)
{
	struct tchan_event_system *system = kzalloc(sizeof(*system), GFP_KERNEL);
	int err = -ENAMETOOLONG;

	if (!system)
		return ERR_PTR(-ENOMEM);
	system->chan.name = system->name;
	/* Tracepoints fire under the locks that printing takes, and within printk itself. */
	system->chan.flags = TCHAN_NO_ECHO | TCHAN_NO_ERRORS;
	if (snprintf(system->name, sizeof(system->name), PREFIX "%s", name) < sizeof(system->name))
		err = tchan_channel_register(&system->chan, NULL);
	if (err) {
		kfree(system);
		return ERR_PTR(err);
	}
	system->holder = tchan_holder_get();
	system->users = 1;
	list_add(&system->link, &systems);
	return system;
}

struct tchan_event_system *tchan_event_system_get(const char *name)
{
	struct tchan_event_system *system;

	list_for_each_entry(system, &systems, link) {
		if (!strcmp(system->name + strlen(PREFIX), name)) {
			system->users++;
			return system;
		}
	}
	return add_system(name);
}

void tchan_event_system_put(struct tchan_event_system *system)
{
	if (--system->users)
		return;
	list_del(&system->link);
	tchan_unregister(&system->chan);
	tchan_holder_put(system->holder);
	kfree(system);
}
