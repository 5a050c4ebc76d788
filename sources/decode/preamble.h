/* The lines around a header that are neither rows nor damage: comments and system information. */
#ifndef FRAMETAIL_FORMATS_PREAMBLE_H
#define FRAMETAIL_FORMATS_PREAMBLE_H

#include "sources/formats/format.h"

struct preamble {
    /* After MangoHud's line of system names, the separator of the values that follow it. */
    char system_separator;
};

/* ROW_TAKEN if the line is one of these, ROW_DAMAGED if it is not. `row` is scratch space. */
enum row_result preamble_read(struct preamble *preamble, struct reader *reader, struct span line,
                              struct row *row);

#endif
