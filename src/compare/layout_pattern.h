/* Reads a game and a configuration from the folder that a log is in. */
#ifndef FRAMETAIL_COMPARE_LAYOUT_PATTERN_H
#define FRAMETAIL_COMPARE_LAYOUT_PATTERN_H

#include "base/text.h"
#include "compare/runs.h"

struct layout_match {
    char game[RUN_NAME_SIZE], configuration[RUN_NAME_SIZE];
};

/* Names between slashes, each "{game}", "{config}", "*" or a text that stands for itself. */
bool layout_pattern_check(const char *pattern, struct error *error);
bool layout_pattern_has(const char *pattern, const char *field);
/* How many names it has. */
size_t layout_pattern_depth(const char *pattern);
/* The folder is given from where the pattern starts. A field that comes again is joined by a space.
 */
bool layout_pattern_match(const char *pattern, struct span folder, struct layout_match *match);
/* Whether the folder lies inside one that matches. */
bool layout_pattern_is_above(const char *pattern, struct span folder);

#endif
