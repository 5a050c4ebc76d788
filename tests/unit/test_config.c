/* The configuration file, on the real commands' tables. */
#include <stdlib.h>
#include <string.h>

#include "cli/config.h"
#include "cli/config_saving.h"
#include "cmd/commands.h"
#include "tests/unit/support.h"
#include "tui/panes/table.h"

static struct invocation invocation;
static struct config config;
static const struct session_options *const session = &invocation.common.session;

static int forget(void **state)
{
    (void)state;
    invocation_free(&invocation);
    messages_free(&config.mistakes);
    invocation = (struct invocation){0};
    config = (struct config){.commands = commands, .path = "config"};
    return 0;
}

/* The first mistake, or "". */
static const char *load_bytes(const struct command *command, const char *line, struct span file)
{
    static char text[200], *words[20];
    struct error error;
    size_t count = 0;

    forget(NULL);
    text_format(text, sizeof text, "%s", line);
    for (char *word = strtok(text, " "); word != NULL; word = strtok(NULL, " "))
        words[count++] = word;
    words[count] = NULL;
    assert_int_equal(options_parse(&invocation, command, words, &error), PARSED_OPTIONS);
    config_apply(&config, file, &invocation);
    return config.mistakes.count > 0 ? config.mistakes.items[0].text : "";
}

static const char *load(const struct command *command, const char *line, const char *file)
{
    return load_bytes(command, line, span_of(file));
}

static const char everything[] =
    "window = 1m\nlows = time\nglyphs = ascii\nlow-bandwidth\ngraph = fps\n"
    "hide = trends, hitches\nmouse = no\nsource = 'a #1'\nkeep = 2G\n";

static void the_file_fills_in_what_the_command_line_leaves(void **state)
{
    (void)state;
    assert_string_equal(load(&command_watch, "", everything), "");
    assert_int_equal(session->log.measure.window_ns, 60 * NS_PER_S);
    assert_int_equal(session->log.display.lows, LOW_TIME);
    assert_int_equal(session->view.glyphs, GLYPHS_ASCII);
    assert_int_equal(session->view.graph_unit, GRAPH_FPS);
    assert_int_equal(session->view.hidden_panes, pane_bit(pane_named(span_of("trends"))) |
                                                     pane_bit(pane_named(span_of("hitches"))));
    assert_true(session->view.low_bandwidth && session->view.ignores_mouse);
    assert_string_equal(invocation.common.source, "a #1");

    load(&command_watch, "--window 30s --no-low-bandwidth --mouse --hide none --source auto",
         everything);
    assert_int_equal(session->log.measure.window_ns, 30 * NS_PER_S);
    assert_false(session->view.low_bandwidth || session->view.ignores_mouse ||
                 session->view.hidden_panes != 0);
    assert_null(invocation.common.source);
    assert_int_equal(session->log.display.lows, LOW_TIME);

    load(&command_watch, "", "low-bandwidth\nlow-bandwidth = no\nno-mouse = Off");
    assert_false(session->view.low_bandwidth || session->view.ignores_mouse);
    assert_string_equal(load(&command_calc, "", everything), "");

    assert_string_equal(load(&command_watch, "", "source = “it's #1” # why\nkeep = 500000000"), "");
    assert_string_equal(invocation.common.source, "it's #1");
}

static void gates_and_scripts_get_no_figures_from_the_file(void **state)
{
    static const struct {
        const struct command *command;
        const char *line;
    } cases[] = {{&command_watch, "--min low_1=60"}, {&command_run, "--max hitches=0"},
                 {&command_watch, "--json"},         {&command_watch, "--metrics 9713"},
                 {&command_report, "--csv"},         {&command_compare, "--fail-if-worse 3%"}};

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_string_equal(load(cases[i].command, cases[i].line, everything), "");
        assert_int_equal(session->log.measure.window_ns, 30 * NS_PER_S);
        assert_int_equal(session->log.display.lows, LOW_PERCENTILE);
        assert_null(invocation.common.source);
        assert_false(config_mistakes_stop(&invocation));
    }
}

static void a_line_may_be_written_in_many_ways(void **state)
{
    static const char *const files[] = {"window=1m",
                                        "--window 1m\r\n",
                                        "\xEF\xBB\xBFWindow: 60 s",
                                        "# a\r\twindow = \"1m\" # b\r",
                                        "; a\nwindow = '1:00' ",
                                        "window = 5s\nlow_bandwidth = 1\nwindow\t1m ; b\n\n"};
    static const char utf16[] = "\xFF\xFEw\0i\0n\0d\0o\0w\0=\0\x31\0m";

    (void)state;
    for (size_t i = 0; i <= COUNT_OF(files); i++) {
        const struct span file =
            i < COUNT_OF(files) ? span_of(files[i]) : (struct span){utf16, sizeof utf16};

        assert_string_equal(load_bytes(&command_demo, "", file), "");
        assert_int_equal(session->log.measure.window_ns, 60 * NS_PER_S);
    }
}

static void a_mistake_names_its_line_and_changes_nothing(void **state)
{
    static const char *const cases[][2] = {
        {"\r\n\r\nwindow = 11m", "config:3: window = 11m: must be from 1 s to 10 min"},
        {"windw = 1m", "config:1: there is no option \"windw\""},
        {"window =", "config:1: window: the value is missing"},
        {"window = \"1m", "config:1: the quote is not closed"},
        {"source = “Game logs", "config:1: the quote is not closed"},
        {"keep = 999999", "config:1: keep = 999999: a size needs a unit"},
        {"lows = p99", "config:1: lows = p99: no such choice; give one of percentile|average|time"},
        {"mouse = maybe", "config:1: mouse = maybe: give yes or no"},
        {"hide = trends,graph", "config:1: hide = trends,graph: give any of trends, "},
        {"keep = lots", "config:1: keep = lots: not a number"},
        {"min = low_1=60", "config:1: min is a requirement"},
        {"fail-if-worse 3%", "config:1: fail-if-worse is a requirement"},
        {"record = a.csv", "config:1: record is the name of a file"},
        {"skip = 10s", "config:1: skip is not a preference"},
        {"[view]", "config:1: the file has no sections"},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_memory_equal(load(&command_watch, "", cases[i][0]), cases[i][1],
                            strlen(cases[i][1]));
        assert_int_equal(session->log.measure.window_ns, 30 * NS_PER_S);
        assert_int_equal(session->gate.count + session->view.hidden_panes, 0);
        assert_true(config_mistakes_stop(&invocation));
    }
}

struct rewriting {
    const char *text;
    struct saved_view view;
};

static void print_rewritten(void *context, FILE *out)
{
    const struct rewriting *rewriting = context;

    config_write_with_view(out, span_of(rewriting->text), &rewriting->view);
}

static void a_saved_view_changes_its_own_lines_and_no_others(void **state)
{
    static const char *const cases[][2] = {
        {"", "window = 2m\nmouse = no\n"},
        {"# window = 5s\r\n\r\n  Window: '5s'\t# why\r\nkeep=5G",
         "# window = 5s\r\n\r\nwindow = 2m  # why\r\nkeep=5G\r\nmouse = no\r\n"},
        {"--no-mouse ; caf\xE9\nwindow   2m\nlow_bandwidth\nglyphs ascii\nwindow=1s\n",
         "mouse = no  ; caf\xE9\nwindow   2m\nlow-bandwidth = no\nglyphs ascii\nwindow = 2m\n"},
    };
    struct rewriting rewriting = {
        .view = {.options = {.glyphs = GLYPHS_AUTOMATIC, .ignores_mouse = true},
                 .window_ns = 120 * NS_PER_S,
                 .lows = LOW_PERCENTILE}};
    size_t length = 0;

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        rewriting.text = cases[i][0];

        char *text = file_capture(print_rewritten, &rewriting, &length);
        assert_string_equal(text, cases[i][1]);
        assert_string_equal(load(&command_watch, "", text), "");
        assert_int_equal(session->log.measure.window_ns, rewriting.view.window_ns);
        assert_true(session->view.ignores_mouse);
        free(text);
    }
}

RUN_TESTS(cmocka_unit_test_teardown(a_saved_view_changes_its_own_lines_and_no_others, forget),
          cmocka_unit_test_teardown(the_file_fills_in_what_the_command_line_leaves, forget),
          cmocka_unit_test_teardown(gates_and_scripts_get_no_figures_from_the_file, forget),
          cmocka_unit_test_teardown(a_line_may_be_written_in_many_ways, forget),
          cmocka_unit_test_teardown(a_mistake_names_its_line_and_changes_nothing, forget))
