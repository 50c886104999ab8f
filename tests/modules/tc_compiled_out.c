// SPDX-License-Identifier: GPL-2.0
/* The sample driver, which uses every call, as it is built for a kernel with no recorder. */
#define TCHAN_COMPILE_OUT

#include "../../kmod/samples/tracechan_sample.c"
