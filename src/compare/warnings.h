/* What makes a comparison less than fair, or less than it seems. */
#ifndef FRAMETAIL_COMPARE_WARNINGS_H
#define FRAMETAIL_COMPARE_WARNINGS_H

#include "base/lists.h"
#include "compare/runs.h"

/* The setting that B lowered. */
enum changed { CHANGED_RESOLUTION, CHANGED_TEXTURES, CHANGED_NOTHING };

/* What is compared with what. */
struct pairing {
    const struct side *sides; /* two */
    enum changed changed;
    double cap_fps;          /* 0 when unknown */
    const char *varied_note; /* or NULL */
};

void pairing_find_warnings(const struct pairing *pairing, struct messages *warnings);

#endif
