/* SPDX-License-Identifier: GPL-2.0 */
/* The sink of -o, which writes an image. */
#ifndef TRACECTL_IMAGE_WRITER_H
#define TRACECTL_IMAGE_WRITER_H

#include "input/sink.h"
#include "util/words.h"

/* The image has only the channels that @patterns select. @patterns must outlive the sink. */
struct sink *image_writer_new(const struct words *patterns);

#endif /* TRACECTL_IMAGE_WRITER_H */
