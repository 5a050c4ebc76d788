/* CapFrameX's JSON capture, which can only be read once it is whole. */
#ifndef FRAMETAIL_FORMATS_CAPFRAMEX_H
#define FRAMETAIL_FORMATS_CAPFRAMEX_H

#include "sources/formats/format.h"

struct capframex;

struct capframex *capframex_new(void);

/* Gather text. When the outermost object closes, its frames go to the reader's sink. */
bool capframex_feed(struct capframex *capture, struct reader *reader, struct span text,
                    struct error *error);

/* False if the input ended before that. */
bool capframex_finish(const struct capframex *capture, struct error *error);

void capframex_free(struct capframex *capture);

#endif
