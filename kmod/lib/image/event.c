// SPDX-License-Identifier: GPL-2.0
/* A site's definition, and the arguments that it finds in a record. */
#include "event.h"

/* Lists of arguments, with a digit of enum tchan_arg_kind for each. */
#define ARG_32		"0"
#define ARG_64		"1"
#define ARG_BLOB	"2"
#define ARG_REST	"3"

/* The arguments that are not the text's, in their order. */
static const struct {
	u8 flag;
	const char *kinds;
} hidden_args[] = {
	{ TCHAN_SITE_DYNAMIC, ARG_64 ARG_32 },
	{ TCHAN_SITE_STACK, ARG_32 },
	{ TCHAN_SITE_TASK, ARG_32 ARG_64 ARG_64 },
};

/* Those that a type of site starts with, after the hidden ones. */
static const char *leading_args(u8 type)
{
	switch (type) {
	case TCHAN_SITE_CHECK:
		return ARG_BLOB;
	case TCHAN_SITE_BEGIN:
	case TCHAN_SITE_COUNTER:
		return ARG_64;
	case TCHAN_SITE_END:
		return ARG_64 ARG_64;
	case TCHAN_SITE_TIMER:
		return ARG_64 ARG_64 ARG_64;
	case TCHAN_SITE_HEXDUMP:
		return ARG_64 ARG_BLOB;
	case TCHAN_SITE_TRACEPOINT:
		return ARG_REST;
	default:
		return "";
	}
}

/* Whether @def has @kinds from argument @next on, which moves past them. */
static bool expect_kinds(const struct tchan_site_def *def, unsigned int *next, const char *kinds)
{
	for (; *kinds; kinds++, ++*next) {
		if (*next >= def->nr_args || def->data[*next] != *kinds - '0')
			return false;
	}
	return true;
}

static bool kinds_valid(const struct tchan_site_def *def)
{
	u8 last_kind = def->flags & TCHAN_SITE_PACKED ? TCHAN_ARG_64 : TCHAN_ARG_BLOB;
	unsigned int next = 0, i;

	for (i = 0; i < ARRAY_SIZE(hidden_args); i++) {
		if (def->flags & hidden_args[i].flag &&
		    !expect_kinds(def, &next, hidden_args[i].kinds))
			return false;
	}
	if (def->nr_args > next + TCHAN_MAX_ARGS ||
	    !expect_kinds(def, &next, leading_args(def->type)))
		return false;
	if (def->type == TCHAN_SITE_TRACEPOINT)
		return !def->flags && def->nr_args == next;
	for (i = 0; i < def->nr_args; i++) {
		if (def->data[i] > last_kind)
			return false;
	}
	return true;
}

bool tchan_site_parse(const struct tchan_chunk *chunk, struct tchan_site_info *site)
{
	const char **strings[] = { &site->text, &site->file, &site->function, &site->module };
	const struct tchan_site_def *def = (const void *)(chunk + 1);
	const char *at, *end = (const char *)chunk + chunk->size;
	size_t headers = sizeof(*chunk) + sizeof(*def), i;

	if (chunk->size < headers || chunk->size < headers + def->nr_args || !kinds_valid(def))
		return false;
	site->def = def;
	site->nr_wide = 0;
	for (i = 0; i < def->nr_args; i++)
		site->nr_wide += def->data[i] == TCHAN_ARG_64;
	at = (const char *)def->data + def->nr_args;
	for (i = 0; i < ARRAY_SIZE(strings); i++) {
		*strings[i] = at;
		at = memchr(at, 0, end - at);
		if (!at)
			return false;
		at++;
	}
	return true;
}

static bool unpack_about(struct tchan_event *event, struct tchan_payload *payload)
{
	struct tchan_arg arg;
	size_t at;

	if (!tchan_take_arg(payload, TCHAN_ARG_32, &arg))
		return false;
	event->about_pid = arg.value;
	for (at = 0; at < TCHAN_COMM_SIZE; at += sizeof(arg.value)) {
		if (!tchan_take_arg(payload, TCHAN_ARG_64, &arg))
			return false;
		memcpy(event->about_comm + at, &arg.value, sizeof(arg.value));
	}
	event->about_comm[TCHAN_COMM_SIZE] = '\0';
	return true;
}

static enum tchan_level valid_level(u64 level)
{
	return tchan_min(tchan_max(level, TCHAN_ERR), TCHAN_VERBOSE);
}

static bool unpack_args(struct tchan_event *event, const struct tchan_site_info *site,
			const u8 *bytes, size_t size)
{
	struct tchan_payload whole = { .bytes = bytes, .size = size }, *payload = &whole;
	const struct tchan_site_def *def = site->def;
	struct tchan_arg mask = { .value = def->mask }, level = { .value = def->level };
	struct tchan_arg stack = { .value = TCHAN_STACK_NONE };
	unsigned int count;
	bool cut = false;

	payload->packed = def->flags & TCHAN_SITE_PACKED;
	if (payload->packed)
		payload->offsets[TCHAN_ARG_32] = site->nr_wide * sizeof(u64);
	if (def->flags & TCHAN_SITE_DYNAMIC &&
	    !(tchan_take_arg(payload, TCHAN_ARG_64, &mask) &&
	      tchan_take_arg(payload, TCHAN_ARG_32, &level)))
		return false;
	if (def->flags & TCHAN_SITE_STACK && !tchan_take_arg(payload, TCHAN_ARG_32, &stack))
		return false;
	event->has_about = def->flags & TCHAN_SITE_TASK;
	if (event->has_about && !unpack_about(event, payload))
		return false;

	for (count = 0; payload->taken < def->nr_args; count++) {
		const u8 kind = def->data[payload->taken];
		struct tchan_arg *arg = &event->args[count];

		if (!tchan_take_arg(payload, kind, arg)) {
			/* A record may end at a blob that was cut. */
			if (cut)
				break;
			return false;
		}
		cut |= kind == TCHAN_ARG_BLOB && (arg->value & TCHAN_BLOB_CUT);
	}
	event->nr_args = count;
	event->mask = mask.value;
	event->stack_id = stack.value;
	event->level = valid_level(level.value);
	return true;
}

/* The commonest kind: packed integers, all of which are the text's. */
static bool unpack_plain(struct tchan_event *event, const struct tchan_site_info *site,
			 const u8 *payload, size_t size)
{
	const struct tchan_site_def *def = site->def;
	const u8 *narrow = payload + site->nr_wide * sizeof(u64);
	const unsigned int count = def->nr_args;
	unsigned int i;

	if (size < (count + site->nr_wide) * sizeof(u32))
		return false;
	for (i = 0; i < count; i++) {
		event->args[i].bytes = NULL;
		if (def->data[i] == TCHAN_ARG_64) {
			event->args[i].value = tchan_load(payload, sizeof(u64));
			payload += sizeof(u64);
		} else {
			event->args[i].value = tchan_load(narrow, sizeof(u32));
			narrow += sizeof(u32);
		}
	}
	event->nr_args = count;
	event->mask = def->mask;
	event->stack_id = TCHAN_STACK_NONE;
	event->has_about = false;
	event->level = valid_level(def->level);
	return true;
}

void tchan_event_unpack(struct tchan_event *event, const struct tchan_site_info *site,
			const u8 *payload, size_t size)
{
	event->site = site;
	event->stack = NULL;
	event->dump = NULL;
	event->dictionary_full = false;
	if (site && (site->def->flags == TCHAN_SITE_PACKED ?
		     unpack_plain(event, site, payload, size) :
		     unpack_args(event, site, payload, size)))
		return;
	/* This level and mask pass every filter, so that the gap is seen. */
	event->site = NULL;
	event->level = TCHAN_ERR;
	event->mask = 0;
	event->stack_id = TCHAN_STACK_NONE;
	event->has_about = false;
	event->nr_args = 0;
}

void tchan_event_of_record(struct tchan_event *event, const struct tchan_record *record,
			   const struct tchan_actor *actor, const struct tchan_site_info *site)
{
	event->type = TCHAN_EVENT_RECORD;
	event->pid = actor->pid;
	event->process = actor->process;
	event->context = actor->context;
	memcpy(event->comm, actor->comm, sizeof(actor->comm));
	event->comm[TCHAN_COMM_SIZE] = '\0';
	tchan_event_unpack(event, site, record->payload, record->size);
	if (record->stack != TCHAN_STACK_NONE)
		event->stack_id = record->stack;
}
