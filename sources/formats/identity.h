/* Which stream a PresentMon row belongs to. */
#ifndef FRAMETAIL_FORMATS_IDENTITY_H
#define FRAMETAIL_FORMATS_IDENTITY_H

#include "sources/formats/format.h"

enum identity_field { IDENTITY_NAME, IDENTITY_PID, IDENTITY_SWAP_CHAIN, IDENTITY_FIELDS };

struct identity {
    int columns[IDENTITY_FIELDS];
    /* The last row's cells: most rows repeat them, and then there is nothing to work out. */
    bool is_known;
    size_t lengths[IDENTITY_FIELDS];
    char cells[IDENTITY_FIELDS][NAME_SIZE];
};

void identity_start(struct identity *identity, const struct header *header);

/* PresentMon quotes nothing. Put back together a program name that its commas have split. */
void identity_mend_name(const struct identity *identity, struct row *row, int header_columns);

/* Set the reader's id from a row. False, with the reason, if the cells make no sense. */
bool identity_read(struct identity *identity, struct reader *reader, const struct row *row);

#endif
