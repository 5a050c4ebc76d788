/* The bottleneck hint, with its evidence. */
#include <math.h>

#include "output/run/limit_wording.h"
#include "output/run/section_wording.h"
#include "tui/panes/panes.h"

pane_painter paint_limit;

static void put_meter(struct area area, int y, const char *label, double share, int left)
{
    const enum style style = STYLE_GRAPH + 1;
    const int width = area.rect.width - left - 5;

    pane_row(area, y, label, format_share(fmin(share, 1)).text);
    for (int x = 0; x < width; x++) {
        const uint32_t cell = plot_bar_cell(area.canvas->glyphs, x, width, share);

        area_put(area, left + x, y, cell == ' ' ? STYLE_BORDER : style, cell == ' ' ? U'·' : cell);
    }
}

static const char *why_no_gpu_share(const struct evidence *evidence)
{
    if (isnan(evidence->rate_fps))
        return UNKNOWN_TEXT;
    if (evidence->is_gpu_doubtful)
        return "not believable";
    return evidence->threads.is_probed ? "unknown" : "not in the log";
}

void paint_limit(struct area area, const struct render_context *context)
{
    const struct snapshot *snapshot = &context->snapshot;
    const struct evidence *evidence = &snapshot->present;
    const struct area inside = area_box(area, (struct captions){.title = "Limit"});
    const bool is_tall = inside.rect.height >= 7;
    const struct thread_shares *threads = &evidence->threads;
    const bool is_software = evidence->reason == REASON_SOFTWARE;
    const char *thread = is_software ? "renderer" : threads->name;
    const bool has_thread = thread[0] != '\0';
    const int left = MAX(9, text_width(thread) + 1);
    int y = 0;

    area_text(inside, 0, y++, pane_verdict_style(context),
              wording_verdict_within(evidence, inside.rect.width));
    if (is_tall)
        area_text(inside, 0, y++, STYLE_PLAIN, wording_present_advice(snapshot));
    if (has_thread)
        put_meter(inside, y++, thread, is_software ? threads->software_share : threads->run_share,
                  left);
    if (isnan(evidence->gpu_share)) {
        pane_row(inside, y++, "GPU load", why_no_gpu_share(evidence));
    } else {
        put_meter(inside, y++, evidence->gpu_from_busy_time ? "GPU busy" : "GPU load",
                  evidence->gpu_share, left);
        if (is_tall || !has_thread)
            pane_row(inside, y++, "GPU ceiling",
                     format_unit(evidence->gpu_ceiling_fps, 0, "FPS").text);
    }
    if (is_tall && has_thread)
        pane_row(inside, y++, "waiting for a core",
                 threads->lacks_waits ? UNKNOWN_TEXT : format_share(threads->wait_share).text);
    else if (is_tall && !isnan(evidence->thread_share))
        put_meter(inside, y++, "thread", evidence->thread_share, left);
    else if (is_tall && evidence->gpu_from_busy_time && !isnan(evidence->load_share) &&
             reason_info[evidence->reason].dissent != NULL)
        put_meter(inside, y++, "GPU load", evidence->load_share, left);
    else if (is_tall || (isnan(evidence->gpu_share) && !has_thread))
        pane_row(inside, y++, "frame time spread", format_share(evidence->spread).text);
    y += inside.rect.height >= 9;
    if (inside.rect.height - y < 3) {
        const int x = area_text(inside, 0, y, STYLE_LABEL, "so far ");

        area_right(inside, inside.rect.width, y++, STYLE_PLAIN,
                   wording_shares(&snapshot->run, " ", inside.rect.width - x).text);
    } else {
        const struct area rest = area_cut(inside, 0, y + 1, inside.rect.width, inside.rect.height);

        area_text(inside, 0, y, STYLE_LABEL, "share of the run so far");
        area_wrap(rest, 0, STYLE_PLAIN,
                  wording_shares(&snapshot->run, ", ", 2 * inside.rect.width - 12).text);
    }
    if (!is_tall)
        area_text(inside, 0, y, STYLE_PLAIN, wording_present_advice(snapshot));
}
