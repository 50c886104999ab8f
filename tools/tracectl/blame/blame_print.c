// SPDX-License-Identifier: GPL-2.0
/* The output of "tracectl locks" and "tracectl sleeps": a tree, JSON, or folded stacks. */
#include <stdio.h>

#include "util/arith.h"
#include "util/human.h"
#include "util/output.h"
#include "util/table.h"
#include "blame.h"

#define LABEL_SIZE	1024
#define INDENT		2

/* Unless all is shown, these limit the levels below the first, and the stacks of the first. */
#define TOP_CHILDREN		3
#define TOP_CHILD_FRAMES	3
#define TOP_FRAMES		6

enum {
	COL_DEPTH, COL_SHARE, COL_COUNT, COL_TOTAL, COL_MEAN, COL_MAX, COL_WHAT,
	/* In JSON, a column follows for each level of the tree, in the order of --by. */
	COL_FIRST_LEVEL,
};

static const struct column node_columns[] = {
	[COL_DEPTH] = { .key = "depth" },
	[COL_SHARE] = { .title = "SHARE", .numeric = true },
	[COL_COUNT] = { .title = "COUNT", .key = "count", .numeric = true },
	[COL_TOTAL] = { .title = "TOTAL", .key = "total_ns", .numeric = true },
	[COL_MEAN] = { .title = "MEAN", .key = "mean_ns", .numeric = true },
	[COL_MAX] = { .title = "MAX", .key = "max_ns", .numeric = true },
	[COL_WHAT] = { .title = "WHAT" },
};

struct label {
	char text[LABEL_SIZE];
};

/*
 * The path from the root to a node. It has one node for each level, @depth in all. If @others is
 * not 0, its last node is the sum of so many entries that are not shown.
 */
struct path {
	const struct blame *blame;
	struct blame_node *nodes[NR_BLAME_KEYS];
	size_t depth;
	size_t others;
};

static bool is_stack(enum blame_key key)
{
	return key == BLAME_WAITER_STACK || key == BLAME_HOLDER_STACK;
}

static struct label frame_label(const struct frame *frame)
{
	struct label label;
	int length = snprintf(label.text, LABEL_SIZE, "%.200s", frame->function);

	if (frame->module)
		length += snprintf(label.text + length, LABEL_SIZE - length, " [%.100s]",
				   frame->module);
	if (frame->file)
		snprintf(label.text + length, LABEL_SIZE - length, " (%.600s:%u%s)", frame->file,
			 frame->line, frame->inlined ? ", inlined" : "");
	return label;
}

/* Returns the text that names @subject. A stack is named by its innermost frame. */
static struct label subject_label(enum blame_key key, const struct subject *subject)
{
	struct label label;

	if (!subject)
		snprintf(label.text, LABEL_SIZE, "(unknown)");
	else if (subject->frames.count)
		return frame_label(subject->frames.items[0]);
	else if (is_stack(key))
		snprintf(label.text, LABEL_SIZE, "(stack lost: %s)", subject->name);
	else if (subject->taken_in)
		snprintf(label.text, LABEL_SIZE, "%s taken in %.900s, %s", subject->kind,
			 frame_label(subject->taken_in).text, subject->name);
	else if (*subject->kind)
		snprintf(label.text, LABEL_SIZE, "%s %s", subject->kind, subject->name);
	else if (key == BLAME_LOCK || (!subject->id && *subject->name == '('))
		snprintf(label.text, LABEL_SIZE, "%s", subject->name);
	else
		snprintf(label.text, LABEL_SIZE, "%s-%u", subject->name, subject->id);
	return label;
}

/* How many of a node's @children are shown. Those that make under 1% of all are not. */
static size_t count_shown(const struct path *path, struct blame_node *const *children, size_t count)
{
	const u64 top = path->blame->options.top;
	size_t shown;

	if (!top)
		return count;
	if (path->depth == 1)
		return MIN(count, top);
	for (shown = 1; shown < MIN(count, TOP_CHILDREN); shown++)
		if (children[shown]->total_ns < path->blame->root.total_ns / 100)
			break;
	return MIN(count, shown);
}

/* Visits each node below @node, before its children. It recurses once for each key of --by. */
static void walk(struct blame_node *node, struct path path, /* NOLINT(misc-no-recursion) */
		 void (*visit)(const struct path *path, void *context), void *context)
{
	struct blame_node **children = blame_children(node), rest = {};
	size_t shown;

	path.depth++;
	shown = count_shown(&path, children, node->children.count);
	for (size_t i = 0; i < shown; i++) {
		path.nodes[path.depth - 1] = children[i];
		visit(&path, context);
		walk(children[i], path, visit, context);
	}
	for (size_t i = shown; i < node->children.count; i++)
		add_saturating(&rest.total_ns, children[i]->total_ns);
	path.others = node->children.count - shown;
	if (path.others) {
		path.nodes[path.depth - 1] = &rest;
		visit(&path, context);
	}
	free(children);
}

static char *subject_json(enum blame_key key, const struct subject *subject)
{
	jsonl_begin_value();
	jsonl_open_object(NULL);
	if (key == BLAME_LOCK) {
		jsonl_string("name", subject->name);
		if (*subject->kind)
			jsonl_string("kind", subject->kind);
		if (subject->taken_in)
			jsonl_string("taken_in", subject->taken_in->function);
	} else if (!is_stack(key)) {
		jsonl_number("pid", subject->id);
		jsonl_string("comm", subject->name);
	} else if (!subject->frames.count) {
		jsonl_string("stack_lost", subject->name);
	} else {
		jsonl_string("caller", subject->frames.caller->function);
		/* The subject also stands for stacks with other offsets, so no symbol is given. */
		frames_to_json(&subject->frames, false);
	}
	jsonl_close_object();
	return jsonl_take_value();
}

static void set_figures(struct table *table, const struct path *path)
{
	const struct blame_node *node = path->nodes[path->depth - 1];

	table_set_number(table, COL_DEPTH, path->depth);
	table_set_number(table, COL_COUNT, node->count);
	table_set_duration(table, COL_TOTAL, node->total_ns);
	table_set_duration(table, COL_MEAN, node->total_ns / (node->count ?: 1));
	table_set_duration(table, COL_MAX, node->max_ns);
}

/* A row of JSON names the subjects of all the levels above it too. */
static void add_json_row(const struct path *path, void *table)
{
	set_figures(table, path);
	for (size_t i = 0; i < path->depth; i++) {
		const enum blame_key key = path->blame->options.keys[i];
		const struct subject *subject = path->nodes[i]->subject;

		table_set_json(table, COL_FIRST_LEVEL + i,
			       subject ? subject_json(key, subject) : NULL);
	}
	table_end_row(table, path->blame->options.topic->row_type);
}

/* In text, indentation shows the levels, and each further frame of a stack has its own row. */
static void add_text_rows(const struct path *path, void *context)
{
	const struct blame_options *options = &path->blame->options;
	const enum blame_key key = options->keys[path->depth - 1];
	const char *role = options->topic->keys[key].role;
	const struct blame_node *node = path->nodes[path->depth - 1];
	const int indent = INDENT * ((int)path->depth - 1);
	const struct subject *subject = node->subject;
	const size_t count = subject ? subject->frames.count : 0;
	const size_t top_frames = path->depth > 1 ? TOP_CHILD_FRAMES : TOP_FRAMES;
	const size_t limit = options->top ? top_frames : count;
	struct table *table = context;

	table_set_string(table, COL_SHARE,
			 human_share(node->total_ns, path->blame->root.total_ns ?: 1).text);
	if (path->others) {
		table_set_duration(table, COL_TOTAL, node->total_ns);
		table_set_text(table, COL_WHAT, "%*s(%zu more%s)", indent, "", path->others,
			       path->depth > 1 ? "" : "; --top 0 shows all");
	} else {
		set_figures(table, path);
		table_set_text(table, COL_WHAT, "%*s%s%s", indent, "", role,
			       subject_label(key, subject).text);
	}
	table_end_row(table, NULL);
	for (size_t i = 1; i < MIN(count, limit); i++) {
		table_set_text(table, COL_WHAT, "%*s%s%s", indent + (int)strlen(role), "from ",
			       frame_label(subject->frames.items[i]).text,
			       i + 1 == limit && limit < count ? " ..." : "");
		table_end_row(table, NULL);
	}
}

static void print_tree(struct blame *blame, bool json)
{
	struct column columns[COL_FIRST_LEVEL + NR_BLAME_KEYS] = {};
	const struct listing listing = {
		.columns = columns,
		.nr_columns = COL_FIRST_LEVEL + blame->options.nr_keys,
	};
	struct table *table;

	memcpy(columns, node_columns, sizeof(node_columns));
	for (size_t i = 0; i < blame->options.nr_keys; i++)
		columns[COL_FIRST_LEVEL + i].key =
			blame->options.topic->keys[blame->options.keys[i]].json;
	table = table_new(&listing, json);
	walk(&blame->root, (struct path){ .blame = blame }, json ? add_json_row : add_text_rows,
	     table);
	table_finish(table);
}

static const char *plural(u64 count)
{
	return count == 1 ? "" : "s";
}

/* Says what the figures leave out. */
static void print_gaps(const struct blame *blame, __printf(1, 2) void (*say)(const char *, ...),
		       const char *end)
{
	const struct blame_topic *topic = blame->options.topic;

	if (blame->lost)
		say("%llu record%s lost; 'tracectl set %s --size' makes room%s", blame->lost,
		    plural(blame->lost), topic->channel, end);
	if (blame->untracked)
		say("%llu %s%s untracked, and not counted%s", blame->untracked, topic->wait,
		    plural(blame->untracked), end);
	if (blame->for_children)
		say("%llu wait%s for the command's own processes not counted; see --all%s",
		    blame->for_children, plural(blame->for_children), end);
	if (blame->open)
		say("%llu %s%s still open, the oldest for %s, and not counted; %s%s", blame->open,
		    topic->wait, plural(blame->open), human_duration(blame->oldest_open_ns).text,
		    "see 'tracectl threads'", end);
	if (blame->stackless)
		say("the stack table was full for %llu record%s; see 'tracectl clear --stacks'%s",
		    blame->stackless, plural(blame->stackless), end);
	if (blame->damaged)
		say("the input is damaged or cut off, so more may be missing%s", end);
}

static void print_text(struct blame *blame)
{
	const struct blame_node *root = &blame->root;
	const struct blame_topic *topic = blame->options.topic;

	if (root->count)
		output_printf("%llu %s%s, %s in all", root->count, topic->wait, plural(root->count),
			      human_duration(root->total_ns).text);
	else
		output_printf("no %ss; they are recorded while the channel \"%s\" is on",
			      topic->wait, topic->channel);
	if (blame->unknown_ns)
		output_printf("; no %s is known for %s of that", topic->holder,
			      human_share(blame->unknown_ns, root->total_ns ?: 1).text);
	output_printf("\n");
	print_gaps(blame, output_printf, "\n");
	if (!root->count)
		return;
	output_printf("\n");
	print_tree(blame, false);
}

static void output_folded(const char *separator, struct label label)
{
	for (char *at = label.text; (at = strchr(at, ';'));)
		*at = ':';
	output_printf("%s", separator);
	output_escaped(label.text);
}

static void print_folded_line(const struct path *path, void *unused)
{
	const struct blame_options *options = &path->blame->options;

	if (path->depth < options->nr_keys)
		return;
	for (size_t i = 0; i < path->depth; i++) {
		const struct subject *subject = path->nodes[i]->subject;
		const char *separator = i ? ";" : "";

		for (size_t n = subject ? subject->frames.count : 0; n > 1; n--, separator = ";")
			output_folded(separator, frame_label(subject->frames.items[n - 1]));
		output_folded(separator, subject_label(options->keys[i], subject));
	}
	output_printf(" %llu\n", path->nodes[path->depth - 1]->total_ns);
}

static void print_json(struct blame *blame)
{
	const struct blame_node *root = &blame->root;

	jsonl_begin("summary");
	jsonl_number("count", root->count);
	jsonl_number("total_ns", root->total_ns);
	jsonl_number("mean_ns", root->total_ns / (root->count ?: 1));
	jsonl_number("max_ns", root->max_ns);
	jsonl_number("unknown_ns", blame->unknown_ns);
	jsonl_number("lost", blame->lost);
	jsonl_number("untracked", blame->untracked);
	if (blame->for_children)
		jsonl_number("for_children", blame->for_children);
	jsonl_number("open", blame->open);
	jsonl_number("oldest_open_ns", blame->oldest_open_ns);
	jsonl_bool("damaged", blame->damaged);
	jsonl_end();
	print_tree(blame, true);
}

void blame_print(struct blame *blame)
{
	if (blame->options.format == BLAME_TEXT) {
		print_text(blame);
	} else if (blame->options.format == BLAME_JSON) {
		print_json(blame);
	} else {
		print_gaps(blame, note, "");
		walk(&blame->root, (struct path){ .blame = blame }, print_folded_line, NULL);
	}
}
