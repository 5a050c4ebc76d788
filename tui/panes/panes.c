#include "tui/panes/panes.h"

#include <math.h>
#include <string.h>

struct word pane_low(const struct scene *scene, const struct figures *figures, enum low_depth depth)
{
    return phrase_low(&scene->snapshot, figures->low_fps[depth][scene->snapshot.reading.lows]);
}

struct word pane_verdict(const struct scene *scene, int width)
{
    static const char *const shorter[VERDICT_COUNT] = {"limit unknown", "GPU-bound",
                                                       "likely CPU-bound", "capped", "mixed"};
    static const char *const shortest[VERDICT_COUNT] = {"limit ?", "GPU", "likely CPU", "capped",
                                                        "mixed"};
    const struct evidence *evidence = &scene->snapshot.present;
    const bool may_be_cap = evidence->verdict == VERDICT_CPU && evidence_is_steady(evidence);
    const char *const forms[] = {phrase_verdict(evidence),
                                 may_be_cap ? "likely CPU-bound, or a cap"
                                            : shorter[evidence->verdict],
                                 shorter[evidence->verdict], shortest[evidence->verdict]};
    size_t form = 0;

    while (form < COUNT_OF(forms) - 1 && text_width(forms[form]) > width)
        form++;
    return word_format("%s", forms[form]);
}

enum style pane_verdict_style(const struct scene *scene)
{
    static const enum style styles[VERDICT_COUNT] = {STYLE_LABEL, STYLE_ACCENT, STYLE_WARN,
                                                     STYLE_GOOD, STYLE_VALUE};

    return styles[scene->snapshot.present.verdict];
}

enum style pane_value_style(const char *value)
{
    return strcmp(value, UNKNOWN_WORD) == 0 ? STYLE_LABEL : STYLE_VALUE;
}

void pane_row(struct area area, int y, const char *label, const char *value)
{
    const int end = area_text(area, 0, y, STYLE_LABEL, label);

    area_text(area, MAX(end + 1, area.rect.width - text_width(value)), y, pane_value_style(value),
              value);
}
