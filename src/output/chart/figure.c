#include "output/chart/figure.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "output/format.h"

#define TEXT_ROOM (FIGURE_WIDTH - 2 * FIGURE_MARGIN)
#define LEGEND_LINE_HEIGHT 18
#define SAMPLE_WIDTH 22
#define FILE_SUBJECT_SIZE 80
#define UTF8_MOST_BYTES 4
#define FIRST_ACCENTED 0xc0
#define FIRST_SYMBOL 0x2000 /* from the dashes and quotes to the East Asian marks */
#define LAST_SYMBOL 0x303f
#define WORD_ENDS " /_-"
#define OUTLIER_RATIO 3
#define OUTLIER_LEAST_OTHERS 2 /* for each outlier */
#define OUTLIER_ROOM 1.25      /* so that its cut bar is still the longest */

/* The colours are Okabe and Ito's, which colour-blind readers can tell apart. */
#define STYLE(ink, dim, rule, paper)                                                               \
    "svg text{font-family:system-ui,'Segoe UI',Helvetica,Arial,sans-serif;font-size:12px;"         \
    "fill:" dim "}\n"                                                                              \
    "svg .ink{fill:" ink "}svg .strong{fill:" ink ";font-weight:600}\n"                            \
    "svg .heading{fill:" ink ";font-size:20px;font-weight:600}\n"                                  \
    "svg .title{fill:" ink ";font-size:15px;font-weight:600}\n"                                    \
    ".grid{stroke:" rule ";fill:none}.axis{stroke:" dim ";fill:none}\n"                            \
    ".section{fill:#009e73;fill-opacity:.04}.section.even{fill-opacity:.15}\n"                     \
    ".section.aside{fill:#888;fill-opacity:.3}.section{stroke:" paper "}\n"                        \
    ".flag path{stroke:#d55e00;stroke-width:.8}.flag circle{fill:#d55e00}\n"                       \
    "svg .flag text{fill:" ink "}\n"                                                               \
    ".range{fill:none;stroke:" ink ";stroke-width:1.2}.run{fill:" paper ";stroke:" ink "}\n"       \
    ".gap{fill:none;stroke:" paper ";stroke-width:3}\n"                                            \
    ".line{fill:none;stroke:currentColor;stroke-width:1.5;stroke-linejoin:round}\n"                \
    ".thick{stroke-width:2.5}.reading{stroke-linecap:round}\n"                                     \
    ".solid{fill:currentColor}.wash{fill:currentColor;opacity:.38}\n"                              \
    ".t1{fill-opacity:.62}.t2{fill-opacity:.32}\n"                                                 \
    ".d1{stroke-dasharray:6 4}.d2{stroke-dasharray:1.5 3.5}.d3{stroke-dasharray:10 3 2 3}\n"       \
    ".c0{color:#0f7fc0}.c1{color:#d55e00}.c2{color:#009e73}.c3{color:#cc79a7}\n"                   \
    ".c4{color:#e69f00}.c5{color:#56b4e9}.c6{color:#8a63d2}.c7{color:#b5a800}.grey{color:#7a828c}" \
    "\n"

const char figure_page_style[] = STYLE("var(--ink)", "var(--dim)", "var(--rule)", "var(--paper)");
/* Drawing programs know no variables. */
static const char file_style[] = STYLE("#1c2128", "#5d6672", "#dde1e6", "#fff");

/* How much of the start all names share, in whole words. */
static size_t shared_words_length(const struct strings *names)
{
    size_t length = strlen(names->items[0]);

    for (size_t i = 0; i < names->count; i++)
        while (length > 0 && (strchr(WORD_ENDS, names->items[0][length - 1]) == NULL ||
                              strncmp(names->items[i], names->items[0], length) != 0))
            length--;
    return length;
}

struct pen *pens_by_group(const struct strings *names, enum pen_use use)
{
    struct pen *pens = memory_new(names->count, sizeof *pens);
    size_t *groups = memory_new(2 * names->count, sizeof *groups), *sizes = groups + names->count;
    const size_t shared = names->count > 0 ? shared_words_length(names) : 0;
    struct strings words = {0};
    bool are_distinct = true;

    for (size_t i = 0; i < names->count; i++) {
        const char *rest = names->items[i] + shared;
        const size_t group = groups[i] = strings_add_once(
            &words, format_short("%.*s", (int)strcspn(rest, WORD_ENDS), rest).text);

        pens[i] = (struct pen){.colour = (unsigned)(group % FIGURE_COLOURS),
                               .dash = (unsigned)sizes[group]++};
        are_distinct &= group < FIGURE_COLOURS && sizes[group] <= FIGURE_DASHES;
    }
    for (unsigned i = 0; i < names->count; i++) {
        if (use == PENS_FOR_BARS)
            pens[i].is_grey = words.count > FIGURE_COLOURS && sizes[groups[i]] == 1;
        else if (!are_distinct)
            pens[i] = (struct pen){.colour = i % FIGURE_COLOURS,
                                   .dash = i / FIGURE_COLOURS % FIGURE_DASHES};
    }
    strings_free(&words);
    free(groups);
    return pens;
}

void svg_label(const struct page *page, double x, double y, const char *attributes,
               const char *text)
{
    fprintf(page->out, "<text x=\"%.1f\" y=\"%.1f\" %s", x, y, attributes);
    page_enclose(page, ">", text, "</text>\n");
}

/* About those of DejaVu Sans, the widest of the usual fonts. */
static double character_ems(uint32_t character)
{
    if (character >= 0x80)
        return 0.55 * character_width(character) + 0.2;
    if (strchr(" .,:;'!|()/-fijlrtI", (int)character) != NULL)
        return 0.38;
    if (strchr("%@mwMW", (int)character) != NULL)
        return 1;
    return character >= 'a' || is_digit((char)character) ? 0.64 : 0.76;
}

double svg_text_width(const char *text, double size_px)
{
    double width = 0;

    for (struct span rest = span_of(text); rest.length > 0;)
        width += size_px * character_ems(text_next(&rest));
    return width;
}

/* In bytes. A word that is too long by itself ends after a mark, or failing that anywhere. */
static size_t line_length(const char *text, double size_px, double width)
{
    struct span rest = span_of(text);
    size_t fitting = 0, after_word = 0, after_mark = 0;

    while (rest.length > 0) {
        const uint32_t character = text_next(&rest);

        after_word = character == ' ' ? fitting : after_word;
        width -= size_px * character_ems(character);
        if (width < 0 && fitting > 0)
            return after_word > 0 ? after_word : after_mark + fitting * (after_mark == 0);
        fitting = (size_t)(rest.text - text);
        after_mark = character < 0x80 && strchr(WORD_ENDS, (int)character) ? fitting : after_mark;
    }
    return fitting;
}

struct strings svg_wrap(const struct page *page, const char *text, double size_px, double width)
{
    struct strings lines = {0};
    char shown[2 * MESSAGE_SIZE], line[sizeof shown];

    page_prepare(page, shown, sizeof shown, text != NULL ? text : "");
    for (const char *rest = shown; rest[strspn(rest, " ")] != '\0';) {
        const size_t length = line_length(rest, size_px, width);

        text_format(line, sizeof line, "%.*s", (int)length, rest);
        strings_add(&lines, line);
        rest += length;
    }
    return lines;
}

/* A figure is laid out twice: first only to learn its height. */
struct layout {
    const struct page *page;
    bool is_written;
    int y;
};

static void lay_text(struct layout *layout, const char *attributes, int size_px, const char *text)
{
    /* Bold letters are wider. */
    struct strings lines =
        svg_wrap(layout->page, text, attributes[0] != '\0' ? 1.12 * size_px : size_px, TEXT_ROOM);

    for (size_t i = 0; i < lines.count; i++) {
        layout->y += size_px + size_px / 2;
        if (layout->is_written)
            svg_label(layout->page, FIGURE_MARGIN, layout->y - 4, attributes, lines.items[i]);
    }
    strings_free(&lines);
}

static void lay_title(struct layout *layout)
{
    const struct page typed = page_for_typed_text(layout->page);
    struct layout own = {&typed, layout->is_written, layout->y};

    lay_text(&own, "class=\"heading\"", 20, typed.title);
    layout->y = own.y;
}

void figure_hatch(const struct page *page, double x, double y, double width, double height)
{
    fprintf(page->out, "<path d=\"M%.1f %.1fh%.1fv%.1fH%.1fz\" fill=\"url(#hatch%u)\"/>\n", x, y,
            width, height, x, page->chart_count);
}

static void put_sample(const struct page *page, const struct legend_entry *entry, double x, int y)
{
    if (entry->sample == SAMPLE_LINE)
        fprintf(page->out, "<path class=\"line thick %s\" d=\"M%.1f %dh%d\"/>", entry->classes, x,
                y, SAMPLE_WIDTH);
    else if (entry->sample == SAMPLE_DOT)
        fprintf(page->out, "<circle class=\"solid %s\" cx=\"%.1f\" cy=\"%d\" r=\"3.5\"/>",
                entry->classes, x + SAMPLE_WIDTH - 5, y);
    else
        fprintf(page->out, "<path class=\"solid %s\" d=\"M%.1f %dh%dv11H%.1fz\"/>", entry->classes,
                x, y - 6, SAMPLE_WIDTH, x);
    if (entry->sample == SAMPLE_HATCHED_BOX)
        figure_hatch(page, x, y - 6, SAMPLE_WIDTH, 11);
}

static void lay_legend(struct layout *layout, const struct figure *figure)
{
    double x = FIGURE_WIDTH;

    layout->y += figure->legend_count > 0 ? 4 : 0;
    for (size_t i = 0; i < figure->legend_count; i++) {
        struct strings lines = svg_wrap(layout->page, figure->legend[i].label, FIGURE_TEXT_PX,
                                        TEXT_ROOM - SAMPLE_WIDTH - 6);

        for (size_t k = 0; k < lines.count; k++) {
            const double width = SAMPLE_WIDTH + 6 + svg_text_width(lines.items[k], FIGURE_TEXT_PX);

            if (k > 0 || x + width > FIGURE_WIDTH - FIGURE_MARGIN) {
                x = FIGURE_MARGIN;
                layout->y += LEGEND_LINE_HEIGHT;
            }
            if (layout->is_written && k == 0)
                put_sample(layout->page, &figure->legend[i], x, layout->y - 8);
            if (layout->is_written)
                svg_label(layout->page, x + SAMPLE_WIDTH + 6, layout->y - 4, "", lines.items[k]);
            x += width + 16;
        }
        strings_free(&lines);
    }
}

/* Returns the top of the drawing. */
static int lay_out(struct layout *layout, const struct figure *figure)
{
    const struct page *page = layout->page;
    const bool has_head = page->files != NULL || !figure->is_titled_by_page;

    if (has_head) {
        layout->y = 8;
        lay_title(layout);
        lay_text(layout, "class=\"title\"", 15, figure->title);
        lay_text(layout, "", FIGURE_TEXT_PX, figure->scope);
        lay_text(layout, "", FIGURE_TEXT_PX, page->system);
    }
    lay_legend(layout, figure);

    const int top = layout->y + 6;
    layout->y = top + figure->height;
    if (has_head)
        lay_text(layout, "", FIGURE_TEXT_PX, figure->footnote);
    layout->y += has_head ? 8 : 0;
    return top;
}

static bool is_word_character(uint32_t character)
{
    if (character < 0x80)
        return is_letter((char)character) || is_digit((char)character);
    return character >= FIRST_ACCENTED && (character < FIRST_SYMBOL || character > LAST_SYMBOL);
}

/* Letters and digits, with ASCII's in lower case, and one hyphen for whatever stands between them.
 * What does not fit is left off at a word's end, if there is one. */
static void append_words(char *stem, size_t size, const char *words)
{
    size_t length = strlen(stem), word_end = 0;
    bool is_in_word = false;

    for (struct span rest = span_of(words); rest.length > 0;) {
        const uint32_t character = text_next(&rest);
        const bool begins_word = !is_in_word;

        is_in_word = is_word_character(character);
        if (!is_in_word)
            continue;
        word_end = begins_word ? length : word_end;
        if (length + sizeof "-" + UTF8_MOST_BYTES > size) {
            length = word_end > 0 ? word_end : length;
            break;
        }
        if (begins_word && length > 0)
            stem[length++] = '-';
        length += text_encode(stem + length,
                              character < 0x80 ? (uint32_t)to_lower((char)character) : character);
    }
    stem[length] = '\0';
}

static void add_file_name(const struct page *page, const struct figure *figure)
{
    struct strings *names = &page->files->names;
    char shown[MESSAGE_SIZE], stem[2 * FILE_SUBJECT_SIZE] = "", name[sizeof stem + 24];

    page_prepare(page, shown, sizeof shown, figure->subject != NULL ? figure->subject : "");
    append_words(stem, FILE_SUBJECT_SIZE, shown);
    append_words(stem, sizeof stem, figure->name);
    ASSERT(stem[0] != '\0');
    text_format(name, sizeof name, "%s", stem);
    for (size_t number = 2; strings_find(names, name) < names->count; number++)
        text_format(name, sizeof name, "%s-%zu", stem, number);
    strings_add(names, name);
}

void figure_open(struct page *page, const struct figure *figure)
{
    struct chart_files *files = page->files;
    struct layout layout = {.page = page};

    lay_out(&layout, figure);
    page->chart_count++;
    if (files != NULL) {
        files->places =
            memory_grow(files->places, files->names.count, &files->capacity, sizeof *files->places);
        files->places[files->names.count].from = ftell(page->out);
        add_file_name(page, figure);
        fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n", page->out);
    }
    fprintf(page->out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 %d %d\" width=\"%d\" "
            "height=\"%d\" role=\"img\"",
            FIGURE_WIDTH, layout.y, FIGURE_WIDTH, layout.y);
    page_enclose(page, " aria-label=\"", figure->title, "\">\n");
    if (files != NULL) {
        page_enclose(page, "<title>", figure->title, "</title>\n");
        fprintf(page->out, "<style>\n%s</style>\n<path d=\"M0 0H%dV%dH0z\" fill=\"#fff\"/>\n",
                file_style, FIGURE_WIDTH, layout.y);
    }
    fprintf(
        page->out,
        "<defs><pattern id=\"hatch%u\" width=\"7\" height=\"7\" patternUnits=\"userSpaceOnUse\" "
        "patternTransform=\"rotate(45)\"><path d=\"M3 0v7\" stroke=\"#fff\" stroke-width=\"2\" "
        "stroke-opacity=\".7\"/></pattern></defs>\n",
        page->chart_count);
    layout = (struct layout){.page = page, .is_written = true};

    const int top = lay_out(&layout, figure);
    fprintf(page->out, "<g transform=\"translate(0 %d)\">\n", top);
}

void figure_close(struct page *page)
{
    fputs("</g></svg>\n", page->out);
    if (page->files != NULL)
        page->files->places[page->files->names.count - 1].to = ftell(page->out);
}

void chart_files_free(struct chart_files *files)
{
    strings_free(&files->names);
    free(files->places);
}

double figure_top_of(double *values, size_t count)
{
    if (count == 0)
        return 0;
    qsort(values, count, sizeof *values, compare_doubles);
    for (size_t others = 1; others < count; others++)
        if (others >= OUTLIER_LEAST_OTHERS * (count - others) && values[others - 1] > 0 &&
            values[others] > OUTLIER_RATIO * values[others - 1])
            return OUTLIER_ROOM * values[others - 1];
    return values[count - 1];
}
