/* What a bench says of its commands. */
#include "batch/bench_plan.h"
#include "tests/unit/support.h"

/* The names are joined by "|", and followed by the first program. The variation may be NULL. */
static void check(const char *a, const char *b, const char *variation, const char *wanted)
{
    struct strings variations = {0};
    struct bench_plan plan;
    struct error error;
    char found[400] = "";

    if (variation != NULL)
        strings_add(&variations, variation);
    assert_true(
        bench_plan_make(&plan, (char *[]){(char *)a, (char *)b, NULL}, "", &variations, &error));
    for (size_t i = 0; i < plan.names.count; i++)
        text_append(found, sizeof found, "%s|", plan.names.items[i]);
    text_append(found, sizeof found, "%s", plan.programs.items[0]);
    assert_string_equal(found, wanted);
    bench_plan_free(&plan);
    strings_free(&variations);
}

static void a_name_has_the_program_and_the_words_that_differ(void **state)
{
    (void)state;
    check("./game --id S", NULL, NULL, "./game|./game");
    check("./game --id S --gl", "./game --id S", NULL, "./game --gl|./game|./game");
    check("A=1 ID=\"S T\" ./old 2>&1", "A=2 ID=\"S T\" ./new 2>&1", NULL,
          "A=1 ./old|A=2 ./new|./old");
    check("cd dir && ./game S&&one", "cd dir && ./game S&&two", NULL,
          "./game one|./game two|./game");
    check("sh -c \"./game S -a\"", "sh -c \"./game S -b\"", NULL, "sh -a|sh -b|sh");
    check("ID=$(get \"S T\") ./game", NULL, NULL, "./game|./game");
    check("$(find S) T", NULL, NULL, "game|game");
}

static void a_word_that_announces_a_secret_is_never_shown(void **state)
{
    (void)state;
    check("./game --token=S -a", "./game --password \"T U\" -b", NULL,
          "./game -a|./game -b|./game");
}

static void varied_values_are_in_the_name_without_the_blanks_before_them(void **state)
{
    (void)state;
    check("{exe} S", NULL, "exe= my game,\tb ", "exe=my game|exe=b |my game");
    check("{wrapper} ./game S", NULL, "wrapper=,fast", "wrapper=|wrapper=fast|./game");
    check("./a {n} S", "./b {n} S", "n=1", "./a n=1|./b n=1|./a");
}

RUN_TESTS(cmocka_unit_test(a_name_has_the_program_and_the_words_that_differ),
          cmocka_unit_test(a_word_that_announces_a_secret_is_never_shown),
          cmocka_unit_test(varied_values_are_in_the_name_without_the_blanks_before_them))
