#include "output/page.h"

#include <stdarg.h>
#include <string.h>

#include "output/export/public_text.h"
#include "output/format.h"

#define TEXT_SIZE 4096
#define TABLE_COLUMNS_MAX 32 /* as many as left_columns has bits */
#define GUTTER 2
#define LEFT_OUT (-GUTTER)
#define ITEM_BYTES_MAX 28
#define WRAPPED_LEAST_COLUMNS 24
#define WIDE_NAME_COLUMNS 40  /* a longer name gets a line of its own, and takes no room */
#define WIDE_PAGE_COLUMNS 110 /* of Markdown and HTML */

/* What stands around a block of text, by format. Plain text has none. */
struct markup {
    const char *before, *after;
};

static const struct markup headline[] = {
    [PAGE_MARKDOWN] = {"**", "**\n"}, [PAGE_HTML] = {"<h1>", "</h1>\n"}};
static const struct markup heading[] = {
    [PAGE_MARKDOWN] = {"### ", "\n"}, [PAGE_HTML] = {"<h2>", "</h2>\n"}};
static const struct markup paragraph[] = {
    [PAGE_MARKDOWN] = {"", "\n"}, [PAGE_HTML] = {"<p>", "</p>\n"}};

static const char stylesheet[] =
    ":root{color-scheme:light "
    "dark;--ink:#1c2128;--dim:#5d6672;--rule:#dde1e6;--paper:#fff;--tint:#fff6e5}\n"
    "@media(prefers-color-scheme:dark){:root{--ink:#e6e9ed;--dim:#9aa4b0;--rule:#343b44;--paper:#"
    "14181d;--tint:#33290f}}\n"
    "body{margin:0;background:var(--paper);color:var(--ink);font:15px/1.5 system-ui,sans-serif}\n"
    "main{max-width:900px;margin:0 auto;padding:32px 20px;overflow-wrap:anywhere}\n"
    "h1{font-size:23px;line-height:1.25;margin:0 0 8px}\n"
    "h2{font-size:17px;margin:34px 0 8px}\n"
    "p{margin:6px 0;color:var(--dim)}\n"
    ".remark{color:var(--ink);background:var(--tint);border-left:3px solid #e69f00;padding:6px "
    "12px}\n"
    ".scrolls{overflow-x:auto;margin:14px 0}\n"
    "table{border-collapse:collapse;width:100%;font-variant-numeric:tabular-nums}\n"
    "th,td{padding:5px 10px;text-align:left;vertical-align:top;font-weight:400;border-bottom:1px "
    "solid var(--rule)}\n"
    ".head th,.facts th{color:var(--dim)}\n"
    ".head th{font-size:13px;white-space:nowrap}\n"
    ".facts th{width:150px}\n"
    ".number{text-align:right;white-space:nowrap}\n"
    "svg{display:block;width:100%;height:auto;margin:8px 0}\n"
    "footer{margin-top:40px;font-size:13px;color:var(--dim)}\n";

void table_add(struct table *table, const char *text)
{
    strings_add(&table->cells, text);
}

void table_addf(struct table *table, const char *format, ...)
{
    char text[TEXT_SIZE];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    table_add(table, text);
}

void table_add_column(struct table *table, const char *name)
{
    ASSERT(table->cells.count == table->columns);
    table_add(table, name);
    table->columns++;
}

struct table table_with_header(const char *names)
{
    struct table table = {0};

    do {
        const size_t length = strcspn(names, "|");

        table_addf(&table, "%.*s", (int)length, names);
        names += length;
    } while (*names++ != '\0');
    table.columns = table.cells.count;
    return table;
}

void table_end_row(struct table *table)
{
    while (table->cells.count % table->columns != 0)
        table_add(table, "");
}

bool table_column_is_unknown(const struct table *table, size_t column)
{
    for (size_t i = table->columns + column; i < table->cells.count; i += table->columns)
        if (strcmp(table->cells.items[i], "?") != 0)
            return false;
    return true;
}

struct table table_of_columns(const struct table *table, uint64_t columns)
{
    struct table part = {0};

    ASSERT(table->columns > 0 && table->columns <= TABLE_COLUMNS_MAX);
    for (size_t i = 0; i < table->cells.count; i++) {
        if ((columns >> i % table->columns & 1) == 0)
            continue;
        table_add(&part, table->cells.items[i]);
        part.columns += i < table->columns;
    }
    return part;
}

static const char *escape_of(enum page_format format, uint32_t character)
{
    if (format == PAGE_TEXT)
        return NULL;
    switch (character) {
    case '<':
        return "&lt;";
    case '>':
        return "&gt;";
    case '&':
        return "&amp;";
    case '"':
        return format == PAGE_HTML ? "&quot;" : NULL;
    case '\'':
        return format == PAGE_HTML ? "&#39;" : NULL;
    case 0xFFFE: /* XML does not allow these two. */
    case 0xFFFF:
        return "&#xFFFD;";
    default:
        return NULL;
    }
}

static void put_span(const struct page *page, struct span text)
{
    while (text.length > 0) {
        const uint32_t character = text_next(&text);
        const char *escape = escape_of(page->format, character);
        char bytes[4];

        if (page->format == PAGE_MARKDOWN && character < 0x80 &&
            strchr("\\`*_[]|~#$@", (int)character) != NULL)
            fputc('\\', page->out);
        if (escape != NULL)
            fputs(escape, page->out);
        else
            fwrite(bytes, 1, text_encode(bytes, plot_plain_character(page->glyphs, character)),
                   page->out);
    }
}

void page_prepare(const struct page *page, char *out, size_t size, const char *text)
{
    if (page->format == PAGE_TEXT || page->is_private)
        text_format(out, size, "%s", text);
    else
        public_text(out, size, text);
}

/* All text of Markdown and HTML goes through here, but for drawings. */
void page_enclose(const struct page *page, const char *before, const char *text, const char *after)
{
    char shown[2 * TEXT_SIZE];

    page_prepare(page, shown, sizeof shown, text);
    fputs(before, page->out);
    put_span(page, span_of(shown));
    fputs(after, page->out);
}

enum wrapping { BETWEEN_WORDS, BETWEEN_ITEMS };

/* End a line of a list between two items, if one ends nearby. */
static size_t item_break(const char *text, size_t length)
{
    for (size_t end = length; text[length] != '\0' && end > 0 && end + ITEM_BYTES_MAX > length;
         end--)
        if (text[end] == ' ' &&
            (strchr(",;.", text[end - 1]) != NULL || span_ends_with((struct span){text, end}, "·")))
            return end;
    return length;
}

/* The cursor is at the indent already. */
static void put_wrapped(const struct page *page, const char *text, int indent,
                        enum wrapping wrapping)
{
    do {
        const size_t fits = text_line_length(text, PAGE_COLUMNS - indent);
        const size_t length = wrapping == BETWEEN_ITEMS ? item_break(text, fits) : fits;

        put_span(page, (struct span){text, length});
        text += length + strspn(text + length, " ");
        fprintf(page->out, "\n%*s", *text != '\0' ? indent : 0, "");
    } while (*text != '\0');
}

static void start_block(struct page *page)
{
    if (page->needs_gap)
        fputc('\n', page->out);
    page->needs_gap = page->format == PAGE_MARKDOWN;
}

static void put_block(struct page *page, const struct markup *markup, const char *text)
{
    start_block(page);
    if (page->format == PAGE_TEXT)
        put_wrapped(page, text, 0, BETWEEN_WORDS);
    else
        page_enclose(page, markup[page->format].before, text, markup[page->format].after);
}

void page_gap(struct page *page)
{
    page->needs_gap = page->format != PAGE_HTML;
}

void page_begin(struct page *page, const char *title, const char *chart_style)
{
    if (page->format != PAGE_HTML)
        return;
    fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n<meta "
          "name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n",
          page->out);

    struct page typed = page_for_typed_text(page);
    page_enclose(title == page->title ? &typed : page, "<title>", title, "</title>\n");
    fprintf(page->out, "<style>\n%s%s</style>\n</head>\n<body>\n<main>\n", stylesheet, chart_style);
    if (page->title != NULL)
        page_paragraph(&typed, "%s", page->title);
}

void page_end(struct page *page)
{
    if (page->format == PAGE_HTML)
        fputs("<footer>Made with frametail " PACKAGE_VERSION
              ".</footer>\n</main>\n</body>\n</html>\n",
              page->out);
}

void page_headline(struct page *page, const char *text)
{
    const bool is_bold = page->format == PAGE_TEXT && page->has_bold;

    fputs(is_bold ? "\033[1m" : "", page->out);
    put_block(page, headline, text);
    fputs(is_bold ? "\033[m" : "", page->out);
}

void page_heading(struct page *page, const char *text)
{
    if (page->format == PAGE_TEXT)
        page_gap(page);
    else
        put_block(page, heading, text);
}

void page_paragraph(struct page *page, const char *format, ...)
{
    char text[TEXT_SIZE];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    put_block(page, paragraph, text);
}

static bool is_left(const struct table *table, size_t column)
{
    return column == 0 || (table->left_columns >> column & 1) != 0;
}

/* Returns the width of the whole. */
static int measure_cells(const struct table *table, int widths[TABLE_COLUMNS_MAX])
{
    int total = GUTTER * ((int)table->columns - 1);

    ASSERT(table->columns > 0 && table->columns <= TABLE_COLUMNS_MAX);
    for (size_t i = 0; i < table->cells.count; i++)
        widths[i % table->columns] =
            MAX(widths[i % table->columns], text_width(table->cells.items[i]));
    if (table->wraps)
        widths[table->columns - 1] = WRAPPED_LEAST_COLUMNS;
    for (size_t column = 0; column < table->columns; column++)
        total += widths[column];
    return total;
}

int table_width(const struct table *table, int first_most)
{
    int widths[TABLE_COLUMNS_MAX] = {0};
    const int total = measure_cells(table, widths);

    return total - MAX(widths[0] - first_most, 0);
}

/* When a table is too wide its spare column is shortened, and then its first. */
static void measure(const struct table *table, int widths[TABLE_COLUMNS_MAX])
{
    int total = measure_cells(table, widths);

    if (table->is_unbounded)
        return;
    if (total > PAGE_COLUMNS && table->spare_column > 0) {
        total -= widths[table->spare_column] + GUTTER;
        widths[table->spare_column] = LEFT_OUT;
    }
    widths[0] = clamp_int(table->is_list ? PAGE_COLUMNS / 4 : widths[0] + PAGE_COLUMNS - total, 0,
                          widths[0]);
}

static void put_text_row(const struct page *page, const struct table *table, char *const *cells,
                         const int *widths)
{
    /* A name that does not fit gets a line of its own, and is never cut. */
    const bool is_apart = text_width(cells[0]) > widths[0];
    const bool wraps = table->is_list || table->wraps;
    int blanks = 0, indent = 0;

    if (is_apart)
        put_wrapped(page, cells[0], 0, BETWEEN_WORDS);
    for (size_t column = 0; column < table->columns - wraps; column++) {
        const char *text =
            widths[column] == LEFT_OUT || (column == 0 && is_apart) ? "" : cells[column];
        const int spare = widths[column] - text_width(text);

        blanks += is_left(table, column) ? 0 : spare;
        if (text[0] != '\0') {
            fprintf(page->out, "%*s", blanks, "");
            put_span(page, span_of(text));
            blanks = 0;
        }
        blanks += GUTTER + (is_left(table, column) ? spare : 0);
        indent += widths[column] + GUTTER;
    }

    const char *last = wraps ? cells[table->columns - 1] : "";
    fprintf(page->out, "%*s", last[0] != '\0' ? blanks : 0, "");
    put_wrapped(page, last, MIN(indent, PAGE_COLUMNS - 1), BETWEEN_ITEMS);
}

static void put_markdown_row(const struct page *page, const struct table *table, char *const *cells,
                             bool is_header)
{
    if (table->is_list) {
        page_enclose(page, "- ", cells[0], ": ");
        page_enclose(page, "", cells[1], "\n");
        return;
    }
    for (size_t column = 0; column < table->columns; column++)
        page_enclose(page, "| ", cells[column], " ");
    fputs("|\n", page->out);
    for (size_t column = 0; is_header && column < table->columns; column++)
        fprintf(page->out, "|%s%s", is_left(table, column) ? ":---" : "---:",
                column + 1 == table->columns ? "|\n" : "");
}

static void put_html_row(const struct page *page, const struct table *table, char *const *cells,
                         bool is_header)
{
    fputs(is_header ? "<tr class=\"head\">" : "<tr>", page->out);
    for (size_t column = 0; column < table->columns; column++) {
        const char *tag = is_header || column == 0 ? "th" : "td";

        fprintf(page->out, "<%s%s>", tag, is_left(table, column) ? "" : " class=\"number\"");
        page_enclose(page, "", cells[column], "");
        fprintf(page->out, "</%s>", tag);
    }
    fputs("</tr>\n", page->out);
}

void page_table_kept(struct page *page, const struct table *table)
{
    int widths[TABLE_COLUMNS_MAX] = {0};

    measure(table, widths);
    ASSERT(table->cells.count % table->columns == 0);
    start_block(page);
    if (page->format == PAGE_HTML)
        fprintf(page->out, "<div class=\"scrolls\"><table%s>\n",
                table->is_list ? " class=\"facts\"" : "");
    for (size_t first = 0; first < table->cells.count; first += table->columns) {
        const bool is_header = first == 0 && !table->is_list;

        if (page->format == PAGE_TEXT)
            put_text_row(page, table, table->cells.items + first, widths);
        else if (page->format == PAGE_MARKDOWN)
            put_markdown_row(page, table, table->cells.items + first, is_header);
        else
            put_html_row(page, table, table->cells.items + first, is_header);
    }
    if (page->format == PAGE_HTML)
        fputs("</table></div>\n", page->out);
    page_gap(page);
}

void page_table(struct page *page, struct table *table)
{
    if (table->cells.count > 0)
        page_table_kept(page, table);
    strings_free(&table->cells);
}

void page_wide_table(struct page *page, const struct table *table, size_t repeated)
{
    const int room = page->format == PAGE_TEXT ? PAGE_COLUMNS : WIDE_PAGE_COLUMNS;
    int widths[TABLE_COLUMNS_MAX] = {0}, repeated_width = -GUTTER;

    ASSERT(repeated > 0 && table->columns >= repeated);
    measure_cells(table, widths);
    widths[0] = MIN(widths[0], WIDE_NAME_COLUMNS);
    for (size_t column = 0; column < repeated; column++)
        repeated_width += GUTTER + widths[column];
    for (size_t next = repeated; next < table->columns;) {
        uint64_t columns = (UINT64_C(1) << repeated) - 1;
        int width = repeated_width;

        do {
            width += GUTTER + widths[next];
            columns |= UINT64_C(1) << next++;
        } while (next < table->columns && width + GUTTER + widths[next] <= room);

        struct table part = table_of_columns(table, columns);
        page_table(page, &part);
    }
}

void page_messages(struct page *page, const char *label, const struct messages *messages)
{
    for (size_t i = 0; i < messages->count; i++) {
        const char *text = messages->items[i].text;

        start_block(page);
        if (page->format == PAGE_TEXT) {
            fprintf(page->out, "%s: ", label);
            put_wrapped(page, text, (int)strlen(label) + 2, BETWEEN_WORDS);
        } else {
            fprintf(page->out,
                    page->format == PAGE_HTML ? "<p class=\"remark\"><b>%s:</b> " : "> **%s:** ",
                    label);
            page_enclose(page, "", text, paragraph[page->format].after);
        }
    }
}

void page_drawing(struct page *page, const char *lines)
{
    const struct page plain = {.out = page->out, .format = PAGE_TEXT, .glyphs = page->glyphs};

    if (page->format == PAGE_HTML)
        return;
    start_block(page);
    /* Indented code has no fence that a name inside it could close. */
    if (page->format == PAGE_MARKDOWN)
        fputs("&nbsp;\n\n", page->out);
    while (*lines != '\0') {
        const size_t length = strcspn(lines, "\n");
        size_t inked = length;

        while (inked > 0 && lines[inked - 1] == ' ')
            inked--;
        fputs(page->format == PAGE_MARKDOWN ? "    " : "", page->out);
        put_span(&plain, (struct span){lines, inked});
        fputc('\n', page->out);
        lines += length + (lines[length] != '\0');
    }
    page_gap(page);
}
