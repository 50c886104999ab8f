// SPDX-License-Identifier: GPL-2.0
#include <linux/module.h>
#include <linux/tracechan.h>

#include "stack/object.h"
#include "modules.h"

#define LOAD	BIT_ULL(0)
#define UNLOAD	BIT_ULL(1)

static TCHAN_DEFINE(modules, "modules",
	.groups = { [0] = "load", [1] = "unload" },
	.mask = LOAD | UNLOAD,
	.size = SZ_16K,
	.flags = TCHAN_NO_ERRORS);

static int module_changed(struct notifier_block *block, unsigned long event, void *data)
{
	const struct module *module = data;
	u8 build_id[TCHAN_BUILD_ID_SIZE];

	if (event == MODULE_STATE_LIVE)
		return NOTIFY_DONE;

	/* A load is recorded before the module's init runs, since that may be what crashes. */
	tchan_object_build_id(module, build_id);
	if (event == MODULE_STATE_COMING)
		tchan_info(&modules, LOAD, "load %s, build id %20phN", module->name, build_id);
	else
		tchan_info(&modules, UNLOAD, "unload %s, build id %20phN", module->name, build_id);
	return NOTIFY_OK;
}

static struct notifier_block module_notifier = { .notifier_call = module_changed };

static void start(void)
{
	register_module_notifier(&module_notifier);
}

static void stop(void)
{
	unregister_module_notifier(&module_notifier);
}

static struct tchan_hooks hooks = { .start = start, .stop = stop };

struct tchan_builtin tchan_modules_builtin = { .channel = &modules, .always = &hooks };
