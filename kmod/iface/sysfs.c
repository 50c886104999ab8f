// SPDX-License-Identifier: GPL-2.0
/* /sys/kernel/tracechan. A write can only return an errno, so its cause goes to the log. */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/kobject.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>
#include <linux/sysfs.h>

#include "base/privilege.h"
#include "settings/change.h"
#include "sysfs.h"

/* A channel's directory. Removing it waits for its files' methods, so they need no reference. */
struct channel_dir {
	struct kobject kobj;
	struct tchan_core *core;
};

/* The file of one row of the table of settings. Only one of @id and @setting is used. */
struct setting_file {
	struct kobj_attribute attr;
	enum tchan_setting_id id;
	struct tchan_recorder_setting *setting;
};

static struct kobject *root_dir;
static struct kobject *channels_dir;

static struct tchan_core *core_of(const struct kobject *kobj)
{
	return container_of(kobj, struct channel_dir, kobj)->core;
}

static const struct setting_file *file_of(const struct kobj_attribute *attr)
{
	return container_of(attr, struct setting_file, attr);
}

static const struct tchan_setting *row_of(const struct setting_file *file)
{
	return file->setting ? &file->setting->row : &tchan_settings[file->id];
}

static ssize_t setting_show(struct kobject *kobj, struct kobj_attribute *attr, char *buffer)
{
	const struct setting_file *file = file_of(attr);
	const u64 value = file->setting ? tchan_recorder_setting_get(file->setting) :
					  tchan_setting_in_force(core_of(kobj), file->id);
	char room[TCHAN_SHORT_TEXT];
	struct tchan_text text = TCHAN_TEXT(room);

	tchan_setting_format(row_of(file), value, &text);
	return sysfs_emit(buffer, "%.*s\n", (int)text.length, room);
}

/* As with "tracectl set", a channel's settings are also those of its instances. */
static int change_channel(const struct tchan_core *core, enum tchan_setting_id id,
			  const struct tchan_wish *wish, struct tchan_text *why)
{
	struct tchan_change change = { .base = core, .why = *why };
	int err;

	change.wishes.of[id] = *wish;
	/* The lock's holder may be removing this file, and so waiting for us. */
	if (!mutex_trylock(&tchan_channels_lock)) {
		schedule_timeout_interruptible(1);
		return restart_syscall();
	}
	err = tchan_change_make(&change);
	mutex_unlock(&tchan_channels_lock);
	*why = change.why;
	if (change.refusal && !why->length)
		tchan_text_string(why, change.refusal);
	return err;
}

static int write_setting(const struct kobject *kobj, const struct setting_file *file,
			 const char *text, size_t count, struct tchan_text *why)
{
	struct tchan_wish wish;

	/* sysfs cuts a longer write into pages, and each would be taken for the whole. */
	if (count >= PAGE_SIZE || strlen(text) + 1 < count) {
		tchan_text_string(why, count >= PAGE_SIZE ? "too long" : "a NUL byte in the text");
		return -EINVAL;
	}
	if (tchan_wish_parse(row_of(file), text, &wish, why))
		return -EINVAL;
	if (!file->setting)
		return change_channel(core_of(kobj), file->id, &wish, why);
	tchan_change_recorder(file->setting, wish.value);
	return 0;
}

static ssize_t setting_store(struct kobject *kobj, struct kobj_attribute *attr, const char *text,
			     size_t count)
{
	const struct setting_file *file = file_of(attr);
	struct tchan_text why = { .size = TCHAN_WHY_SIZE };
	int err;

	if (!tchan_may_change())
		return -EPERM;
	why.data = kmalloc(why.size, GFP_KERNEL);
	if (!why.data)
		return -ENOMEM;
	err = write_setting(kobj, file, text, count, &why);
	if (why.length)
		pr_warn("%s%s%s: %.*s\n", file->setting ? "" : core_of(kobj)->name,
			file->setting ? "" : ": ", attr->attr.name, (int)why.length, why.data);
	kfree(why.data);
	return err ?: count;
}

static ssize_t groups_show(struct kobject *kobj, struct kobj_attribute *attr, char *buffer)
{
	const struct tchan_core *core = core_of(kobj);
	unsigned int bit;
	int length = 0;

	for (bit = 0; bit < TCHAN_MAX_GROUPS; bit++)
		if (core->groups[bit])
			length += sysfs_emit_at(buffer, length, "0x%llx %s\n", BIT_ULL(bit),
						core->groups[bit]);
	return length;
}

static struct kobj_attribute groups_attribute = __ATTR_RO(groups);

/* make_files() fills in the settings. Each list ends with NULL. */
static struct attribute *channel_attrs[TCHAN_NR_SETTINGS + 2] = {
	[TCHAN_NR_SETTINGS] = &groups_attribute.attr,
};

static struct attribute *root_attrs[TCHAN_MAX_RECORDER_SETTINGS + 1];

ATTRIBUTE_GROUPS(channel);
static const struct attribute_group root_group = { .attrs = root_attrs };

static struct attribute *make_file(struct setting_file *file)
{
	file->attr = (struct kobj_attribute)__ATTR(unnamed, 0644, setting_show, setting_store);
	file->attr.attr.name = row_of(file)->name;
#ifdef CONFIG_DEBUG_LOCK_ALLOC
	/* A write may evict another channel, and so remove a file of the same lock class. */
	file->attr.attr.ignore_lockdep = row_of(file)->kind == TCHAN_KIND_SIZE;
#endif
	return &file->attr.attr;
}

static void make_files(void)
{
	static struct setting_file root_files[TCHAN_MAX_RECORDER_SETTINGS];
	static struct setting_file channel_files[TCHAN_NR_SETTINGS];
	struct tchan_recorder_setting *setting;
	unsigned int i;

	for (i = 0; i < TCHAN_NR_SETTINGS; i++) {
		channel_files[i].id = i;
		channel_attrs[i] = make_file(&channel_files[i]);
	}
	tchan_for_each_recorder_setting(i, setting) {
		root_files[i].setting = setting;
		root_attrs[i] = make_file(&root_files[i]);
	}
}

static void channel_release(struct kobject *kobj)
{
	kfree(container_of(kobj, struct channel_dir, kobj));
}

static const struct kobj_type channel_type = {
	.release = channel_release,
	.sysfs_ops = &kobj_sysfs_ops,
	.default_groups = channel_groups,
};

static int add_channel(struct tchan_core *core)
{
	struct channel_dir *dir = kzalloc(sizeof(*dir), GFP_KERNEL);
	int err;

	if (!dir)
		return -ENOMEM;
	dir->core = core;
	err = kobject_init_and_add(&dir->kobj, &channel_type, channels_dir, "%s", core->name);
	if (err)
		kobject_put(&dir->kobj);
	else
		core->sysfs = &dir->kobj;
	return err;
}

static int channel_changed(struct notifier_block *block, unsigned long event, void *data)
{
	struct tchan_core *core = data;

	if (event == TCHAN_CHANNEL_SHOW)
		return notifier_from_errno(add_channel(core));
	kobject_del(core->sysfs);
	kobject_put(core->sysfs);
	return NOTIFY_OK;
}

static struct notifier_block channel_notifier = { .notifier_call = channel_changed };

int tchan_sysfs_init(void)
{
	int err = -ENOMEM;

	make_files();
	root_dir = kobject_create_and_add(KBUILD_MODNAME, kernel_kobj);
	if (!root_dir)
		return err;
	channels_dir = kobject_create_and_add("channels", root_dir);
	if (channels_dir)
		err = sysfs_create_group(root_dir, &root_group);
	if (err) {
		kobject_put(channels_dir);
		kobject_put(root_dir);
		return err;
	}
	blocking_notifier_chain_register(&tchan_channel_notifier, &channel_notifier);
	return 0;
}

void tchan_sysfs_exit(void)
{
	blocking_notifier_chain_unregister(&tchan_channel_notifier, &channel_notifier);
	sysfs_remove_group(root_dir, &root_group);
	kobject_put(channels_dir);
	kobject_put(root_dir);
}
