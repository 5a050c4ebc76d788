/* A document of headings, paragraphs and tables, written as text, Markdown or HTML. */
#ifndef FRAMETAIL_OUTPUT_PAGE_H
#define FRAMETAIL_OUTPUT_PAGE_H

#include <stdio.h>

#include "base/lists.h"
#include "output/chart/plot.h"

#define PAGE_COLUMNS 80

enum page_format { PAGE_TEXT, PAGE_MARKDOWN, PAGE_HTML };

/* The charts of a page, each as the place of a complete SVG document in what was written. */
struct chart_files {
    struct strings names; /* for files, without their ending; no two are alike */
    struct chart_place {
        long from, to;
    } * places;
    size_t capacity;
};

struct page {
    FILE *out;
    enum page_format format;
    enum glyphs glyphs; /* for text */
    bool has_bold;      /* likewise */
    bool is_private;    /* it may hold paths, users and hosts, as plain text always may */
    bool needs_gap;
    /* For charts. */
    const char *title;         /* the user's, or NULL */
    char system[MESSAGE_SIZE]; /* that was tested, or empty */
    struct chart_files *files; /* NULL unless they are to stand by themselves */
    unsigned chart_count;
};

/* Cells are added row by row. All zeros but `columns` is an empty table with a header. */
struct table {
    size_t columns;
    unsigned left_columns; /* a bit for each column after the first that is not aligned right */
    bool is_list;          /* two columns and no header: a name, and text that wraps */
    bool wraps;            /* its last column does, as that of a list */
    bool is_unbounded;     /* text keeps each row on one line, however long */
    size_t spare_column;   /* one that text leaves out when it is too wide; 0 for none */
    struct strings cells;
};

void table_add(struct table *table, const char *text);
void table_addf(struct table *table, const char *format, ...) PRINTF_LIKE(2, 3);
/* Add to the header, before any row. */
void table_add_column(struct table *table, const char *name);
/* Fill the rest of a row with empty cells. */
void table_end_row(struct table *table);
/* As text, with its first column at most so wide. */
int table_width(const struct table *table, int first_most);
/* Whether every cell under a column's header is a question mark. */
bool table_column_is_unknown(const struct table *table, size_t column);
/* A copy with only the columns whose bits are set. */
struct table table_of_columns(const struct table *table, uint64_t columns);
/* Add each of a header's names, which are separated by "|". */
struct table table_with_header(const char *names);
static inline struct table table_of_facts(void)
{
    return (struct table){.columns = 2, .left_columns = 2, .is_list = true};
}

/* For text that the user typed in order to publish it, which is shown as it is. */
static inline struct page page_for_typed_text(const struct page *page)
{
    struct page typed = *page;

    typed.is_private = true;
    return typed;
}

/* A text as the page will show it, for whoever must measure or cut it first. */
void page_prepare(const struct page *page, char *out, size_t size, const char *text);

/* All text is plain text: whatever the format would act on is escaped. Markdown and HTML are for
 * others to read, so paths, users, hosts and addresses are taken out. */
void page_begin(struct page *page, const char *title, const char *chart_style);
void page_end(struct page *page);
/* The answer, before all else. */
void page_headline(struct page *page, const char *text);
/* Text needs none, and gets only a gap. */
void page_heading(struct page *page, const char *text);
void page_paragraph(struct page *page, const char *format, ...) PRINTF_LIKE(2, 3);
/* End a group of paragraphs. */
void page_gap(struct page *page);
/* Write a table, and free its cells. */
void page_table(struct page *page, struct table *table);
/* Write one that has cells, and leave them to be written again. */
void page_table_kept(struct page *page, const struct table *table);
/* Write one whose columns text may have to share among several tables, each with the first so many.
 */
void page_wide_table(struct page *page, const struct table *table, size_t repeated);
void page_messages(struct page *page, const char *label, const struct messages *messages);
/* Lines drawn in characters, with prepared names. HTML leaves them out, having charts. */
void page_drawing(struct page *page, const char *lines);
/* Text between two pieces of markup. */
void page_enclose(const struct page *page, const char *before, const char *text, const char *after);

#endif
