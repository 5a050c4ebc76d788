#include "sources/formats/identity.h"

#include <string.h>

#define NAME_COMMAS_MAX 8

void identity_start(struct identity *identity, const struct header *header)
{
    static const struct column_name names[] = {
        {"Application", IDENTITY_NAME},
        {"ProcessID", IDENTITY_PID},
        {"SwapChainAddress", IDENTITY_SWAP_CHAIN},
    };

    header_map(header, names, COUNT_OF(names), identity->columns, IDENTITY_FIELDS);
}

/* Whether the row reads right with this many cells more in the name. */
static bool lines_up(const struct identity *identity, const struct row *row, int more,
                     int header_columns)
{
    const int name = identity->columns[IDENTITY_NAME];
    const int swap_chain = identity->columns[IDENTITY_SWAP_CHAIN];

    if (swap_chain > name)
        return span_starts_with(span_trim(row_cell(row, swap_chain + more)), "0x");
    return row->count - more == header_columns &&
           span_ends_with(row_cell(row, name + more), ".exe");
}

void identity_mend_name(const struct identity *identity, struct row *row, int header_columns)
{
    const int name = identity->columns[IDENTITY_NAME];

    for (int more = 0; name != NO_COLUMN && more <= NAME_COMMAS_MAX && name + more < row->count;
         more++) {
        if (lines_up(identity, row, more, header_columns)) {
            row_join(row, name, more);
            return;
        }
        /* A name that has ended and is followed by another is two rows spliced together. */
        if (span_contains(row_cell(row, name + more), ".exe"))
            return;
    }
}

static bool repeats_last(const struct identity *identity, const struct row *row)
{
    for (int field = 0; field < IDENTITY_FIELDS; field++) {
        const struct span cell = row_cell(row, identity->columns[field]);
        if (cell.length != identity->lengths[field] ||
            memcmp(cell.text, identity->cells[field], cell.length) != 0)
            return false;
    }
    return identity->is_known;
}

bool identity_read(struct identity *identity, struct reader *reader, const struct row *row)
{
    if (repeats_last(identity, row))
        return true;
    const struct span swap_chain = row_cell(row, identity->columns[IDENTITY_SWAP_CHAIN]);
    const double pid = row_number(row, identity->columns[IDENTITY_PID]);
    const bool has_pid = pid >= 0 && pid <= UINT32_MAX;
    struct stream_id *id = &reader->id;

    identity->is_known = false;
    id->has_swap_chain = number_parse_address(swap_chain, &id->swap_chain);
    if ((!has_pid && !number_is_missing(row_cell(row, identity->columns[IDENTITY_PID]))) ||
        (!id->has_swap_chain && !number_is_missing(swap_chain))) {
        reader_damaged(reader, "the process ID or the swap chain is not a number");
        return false;
    }
    id->pid = has_pid ? (int64_t)pid : PID_UNKNOWN;
    if (identity->columns[IDENTITY_NAME] != NO_COLUMN)
        row_text(row, identity->columns[IDENTITY_NAME], id->process, sizeof id->process);
    stream_id_seal(id);

    for (int field = 0; field < IDENTITY_FIELDS; field++) {
        const struct span cell = row_cell(row, identity->columns[field]);
        identity->lengths[field] = MIN(cell.length, sizeof identity->cells[field]);
        memcpy(identity->cells[field], cell.text, identity->lengths[field]);
    }
    identity->is_known = true;
    return true;
}
