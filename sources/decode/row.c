#include "sources/decode/row.h"

#include <stdlib.h>
#include <string.h>

/*
 * Every byte of a log passes through here, so separators are found a block at a time.
 * scan_block gives a bit for each separator in a block, and notes any quote.
 */
#define BLOCK_BYTES 64

#if defined(__SSE2__) && !defined(FRAMETAIL_PORTABLE)
#include <emmintrin.h>

static uint64_t scan_block(const char *block, char separator, bool *has_quotes)
{
    __m128i quotes = _mm_setzero_si128();
    uint64_t found = 0;

#pragma GCC unroll 4
    for (int at = 0; at < BLOCK_BYTES; at += 16) {
        const __m128i bytes = _mm_loadu_si128((const void *)(block + at));
        found |= (uint64_t)_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(separator))) << at;
        quotes = _mm_or_si128(quotes, _mm_cmpeq_epi8(bytes, _mm_set1_epi8('"')));
    }
    *has_quotes |= _mm_movemask_epi8(quotes) != 0;
    return found;
}

#else

/* The top bit of each byte that equals c. */
static uint64_t match_bytes(uint64_t word, char c)
{
    const uint64_t low = UINT64_C(0x7F7F7F7F7F7F7F7F);

    word ^= UINT64_C(0x0101010101010101) * (unsigned char)c;
    return ~(((word & low) + low) | word | low);
}

static uint64_t scan_block(const char *block, char separator, bool *has_quotes)
{
    uint64_t found = 0;

    for (int at = 0; at < BLOCK_BYTES; at += 8) {
        uint64_t word;
        memcpy(&word, block + at, sizeof word);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
        word = __builtin_bswap64(word);
#endif
        found |= (match_bytes(word, separator) * UINT64_C(0x0002040810204081)) >> 56 << at;
        *has_quotes |= match_bytes(word, '"') != 0;
    }
    return found;
}

#endif

/* Past the block in which the wanted cells end, separators are only counted. */
static void split_unquoted(struct row *row, struct span line, int wanted)
{
    uint32_t *start = row->starts + 1;
    bool has_quotes = false;
    int unplaced = 0;

    for (size_t at = 0; at < line.length; at += BLOCK_BYTES) {
        const size_t left = line.length - at;
        uint64_t found;
        if (left >= BLOCK_BYTES) {
            found = scan_block(line.text + at, row->separator, &has_quotes);
        } else if (at > 0) {
            found =
                scan_block(line.text + line.length - BLOCK_BYTES, row->separator, &has_quotes) >>
                (BLOCK_BYTES - left);
        } else {
            char padded[BLOCK_BYTES] = {0};
            memcpy(padded, line.text, left);
            found = scan_block(padded, row->separator, &has_quotes);
        }
        if (start > row->starts + wanted) {
            unplaced += __builtin_popcountll(found);
            continue;
        }

        int count = 0;
#pragma GCC unroll 64
        for (; count < BLOCK_BYTES && found != 0; count++, found &= found - 1)
            start[count] = (uint32_t)at + (uint32_t)__builtin_ctzll(found) + 1;
        start += count;
    }
    *start = (uint32_t)line.length + 1;
    row->placed = (int)(start - row->starts) - (unplaced > 0);
    row->count = (int)(start - row->starts) + unplaced;
    row->has_quotes = has_quotes;
}

/* The quote that closes a cell which opens with one here, or NULL if it is not a quoted cell. */
static const char *closing_quote(const char *at, const char *end)
{
    if (at == end || *at != '"')
        return NULL;
    for (at++; at < end; at++) {
        if (*at != '"')
            continue;
        if (at + 1 == end || at[1] != '"')
            return at;
        at++;
    }
    return NULL;
}

SELDOM_CALLED static void split_quoted(struct row *row, struct span line)
{
    const char *end = line.text + line.length;
    uint32_t used = 0;

    row->unquoted = memory_grow(row->unquoted, line.length + 1, &row->unquoted_capacity, 1);
    row->text = row->unquoted;
    row->count = 0;
    for (const char *at = line.text; row->count <= ROW_MAX_CELLS; at++) {
        const char *open = at;
        while (open < end && *open == ' ')
            open++;
        const char *close = closing_quote(open, end);
        if (close != NULL) {
            for (at = open + 1; at < close; at += *at == '"' ? 2 : 1)
                row->unquoted[used++] = *at;
            at = close + 1;
        }
        for (; at < end && *at != row->separator; at++)
            row->unquoted[used++] = *at;
        row->unquoted[used++] = row->separator;
        row->starts[++row->count] = used;
        if (at == end)
            break;
    }
    row->placed = row->count;
}

void row_split_start(struct row *row, struct span line, char separator, int wanted)
{
    row->text = line.text;
    row->separator = separator;
    row->starts[0] = 0;
    split_unquoted(row, line, wanted);
    if (row->has_quotes)
        split_quoted(row, line);
}

SELDOM_CALLED void row_split(struct row *row, struct span line, char separator)
{
    row_split_start(row, line, separator, ROW_MAX_CELLS);
}

bool row_cell_is(const struct row *row, int column, const char *word)
{
    return span_equals_ignoring_case(span_trim(row_cell(row, column)), word);
}

void row_text(const struct row *row, int column, char *out, size_t size)
{
    text_clean(out, size, span_trim(row_cell(row, column)));
}

int row_filled(const struct row *row)
{
    int filled = row->count;

    while (filled > 0 && filled <= ROW_MAX_CELLS &&
           span_trim(row_cell(row, filled - 1)).length == 0)
        filled--;
    return filled;
}

void row_join(struct row *row, int column, int more)
{
    ASSERT(column + more < row->count && row->placed == row->count);
    memmove(&row->starts[column + 1], &row->starts[column + 1 + more],
            (size_t)(row->count - column - more) * sizeof row->starts[0]);
    row->count -= more;
    row->placed -= more;
}

void row_free(struct row *row)
{
    free(row->unquoted);
}
