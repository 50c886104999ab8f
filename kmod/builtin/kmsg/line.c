// SPDX-License-Identifier: GPL-2.0
#include "channel/core.h"
#include "memory/run.h"
#include "write/record.h"
#include "write/store.h"
#include "last_words.h"
#include "line.h"

#define KERNEL		BIT_ULL(0)
#define USER		BIT_ULL(1)
/* Our levels stop at err, so the kernel's graver ones are groups, from LOGLEVEL_EMERG on. */
#define FIRST_GRAVE	BIT_ULL(2)
#define ALL_GROUPS	GENMASK_ULL(4, 0)

#define PAYLOAD_START	offsetof(struct tchan_kmsg_line, groups)
#define TEXT_OFFSET	(offsetof(struct tchan_kmsg_line, text) - PAYLOAD_START)

static_assert(TCHAN_ERR == LOGLEVEL_ERR && TCHAN_DEBUG == LOGLEVEL_DEBUG);

TCHAN_DEFINE(tchan_kmsg, "kmsg",
	     .groups = { "kernel", "user", "emerg", "alert", "crit" },
	     .mask = ALL_GROUPS,
	     .level = TCHAN_DEBUG,
	     .flags = TCHAN_NO_ECHO | TCHAN_FROM_KLOG);

bool tchan_kmsg_is_on(void)
{
	return tchan_enabled(&tchan_kmsg, ALL_GROUPS, TCHAN_ERR);
}

struct tchan_percpu *tchan_kmsg_percpu(unsigned int cpu)
{
	return per_cpu_ptr(tchan_kmsg.percpu, cpu);
}

/* The one call site, which readers show by this name. */
static struct tchan_site *kernel_log(const struct tchan_kmsg_line *line)
{
	__TCHAN_SITE(site, NULL, TCHAN_SITE_LOG, 0, line->groups, line->level, NULL, "%s",
		     line->groups, line->level, line->text);

	return &site;
}

/* Returns 0 if the dictionary has no room for the site. */
static u32 stem_of(struct tchan_site *site)
{
	tchan_record_prepare(&tchan_kmsg, site, false);
	/* Pairs with tchan_site_intern(). */
	return smp_load_acquire(&site->ready) ? READ_ONCE(site->stem) : 0;
}

static enum tchan_kmsg_fate fate_of(const struct tchan_kmsg_line *line, enum tchan_words words)
{
	if (!tchan_enabled(&tchan_kmsg, line->groups, line->level))
		return TCHAN_KMSG_UNWANTED;
	if (!tchan_kmsg_may_write(raw_cpu_ptr(tchan_kmsg.percpu), words)) {
		tchan_run_count_refusal();
		return TCHAN_KMSG_REFUSED;
	}
	return line->record.stem ? TCHAN_KMSG_RECORDED : TCHAN_KMSG_REFUSED;
}

void tchan_kmsg_line_go_on(struct tchan_kmsg_line *line, const struct tchan_kmsg_message *message)
{
	const u64 stacked = tchan_own_setting(tchan_core_of(&tchan_kmsg), TCHAN_SETTING_STACK_MASK);
	struct tchan_late_record *record = &line->record;

	line->length = 0;
	line->cut = false;
	record->origin = message->origin;
	record->stem = stem_of(kernel_log(line));
	record->stack = TCHAN_STACK_NONE;
	line->fate = fate_of(line, message->words);
	/* A message from before the load has no stack to show. */
	if (stacked & line->groups && line->fate == TCHAN_KMSG_RECORDED && !message->is_old)
		record->stack = tchan_stack_save(&tchan_kmsg, 0);
}

void tchan_kmsg_line_begin(struct tchan_kmsg_line *line, const struct tchan_kmsg_message *message)
{
	line->groups = message->from_user ? USER : KERNEL;
	if (message->level < LOGLEVEL_ERR)
		line->groups |= FIRST_GRAVE << message->level;
	line->level = max(message->level, LOGLEVEL_ERR);
	tchan_kmsg_line_go_on(line, message);
}

void tchan_kmsg_line_add(struct tchan_kmsg_line *line, const char *text, size_t length)
{
	length = min_t(size_t, length, TCHAN_KMSG_TEXT_SIZE - line->length);
	memcpy(line->text + line->length, text, length);
	line->length += length;
}

const struct tchan_late_record *tchan_kmsg_line_seal(struct tchan_kmsg_line *line)
{
	u8 *payload = (u8 *)line + PAYLOAD_START;

	line->blob = line->length | (line->cut ? TCHAN_BLOB_CUT : 0);
	line->record.payload = (const u64 *)payload;
	line->record.size = tchan_pad_payload(payload, TEXT_OFFSET + line->length);
	return &line->record;
}

/*
 * Whether a user has sent one of this channel's records back to /dev/kmsg, as text or as JSON.
 * Recording it would make a stream go round for ever.
 */
static bool has_come_back(const struct tchan_kmsg_line *line)
{
	static const char *const marks[] = {
		"\"channel\":\"kmsg\"", " kmsg err ", " kmsg warn ", " kmsg notice ", " kmsg info ",
		" kmsg debug ",
	};
	unsigned int i;

	if (!(line->groups & USER))
		return false;
	for (i = 0; i < ARRAY_SIZE(marks); i++) {
		const char *rest = strnstr(line->text, marks[i], line->length);

		if (!rest)
			continue;
		rest += strlen(marks[i]);
		if (*marks[i] == '"' || str_has_prefix(rest, "kernel") ||
		    str_has_prefix(rest, "user"))
			return true;
	}
	return false;
}

void tchan_kmsg_line_write(struct tchan_kmsg_line *line)
{
	/* A panic has no use for a trigger, which could only get in its way. */
	struct tchan_site *watched = tchan_kmsg_is_panicking() ? NULL : kernel_log(line);

	/* This also ends the text with a NUL. */
	tchan_kmsg_line_seal(line);
	if (line->fate == TCHAN_KMSG_UNWANTED || has_come_back(line))
		return;
	if (line->fate == TCHAN_KMSG_RECORDED)
		tchan_late_store(tchan_core_of(&tchan_kmsg), watched, line->level, &line->record);
	else
		tchan_ring_refuse(raw_cpu_ptr(tchan_kmsg.percpu));
}

void tchan_kmsg_write_whole(const struct tchan_kmsg_message *message, struct tchan_kmsg_line *spare)
{
	const char *text = message->text, *const end = text + message->length;

	do {
		const char *newline = memchr(text, '\n', end - text);
		const size_t length = (newline ?: end) - text;

		tchan_kmsg_line_begin(spare, message);
		tchan_kmsg_line_add(spare, text, length);
		text += length + !!newline;
		spare->cut = text == end && message->cut;
		tchan_kmsg_line_write(spare);
	} while (text < end);
}

size_t tchan_kmsg_line_bytes(size_t length)
{
	return TCHAN_LONG_HEAD_SIZE + ALIGN(TEXT_OFFSET + length, sizeof(u32));
}
