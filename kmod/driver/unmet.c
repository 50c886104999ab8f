// SPDX-License-Identifier: GPL-2.0
#include "settings/choice.h"
#include "limit.h"
#include "unmet.h"

struct search {
	const struct tchan_condition *condition;
	bool found;
};

/* The condition is put to a record that has all the fields in @text, and zeros as their values. */
static bool can_test(const struct tchan_condition *condition, const struct tchan_site *site,
		     enum tchan_site_type type, const char *text)
{
	/* This is too large for the stack. The lock guards it. */
	static struct tchan_event blank = {
		.type = TCHAN_EVENT_RECORD,
		.nr_args = TCHAN_MAX_ARGS,
	};
	const struct tchan_site_def def = { .type = type, .line = site->line };
	const struct tchan_site_info info = {
		.def = &def,
		.text = text,
		.file = site->file,
		.function = site->function,
		.module = site->module,
	};
	struct tchan_finding finding;

	blank.site = &info;
	finding = tchan_condition_test(condition, &blank);
	blank.site = NULL;
	return finding.found && !finding.misfit;
}

static void look_at(struct tchan_site *site, void *data)
{
	struct search *search = data;

	search->found = search->found ||
			can_test(search->condition, site, site->type, site->text) ||
			(tchan_limit_of(site) &&
			 can_test(search->condition, site, TCHAN_SITE_EVENT, TCHAN_LIMIT_REPORT));
}

const char *tchan_unmet_condition(const struct tchan_trigger *trigger)
{
	unsigned int i;

	lockdep_assert_held(&tchan_choices_lock);
	for (i = 0; i < trigger->spec.nr_conditions; i++) {
		struct search search = { .condition = &trigger->conditions[i] };

		tchan_site_tables_visit(look_at, &search);
		tchan_choosers_visit_sites(look_at, &search);
		if (!search.found)
			return trigger->spec.where[i];
		cond_resched();
	}
	return NULL;
}
