/* Which of PresentMon's rows a launch keeps. */
#include <string.h>

#include "launch/loggers/presentmon.h"
#include "tests/unit/support.h"

static bool is_700(const void *context, int64_t pid)
{
    (void)context;
    return pid == 700;
}

static const char *kept_of(const char *lines)
{
    static char kept[512];

    text_format(kept, sizeof kept, "%s", lines);
    kept[presentmon_rows_keep(kept, strlen(kept), is_700, NULL)] = '\0';
    return kept;
}

static void only_other_programs_rows_are_left_out(void **state)
{
    (void)state;
    assert_string_equal(kept_of("Application,ProcessID,SwapChainAddress\r\n"
                                "dwm.exe,4,0x1,6.9\r\n"
                                "Game.exe,700,0x2,10\r\n"
                                "Game.exe,7000,0x2,10\r\n"
                                "LosslessScaling.exe,9,0x3,5\r\n"
                                "dwm.exe,4,0x1,6.9"),
                        "Application,ProcessID,SwapChainAddress\r\n"
                        "Game.exe,700,0x2,10\r\n"
                        "LosslessScaling.exe,9,0x3,5\r\n");
}

static void a_name_with_commas_and_numbers_is_not_taken_for_the_id(void **state)
{
    (void)state;
    assert_string_equal(kept_of("Game,4,Two.exe,700,0x2,10\nOther,700,x.exe,4,0x1,10\n"),
                        "Game,4,Two.exe,700,0x2,10\n");
}

static void damaged_rows_stay_for_the_reader_to_count(void **state)
{
    static const char damaged[] = "dwm.exe,4\ndwm.exe,99999999999999999999,0x1,6.9\n\n,";

    (void)state;
    assert_string_equal(kept_of(damaged), damaged);
}

RUN_TESTS(cmocka_unit_test(only_other_programs_rows_are_left_out),
          cmocka_unit_test(a_name_with_commas_and_numbers_is_not_taken_for_the_id),
          cmocka_unit_test(damaged_rows_stay_for_the_reader_to_count))
