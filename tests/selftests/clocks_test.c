// SPDX-License-Identifier: GPL-2.0
/* A record shows the time at which it was written, whatever happens to the clocks later. */
#include <math.h>
#include <sys/timex.h>
#include <time.h>

#include "lib/fixture.h"
#include "lib/region.h"

#define HOUR_S		3600
#define NORMAL_TICK_US	10000

static void step_clock(time_t seconds)
{
	struct timex step = { .modes = ADJ_SETOFFSET, .time.tv_sec = seconds };

	if (adjtimex(&step) < 0)
		fail("cannot step the clock: %m");
}

static void set_tick(long microseconds)
{
	struct timex slew = { .modes = ADJ_TICK, .tick = microseconds };

	if (adjtimex(&slew) < 0)
		fail("cannot slew the clock: %m");
}

CASE(records_keep_their_time_of_day_when_the_clock_is_set)
{
	const char *first, *both, *boundary;
	char *json;
	time_t written;

	region_start();
	say("nic", "before");
	first = tracectl("dump", "nic", "--time", "wall");
	written = time(NULL);
	step_clock(HOUR_S);
	say("nic", "after");
	step_clock(-HOUR_S);

	both = tracectl("dump", "nic", "--time", "wall");
	EXPECT_CONTAINS(both, first);
	boundary = text("@%ld", written + HOUR_S / 2);
	EXPECT_STREQ("before", text_messages(tracectl("dump", "nic", "--until", boundary)));
	EXPECT_STREQ("after", text_messages(tracectl("dump", "nic", "--since", boundary)));

	recorder_restart(IN_REGION);
	EXPECT_CONTAINS(tracectl("dump", "--previous", "nic", "--time", "wall"), both);
	json = tracectl("dump", "--previous", "nic", "--json");
	EXPECT_STREQ("<run>|before|<clock>|after", story(json));
	EXPECT_EQ(HOUR_S, lround((json_number(event_find(json, "clock"), "wall_offset_ns") -
				  json_number(event_find(json, "run"), "wall_offset_ns")) / 1e9));
}

CASE(time_of_day_is_unknown_once_the_history_of_steps_has_lost_it)
{
	say("nic", "too early");
	for (int i = 0; i < 500; i++)
		step_clock(i % 2 ? -1 : 1);
	say("nic", "recent");
	EXPECT_EQ(1, occurrences(tracectl("dump", "nic", "--time", "wall"), "time of day unknown"));
}

/* The time of the kernel log's line that has @message, in seconds. */
static double logged_at(const char *log, const char *message)
{
	const char *line = strstr(log, message);

	while (line > log && line[-1] != '\n')
		line--;
	return strtod(strchr(strchr(line, ',') + 1, ',') + 1, NULL) / 1e6;
}

CASE(dmesg_time_holds_while_ntp_slews)
{
	const char *line, *log;
	char *lines;

	setting_write("nic", "echo_level", "err");
	kernel_log();
	say("nic", "at first");
	set_tick(NORMAL_TICK_US * 11 / 10);
	sleep(2);
	say("nic", "amid the slew");
	sleep(2);
	set_tick(NORMAL_TICK_US);
	sleep(1);
	say("nic", "at last");

	/* The clocks have parted by 400 ms. The echo follows its record by what the host allows. */
	log = kernel_log();
	lines = tracectl("dump", "nic", "--time", "dmesg");
	ASSERT_EQ(3, occurrences(lines, "\n"));
	while ((line = take_line(&lines)))
		EXPECT_GT(50, lround(fabs(strtod(line + 1, NULL) -
					  logged_at(log, strstr(line, ": "))) * 1000));
}

TEST_HARNESS_MAIN
