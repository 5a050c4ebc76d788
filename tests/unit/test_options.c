/* The option parser, on the real commands' tables. */
#include <string.h>

#include "cli/option_parser.h"
#include "cmd/commands.h"
#include "os/trace.h"
#include "tests/unit/support.h"

struct line {
    char text[200];
    char *words[20];
    struct invocation invocation;
    struct error error;
};

static enum parsed parse(struct line *line, const struct command *command, const char *text)
{
    size_t count = 0;

    *line = (struct line){0};
    text_format(line->text, sizeof line->text, "%s", text);
    for (char *word = strtok(line->text, " "); word != NULL; word = strtok(NULL, " "))
        line->words[count++] = word;
    return options_parse(&line->invocation, command, line->words, &line->error);
}

static void two_command_lines_share_nothing(void **state)
{
    struct line first, second;

    (void)state;
    assert_int_equal(parse(&first, &command_watch, "--window=1m a.csv --lows time --note k=v"),
                     PARSED_OPTIONS);
    assert_int_equal(parse(&second, &command_watch, "--skip 1.5s --max max_ms=0.05s"),
                     PARSED_OPTIONS);

    const struct session_options *a = &first.invocation.common.session,
                                 *b = &second.invocation.common.session;
    assert_int_equal(a->log.measure.window_ns, 60 * NS_PER_S);
    assert_int_equal(a->log.display.lows, LOW_TIME);
    assert_int_equal(a->notes.count, 1);
    assert_int_equal(a->log.measure.skip_ns + a->gate.count, 0);
    assert_string_equal(first.invocation.common.operands[0], "a.csv");
    assert_null(first.invocation.common.operands[1]);
    assert_int_equal(b->log.measure.window_ns, 30 * NS_PER_S);
    assert_int_equal(b->log.measure.skip_ns, 1500 * NS_PER_MS);
    assert_int_equal(b->notes.count, 0);
    assert_true(b->gate.requirements[0].is_maximum);
    assert_near(b->gate.requirements[0].limit, 50, 1e-9);
    invocation_free(&first.invocation);
    invocation_free(&second.invocation);
}

static void operands_end_the_options_only_where_they_are_a_command(void **state)
{
    struct line line;

    (void)state;
    assert_int_equal(parse(&line, &command_run, "--json game --help"), PARSED_OPTIONS);
    assert_string_equal(line.invocation.common.operands[1], "--help");
    invocation_free(&line.invocation);
    assert_int_equal(parse(&line, &command_report, "log --help"), PARSED_HELP);
    invocation_free(&line.invocation);
    assert_int_equal(parse(&line, &command_report, "-- --json"), PARSED_OPTIONS);
    assert_false(line.invocation.common.session.json);
    invocation_free(&line.invocation);
    assert_int_equal(parse(&line, &command_calc, "144 fps"), PARSED_OPTIONS);
    assert_string_equal(line.invocation.common.operands[0], "144fps");
    invocation_free(&line.invocation);
}

static void a_mistake_names_the_option_and_an_accepted_form(void **state)
{
    static const char *const cases[][2] = {
        {"--wind 5", "watch has no option --wind"},
        {"--json=yes", "--json takes no value"},
        {"--window", "--window: the value is missing; for example, --window 30s"},
        {"--window --json", "--window: the value is missing; for example, --window 30s"},
        {"--glyphs dots", "--glyphs dots: no such choice; give one of braille|blocks|ascii"},
        {"--cap 1,5",
         "--cap 1,5: the comma is ambiguous; mark decimals with a point; for example, --cap 144"},
    };
    struct line line;

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_equal(parse(&line, &command_watch, cases[i][0]), PARSED_MISTAKE);
        assert_string_equal(line.error.message, cases[i][1]);
        invocation_free(&line.invocation);
    }
}

static void every_example_and_choice_is_accepted(void **state)
{
    const struct option *option = NULL;
    struct line line;
    char text[200];

    (void)state;
    for (const struct command *const *command = commands; *command != NULL; command++) {
        for (size_t i = 0; (option = command_option(*command, i, NULL)) != NULL; i++) {
            const struct option_value_name choices = option_value_name(option, " ");

            text_format(text, sizeof text, "--%s %s", option->name,
                        option->example != NULL ? option->example : choices.text);
            if (strcmp(option->name, "junit") == 0 || strcmp(option->name, "each-section") == 0)
                text_append(text, sizeof text, " --min avg_fps=1");
            if (strcmp(option->name, "title") == 0)
                text_append(text, sizeof text, " --charts charts");

            const bool is_for_linux =
                strcmp(option->name, "with") == 0 || strcmp(option->name, "gpu-timing") == 0;
            assert_int_equal(parse(&line, *command, text),
                             is_for_linux && system_has_event_tracing() ? PARSED_MISTAKE
                                                                        : PARSED_OPTIONS);
            /* No earlier table has the same name. */
            assert_ptr_equal(option_find(*command, line.text, NULL), option);
            invocation_free(&line.invocation);
        }
    }
}

RUN_TESTS(cmocka_unit_test(two_command_lines_share_nothing),
          cmocka_unit_test(operands_end_the_options_only_where_they_are_a_command),
          cmocka_unit_test(a_mistake_names_the_option_and_an_accepted_form),
          cmocka_unit_test(every_example_and_choice_is_accepted))
