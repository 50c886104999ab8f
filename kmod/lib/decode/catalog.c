// SPDX-License-Identifier: GPL-2.0
#include "lib/image/chunk.h"
#include "catalog.h"

void tchan_catalog_init(struct tchan_catalog *catalog, size_t *used)
{
	catalog->definitions.used = used;
	catalog->stacks.used = used;
	catalog->ids.used = used;
}

void tchan_catalog_forget_ids(struct tchan_catalog *catalog)
{
	tchan_store_empty(&catalog->ids);
	catalog->channels = NULL;
	catalog->stack_parts = NULL;
	memset(catalog->pages, 0, sizeof(catalog->pages));
}

void tchan_catalog_forget_stacks(struct tchan_catalog *catalog)
{
	tchan_store_empty(&catalog->stacks);
	catalog->stack_parts = NULL;
}

void tchan_catalog_destroy(struct tchan_catalog *catalog)
{
	tchan_store_empty(&catalog->stacks);
	tchan_store_empty(&catalog->ids);
	tchan_store_empty(&catalog->definitions);
}

static struct tchan_catalog_channel *find_or_add(struct tchan_catalog *catalog, u32 id, int *err)
{
	struct tchan_node **link = tchan_node_link(&catalog->channels, id);
	struct tchan_catalog_channel *channel = (struct tchan_catalog_channel *)*link;

	if (channel)
		return channel;
	channel = tchan_store_alloc(&catalog->ids, sizeof(*channel), err);
	if (channel) {
		channel->node.key = id;
		*link = &channel->node;
	}
	return channel;
}

const struct tchan_catalog_channel *tchan_catalog_channel(struct tchan_catalog *catalog, u32 id,
							  int *err)
{
	struct tchan_catalog_channel *channel = find_or_add(catalog, id, err);
	struct tchan_text name = { .size = sizeof("(channel 4294967295)") };
	struct tchan_channel_info *info;

	if (!channel || channel->info)
		return channel;
	info = tchan_store_alloc(&catalog->definitions, sizeof(*info) + name.size, err);
	if (!info)
		return NULL;
	/* No real channel has a space in its name. */
	name.data = (char *)(info + 1);
	tchan_text_string(&name, "(channel ");
	tchan_text_number(&name, id, 0, ' ');
	tchan_text_char(&name, ')');
	info->id = id;
	info->name = name.data;
	channel->info = info;
	return channel;
}

/* The bytes that a definition's names take, or 0 if one is missing or too long. */
static size_t names_size(const struct tchan_channel_def *def, size_t room)
{
	size_t size = 0, limit = TCHAN_NAME_SIZE;
	u64 groups = def->groups;

	for (;;) {
		const char *end = memchr(def->names + size, 0, tchan_min(limit, room - size));

		if (!end)
			return 0;
		size = end + 1 - def->names;
		if (!groups)
			return size;
		groups &= groups - 1;
		limit = TCHAN_GROUP_SIZE;
	}
}

static void fill_channel(struct tchan_channel_info *info, const struct tchan_channel_def *def,
			 size_t size)
{
	char *name = (char *)(info + 1);
	u64 groups;

	memcpy(name, def->names, size);
	info->flags = def->flags;
	info->name = name;
	for (groups = def->groups; groups; groups &= groups - 1) {
		name += strlen(name) + 1;
		info->groups[tchan_lowest_bit(groups)] = name;
	}
}

int tchan_catalog_add_channel(struct tchan_catalog *catalog, const struct tchan_chunk *chunk)
{
	const struct tchan_channel_def *def = (const void *)(chunk + 1);
	struct tchan_vector *in_order = &catalog->in_order;
	size_t size = tchan_chunk_body_size(chunk);
	struct tchan_catalog_channel *channel;
	struct tchan_channel_info *info;
	int err = 0;

	size = size < sizeof(*def) ? 0 : names_size(def, size - sizeof(*def));
	if (!size)
		return -EBADMSG;
	channel = find_or_add(catalog, chunk->id, &err);
	if (!channel || channel->defined)
		return err;
	err = tchan_vector_reserve(in_order, in_order->count + 1, &catalog->definitions);
	if (err)
		return err;
	info = tchan_store_alloc(&catalog->definitions, sizeof(*info) + size, &err);
	if (!info)
		return err;

	info->id = chunk->id;
	fill_channel(info, def, size);
	in_order->items[in_order->count++] = info;
	channel->info = info;
	channel->defined = true;
	return 0;
}

int tchan_catalog_add_site(struct tchan_catalog *catalog, const struct tchan_chunk *chunk)
{
	struct tchan_site_info parsed, *site;
	struct tchan_catalog_page **page;
	void *copy;
	int err = 0;

	if (chunk->id < TCHAN_ID_FIRST_SITE || chunk->id >= TCHAN_CATALOG_SITES ||
	    !tchan_site_parse(chunk, &parsed))
		return -EBADMSG;
	if (tchan_catalog_site(catalog, chunk->id))
		return 0;

	page = &catalog->pages[chunk->id / TCHAN_CATALOG_PAGE];
	if (!*page)
		*page = tchan_store_alloc(&catalog->ids, sizeof(**page), &err);
	if (!*page)
		return err;
	site = tchan_store_alloc(&catalog->definitions, sizeof(*site) + chunk->size, &err);
	if (!site)
		return err;

	copy = site + 1;
	memcpy(copy, (const void *)chunk, chunk->size);
	tchan_site_parse(copy, site);
	(*page)->sites[chunk->id % TCHAN_CATALOG_PAGE] = site;
	return 0;
}
