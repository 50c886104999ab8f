// SPDX-License-Identifier: GPL-2.0
/* tc_harmless, as it is built for a kernel with no recorder. */
#define TCHAN_COMPILE_OUT

#include "tc_harmless.c"
