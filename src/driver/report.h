/* What a run did: as JSON for programs (docs/report.md), and as a summary for people. */
#ifndef WOPT_DRIVER_REPORT_H
#define WOPT_DRIVER_REPORT_H

#include "driver/optimize.h"

Bytes json_report(Arena *arena, const Options *options, const Optimized *outcome);

void put_summary(Buffer *text, const Options *options, const Optimized *outcome);

#endif
