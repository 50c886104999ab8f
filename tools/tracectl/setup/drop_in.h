/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Files of our own in other programs' directories. A comment in each says that it is ours, and
 * whether we made its directory too. So undoing needs no other record, and touches nothing else.
 */
#ifndef TRACECTL_DROP_IN_H
#define TRACECTL_DROP_IN_H

#include "lib/text/platform.h"

/**
 * struct drop_in - one file, and a change to it
 * @path: where it goes
 * @is_script: it is an executable script for /bin/sh
 * @body: what it is to hold after the comment, or NULL if it is not to exist
 * @before: all of its text before the change, or NULL if it did not exist
 */
struct drop_in {
	const char *path;
	bool is_script;
	const char *body;
	char *before;
};

/* Sets @file->before. Returns false if the file exists, and is not ours. */
bool drop_in_read(struct drop_in *file);

/* These two say why, and return false, if they fail. */
bool drop_in_change(const struct drop_in *file);
bool drop_in_restore(const struct drop_in *file);

#endif /* TRACECTL_DROP_IN_H */
