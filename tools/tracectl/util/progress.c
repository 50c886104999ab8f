// SPDX-License-Identifier: GPL-2.0
/* Shows and hides the line of progress on stderr. */
#include <stdio.h>
#include <unistd.h>

#include "human.h"
#include "progress.h"

#define FIRST_DELAY_MS	1000
#define INTERVAL_MS	200
#define WIDTH		40

static bool showing;

void progress_show(const char *verb, u64 bytes, u64 total)
{
	static u64 due_ms;
	struct timespec now;
	u64 now_ms;

	clock_gettime(CLOCK_MONOTONIC, &now);
	now_ms = now.tv_sec * 1000ULL + now.tv_nsec / 1000000;
	if (!due_ms)
		due_ms = isatty(STDERR_FILENO) ? now_ms + FIRST_DELAY_MS : U64_MAX;
	if (now_ms < due_ms)
		return;
	due_ms = now_ms + INTERVAL_MS;
	progress_hide();
	fprintf(stderr, "%s %s", verb, human_bytes(bytes).text);
	if (total)
		fprintf(stderr, " (%s)", human_share(bytes, total).text);
	showing = true;
}

bool progress_is_shown(void)
{
	return showing;
}

void progress_hide(void)
{
	if (showing)
		fprintf(stderr, "\r%*s\r", WIDTH, "");
	showing = false;
}
