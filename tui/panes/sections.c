/* The run's sections along the line of the whole run, each with its number and name. */
#include <inttypes.h>

#include "output/run/section_wording.h"
#include "tui/panes/panes.h"

pane_painter paint_sections;

static enum style style_of(const struct section *section, bool is_present)
{
    if (is_present)
        return STYLE_VALUE;
    if (!section_counts(section))
        return STYLE_LABEL;
    return section->kind == SECTION_STALL ? STYLE_WARN : STYLE_PLAIN;
}

/* With what it is, as far as there is room. */
static void put_section(struct area span, const struct section *section, bool is_present)
{
    const struct sentence name = wording_section(section);
    const enum style style = style_of(section, is_present);
    struct sentence label = {""};

    area_fill(span, STYLE_BORDER, section_counts(section) ? U'─' : PLOT_SHADE);
    area_put(span, 0, 0, style, U'│');
    SAY(label, "%" PRIu64, section->number);
    if (text_width(label.text) >= span.rect.width)
        return;
    if (name.text[0] != '\0' && span.rect.width > text_width(label.text) + 6)
        SAY(label, " %s", name.text);
    area_text(span, 1, 0, style, label.text);
}

/* Beside a replay's line there is room to say what the present section is. */
static void put_present(struct area area, const struct section *section)
{
    const char *word = section_omission_word(section);

    if (word[0] == '\0' && section->kind != SECTION_PART)
        word = section_kind_info[section->kind].label;
    area_right(area, area.rect.width - 1, 0, section_counts(section) ? STYLE_LABEL : STYLE_WARN,
               format_short("%s%" PRIu64 "%s%s", word[0] == '\0' ? "section " : "", section->number,
                            word[0] == '\0' ? "" : " ", word)
                   .text);
}

void paint_sections(struct area area, const struct render_context *context)
{
    const struct account *account = context->outline.account;
    const struct area track = pane_track(area, context);
    const struct playback *playback = context->input->playback;
    const size_t present =
        playback != NULL
            ? account_find(account, playback_moment_ns(playback, context->outline.from_ns))
            : account->count - 1;

    if (area.rect.width >= PANE_TRACK_WIDE_COLUMNS)
        area_text(area, 1, 0, STYLE_LABEL, "sections");
    for (size_t i = 0; track.rect.width > 0 && i < account->count; i++) {
        const struct section *section = account_section(account, i);
        const int x = pane_track_column(context, track, section->from_ns);
        const int end = i + 1 < account->count ? pane_track_column(context, track, section->to_ns)
                                               : track.rect.width;

        if (end > x)
            put_section(area_cut(track, x, 0, end - x, 1), section, i == present);
    }
    if (playback != NULL && area.rect.width >= PANE_TRACK_WIDE_COLUMNS)
        put_present(area, account_section(account, present));
}
