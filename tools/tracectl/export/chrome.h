/* SPDX-License-Identifier: GPL-2.0 */
/* The sink that writes Trace Event JSON, which Perfetto and other timeline viewers read. */
#ifndef TRACECTL_CHROME_H
#define TRACECTL_CHROME_H

#include "input/sink.h"

struct sink *chrome_sink_new(void);

#endif /* TRACECTL_CHROME_H */
