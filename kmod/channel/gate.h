/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The gates in a driver's struct tchan_channel, which its call sites test. They follow from
 * the settings in the channel's core.
 */
#ifndef _TCHAN_GATE_H
#define _TCHAN_GATE_H

#include <linux/tracechan.h>

#include "core.h"

/*
 * A record takes the fast path if its site's @traits and its channel's @slow share no bit. Failing
 * that, it may if they share none with @special, and none of its groups is @stacked.
 */

/* A site has this trait for each level that its records may have. */
#define TCHAN_LEVEL_BIT(level)		BIT((level) - TCHAN_ERR)
#define TCHAN_LEVEL_TRAITS		(BIT(TCHAN_NR_LEVELS) - 1)
#define TCHAN_GRAVE_TRAITS		(TCHAN_LEVEL_BIT(TCHAN_ERR) | TCHAN_LEVEL_BIT(TCHAN_WARN))

/* Its level is not constant, and stands in the payload. This trait is never @special. */
#define TCHAN_ANY_LEVEL_TRAIT		BIT(TCHAN_NR_LEVELS)

/* It always takes the slow path, as any site does before it is ready. */
#define TCHAN_SLOW_TRAIT		BIT(TCHAN_NR_LEVELS + 1)

/* Its records are at TCHAN_INFO, and have not been through the gate. */
#define TCHAN_UNGATED_TRAIT		BIT(TCHAN_NR_LEVELS + 2)

/* The trigger in this slot is not known to be unable to match it. */
#define TCHAN_FIRST_TRIGGER_BIT		(BITS_PER_LONG - TCHAN_MAX_TRIGGERS)
#define TCHAN_TRIGGER_TRAIT(slot)	BIT(TCHAN_FIRST_TRIGGER_BIT + (slot))
#define TCHAN_TRIGGER_TRAITS		(~0UL << TCHAN_FIRST_TRIGGER_BIT)

/* The traits of the triggers that are not resting. It changes under tchan_channels_lock. */
extern unsigned long tchan_awake_triggers;

/* The traits of the triggers that look at @core's records now. Any context. */
static inline unsigned long tchan_triggers_of(const struct tchan_core *core)
{
	/* Pairs with the release in trigger_list.c, after which a trigger's groups are set. */
	return smp_load_acquire(&core->triggers) & READ_ONCE(tchan_awake_triggers);
}

/* Returns NULL unless the channel is registered. Any context, with preemption off. */
static inline struct tchan_core *tchan_core_of(const struct tchan_channel *chan)
{
	/* Pairs with tchan_gates_attach(). */
	return smp_load_acquire(&chan->core);
}

/* Connects a driver's channel to its core, and opens the gates that the settings ask for. */
void tchan_gates_attach(struct tchan_core *core, struct tchan_channel *chan);

/* Undoes that. Calls that have passed a gate may use the core for another grace period. */
void tchan_gates_detach(struct tchan_core *core);

/* Brings the gates up to date after a setting has changed, and tells the driver. */
void tchan_gates_update(struct tchan_core *core);

/* Brings only the choice of path up to date, after its triggers have changed. */
void tchan_gates_route(struct tchan_core *core);

/* Sets the gates of a channel that is not registered, as TCHAN_DEFINE() does. */
void tchan_gates_let_echo(struct tchan_channel *chan);

#endif /* _TCHAN_GATE_H */
