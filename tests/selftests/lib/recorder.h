/* SPDX-License-Identifier: GPL-2.0 */
/* tracechan and tc_driver, as a test sees them. */
#ifndef _TC_RECORDER_H
#define _TC_RECORDER_H

#include "events.h"
#include "tracectl.h"

#define SYSFS	"/sys/kernel/tracechan"
#define DEBUGFS	"/sys/kernel/debug/tracechan"

/* The groups of tc_driver's channel "nic". */
#define NIC_RX		0x1ULL
#define NIC_TX		0x2ULL
#define NIC_POWER	0x8000000000000000ULL

/* Unloads tracechan and its clients, if they are loaded. */
void recorder_unload(void);
/* Loads an empty recorder with @parameters, then tc_driver. */
void recorder_restart(const char *parameters);

/* A command to tc_driver. */
#define driver(...)	module_command("tc_driver", text(__VA_ARGS__))
/* A command to tc_rare, which is loaded if it is not yet. */
#define rare(...)	rare_command(text(__VA_ARGS__))
void rare_command(const char *command);

/* A record that only the level "off" keeps out. */
void say(const char *channel, const char *message);

/* A channel's files in sysfs. setting_try() returns 0 or an errno. */
char *setting(const char *channel, const char *file);
int setting_try(const char *channel, const char *file, const char *value);
void setting_write(const char *channel, const char *file, const char *value);

/* What "tracectl status --json" says. */
struct json_object *status(void);

/* The channel's line of "tracectl list --json". */
struct json_object *listed(const char *channel);

/* The messages of a debugfs file or of text, joined by '|'. None may hold ": ". */
char *text_messages(char *lines);
char *debugfs_messages(const char *channel);

#define dump_story(...)	story(tracectl("dump", "--json", __VA_ARGS__))

/*
 * Starts a stream and returns once it is reading. Its channels must include "ping".
 * @path is its -o, or NULL.
 */
void stream_start(struct job *job, const char *path, const char *const *args);
/* Returns once the stream has written @message. */
void stream_await(const struct job *job, const char *path, const char *message);

#endif /* _TC_RECORDER_H */
