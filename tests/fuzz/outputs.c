#include "tests/fuzz/outputs.h"

#include <stdlib.h>

#include "core/monitor.h"
#include "output/export/csv.h"
#include "output/export/json.h"
#include "output/export/prometheus.h"
#include "output/run/report.h"
#include "tui/screens/screen.h"

struct monitor *fuzz_monitor(void)
{
    return monitor_new(&(struct measure_options){.window_ns = NS_PER_S}, NULL);
}

static void check_character(uint32_t character)
{
    if ((character < ' ' && character != '\n') || (character >= 0x7F && character < 0xA0))
        abort();
}

static void paint(struct monitor *monitor, struct display_options display)
{
    const struct input_status input = {.state = STATE_LIVE, .label = "", .waiting = ""};
    struct screen_stack stack;
    struct canvas canvas = {.has_unicode = true};

    canvas_reset(&canvas, 80, 24);
    screen_stack_start(&stack, monitor, display);
    screen_stack_draw(&stack, &canvas, &input);
    for (int i = 0; i < canvas.columns * canvas.rows; i++)
        if (canvas.cells[i].character != CELL_COVERED)
            check_character(canvas.cells[i].character);
    canvas_free(&canvas);
}

void fuzz_outputs(struct monitor *monitor)
{
    const struct display_options display = {
        (enum series_kind)(monitor->revision % (SERIES_COUNT + 1)), LOW_PERCENTILE};
    const struct snapshot snapshot = snapshot_of_game(monitor, display);
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);

    if (out == NULL)
        abort();
    json_print(out, to_json_live("", &snapshot, STATE_LIVE, 0), JSON_ONE_LINE);
    prometheus_write(out, &snapshot, STATE_LIVE, 0);
    if (snapshot.has_frames) {
        report_run(&(struct page){.out = out,
                                  .format = monitor->revision % 16 < 15 ? PAGE_TEXT : PAGE_HTML},
                   "", &snapshot);
        csv_log_row(out, "", &snapshot);
        paint(monitor, display);
    }
    fclose(out);
    for (struct span rest = {text, length}; rest.length > 0;)
        check_character(text_next(&rest));
    free(text);
    monitor_free(monitor);
}
