// SPDX-License-Identifier: GPL-2.0
#include <glob.h>
#include <string.h>
#include <unistd.h>

#include "machine.h"
#include "recorder.h"

void recorder_unload(void)
{
	glob_t clients;

	if (!glob("/sys/module/tracechan/holders/*", 0, NULL, &clients))
		for (size_t i = 0; i < clients.gl_pathc; i++)
			module_unload(basename(clients.gl_pathv[i]));
	if (module_is_loaded("tracechan"))
		module_unload("tracechan");
}

void recorder_restart(const char *parameters)
{
	recorder_unload();
	module_load("tracechan", parameters);
	module_load("tc_driver", "");
}

void rare_command(const char *command)
{
	if (!module_is_loaded("tc_rare"))
		module_load("tc_rare", "");
	module_command("tc_rare", command);
}

void say(const char *channel, const char *message)
{
	driver("log %s 0 3 %s", channel, message);
}

static const char *setting_path(const char *channel, const char *file)
{
	return text(SYSFS "/channels/%s/%s", channel, file);
}

char *setting(const char *channel, const char *file)
{
	return file_value(setting_path(channel, file));
}

int setting_try(const char *channel, const char *file, const char *value)
{
	return file_try_write(setting_path(channel, file), value);
}

void setting_write(const char *channel, const char *file, const char *value)
{
	file_write(setting_path(channel, file), value);
}

struct json_object *status(void)
{
	return event_find(tracectl("status", "--json"), "status");
}

struct json_object *listed(const char *channel)
{
	char *lines = tracectl("list", "--json");
	const char *line;

	while ((line = take_line(&lines))) {
		struct json_object *entry = json_line(line);

		if (!strcmp(json_text(entry, "name"), channel))
			return entry;
	}
	fail("tracectl does not list %s", channel);
}

char *text_messages(char *lines)
{
	struct buffer messages = {};
	const char *line, *colon;

	buffer_add(&messages, "", 0);
	while ((line = take_line(&lines))) {
		while ((colon = strstr(line, ": ")))
			line = colon + 2;
		if (messages.size)
			buffer_add(&messages, "|", 1);
		buffer_add(&messages, line, strlen(line));
	}
	return messages.data;
}

char *debugfs_messages(const char *channel)
{
	return text_messages(file_read(text(DEBUGFS "/channels/%s", channel)).data);
}

static bool stream_has_written(const struct job *job, const char *path, const char *message)
{
	struct buffer output;

	if (job_has_ended(job)) {
		struct job ended = *job;

		job_wait(&ended);
		fail("'%s' ended early with status %d: %s", job->command, ended.status, ended.err);
	}
	if (path && access(path, F_OK))
		return false;
	output = file_read(path ?: job_output_path(job));
	return memmem(output.data, output.size, message, strlen(message));
}

static bool stream_answers_ping(const struct job *job, const char *path)
{
	say("ping", "anyone there?");
	return stream_has_written(job, path, "anyone there?");
}

void stream_start(struct job *job, const char *path, const char *const *args)
{
	if (path)
		unlink(path);
	job_start(job, args);
	WAIT_UNTIL(stream_answers_ping(job, path));
}

void stream_await(const struct job *job, const char *path, const char *message)
{
	WAIT_UNTIL(stream_has_written(job, path, message));
}
