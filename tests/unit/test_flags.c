/* The labels above a chart keep clear of each other. */
#include <stdlib.h>

#include "output/chart/flags.h"
#include "tests/unit/support.h"

static void check_apart(const struct flag *a, const struct flag *b)
{
    if (a->lane == b->lane)
        assert_true(a->right < b->left || b->right < a->left);
    else if (a->lane > b->lane)
        assert_true(b->x < a->left || b->x > a->right);
}

static void no_label_touches_a_label_or_a_line(void **state)
{
    struct flags *flags = memory_new(1, sizeof *flags);
    struct random random = {1};

    (void)state;
    for (int trial = 0; trial < 200; trial++) {
        *flags = (struct flags){.left = 50, .right = 900, .lanes_most = 4};
        for (int i = 0; i < 100; i++) {
            const bool is_added = flags_add(flags, 50 + 850 * random_uniform(&random), 0,
                                            i % 2 == 0 ? "84 ms" : "1.2 s suspended", "");

            assert_true(is_added || i > 0);
        }
        assert_true(flags->count >= 6 && flags->lanes <= 4);
        for (const struct flag *a = flags->items; a < flags->items + flags->count; a++) {
            assert_true(a->left >= 50 && a->right <= 900);
            for (const struct flag *b = flags->items; b < flags->items + flags->count; b++)
                if (a != b)
                    check_apart(a, b);
        }
    }
    free(flags);
}

RUN_TESTS(cmocka_unit_test(no_label_touches_a_label_or_a_line))
