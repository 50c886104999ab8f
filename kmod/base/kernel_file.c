// SPDX-License-Identifier: GPL-2.0
#include <linux/cred.h>
#include <linux/module.h>
#include <linux/mount.h>
#include <linux/sched/task.h>
#include <linux/seq_file.h>

#include "kernel_file.h"

static struct file *mount_and_open(const char *fs_type, const char *path)
{
	struct file_system_type *type = get_fs_type(fs_type);
	struct vfsmount *mount;
	struct file *file;

	if (!type)
		return ERR_PTR(-ENODEV);
	mount = vfs_kern_mount(type, 0, fs_type, NULL);
	module_put(type->owner);
	if (IS_ERR(mount))
		return ERR_CAST(mount);
	file = file_open_root_mnt(mount, path, O_RDONLY, 0);
	mntput(mount);
	return file;
}

struct file *tchan_open_internal(const char *fs_type, const char *path)
{
	struct cred *kernel = prepare_kernel_cred(&init_task);
	const struct cred *caller;
	struct file *file;

	if (!kernel)
		return ERR_PTR(-ENOMEM);
	caller = override_creds(kernel);
	file = mount_and_open(fs_type, path);
	revert_creds(caller);
	put_cred(kernel);
	return file;
}

int tchan_walk_seq_file(struct file *file, tchan_item_fn visit, void *data)
{
	struct seq_file *seq = file->private_data;
	loff_t position = 0;
	void *item = seq->op->start(seq, &position);
	int result = 0;

	while (!IS_ERR_OR_NULL(item)) {
		if (item != SEQ_START_TOKEN)
			result = visit(item, data);
		if (result)
			break;
		item = seq->op->next(seq, item, &position);
	}
	seq->op->stop(seq, item);
	return result ?: PTR_ERR_OR_ZERO(item);
}
