/* SPDX-License-Identifier: GPL-2.0 */
/* The helpers with which SCSI and NVMe print commands. Only the everyday commands are known. */
#ifndef TRACECTL_STORAGE_H
#define TRACECTL_STORAGE_H

#include "expression.h"

function_t scsi_command, nvme_command, nvme_disk_name;

#endif /* TRACECTL_STORAGE_H */
