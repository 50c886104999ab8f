/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _TCHAN_SIGNPOST_H
#define _TCHAN_SIGNPOST_H

int tchan_signpost_init(void);
void tchan_signpost_exit(void);

#endif /* _TCHAN_SIGNPOST_H */
