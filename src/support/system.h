/* What the library asks the operating system, apart from threads and files. */
#ifndef WOPT_SUPPORT_SYSTEM_H
#define WOPT_SUPPORT_SYSTEM_H

#include "support/base.h"

uint64_t clock_nanoseconds(void); /* monotonic */
uint64_t peak_memory_bytes(void);
uint32_t core_count(void); /* those that this process may run on */

#endif
