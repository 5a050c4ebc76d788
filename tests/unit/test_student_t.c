/* Student's t against SciPy 1.10: stats.t.ppf(0.975, df), and 2 * stats.t.sf(score, df). */
#include "compare/statistics.h"
#include "tests/unit/support.h"

static const double scores[] = {0.05, 0.7, 1.5, 2.4495, 4, 10.2899};

static const struct {
    double df, critical, p[COUNT_OF(scores)];
} scipy[] = {
    {1,
     12.70620474,
     {0.9681954975, 0.6111997756, 0.3743340836, 0.2467507816, 0.1559582608, 0.06167473679}},
    {1.37,
     6.885073164,
     {0.96640778, 0.5835535125, 0.3232541691, 0.1889402857, 0.1025147574, 0.02905226099}},
    {2.5,
     3.574654842,
     {0.9638402157, 0.5434049432, 0.2478364531, 0.1087552514, 0.03901297584, 0.00414070981}},
    {3.81,
     2.831911951,
     {0.962632929, 0.5243034559, 0.2114511237, 0.07363981155, 0.0177461349, 0.0006433220408}},
    {4,
     2.776445105,
     {0.9625195184, 0.5225001656, 0.208, 0.07048321845, 0.0161300899, 0.0005030894102}},
    {6.02,
     2.444942642,
     {0.9617400824, 0.5100595334, 0.1841193806, 0.04969095121, 0.007070622805, 4.816586754e-05}},
    {17.589,
     2.104446462,
     {0.9606858073, 0.4930827707, 0.1513504911, 0.02503454743, 0.0008738919251, 7.242850425e-09}},
    {48.3,
     2.010312178,
     {0.9603285881, 0.4872853717, 0.1401232091, 0.01798149731, 0.0002166263449, 9.157457066e-14}},
    {211.7,
     1.971233049,
     {0.9601695308, 0.4846958178, 0.1351042525, 0.01511794089, 8.754053946e-05, 2.134087315e-20}},
    {5000.5,
     1.960438504,
     {0.9601243853, 0.483959868, 0.1336775335, 0.01433953833, 6.425709114e-05, 1.37433745e-24}},
};

static void chances_match_to_six_digits(void **state)
{
    (void)state;
    for (size_t row = 0; row < COUNT_OF(scipy); row++)
        for (size_t i = 0; i < COUNT_OF(scores); i++)
            assert_near(student_t_two_sided_p(scores[i], scipy[row].df) / scipy[row].p[i], 1, 1e-7);
}

static void critical_scores_match_to_six_digits(void **state)
{
    (void)state;
    for (size_t row = 0; row < COUNT_OF(scipy); row++)
        assert_near(student_t_critical(0.05, scipy[row].df) / scipy[row].critical, 1, 1e-7);
}

static void no_difference_is_certain_chance(void **state)
{
    (void)state;
    assert_near(student_t_two_sided_p(0, 4), 1, 1e-12);
}

RUN_TESTS(cmocka_unit_test(chances_match_to_six_digits),
          cmocka_unit_test(critical_scores_match_to_six_digits),
          cmocka_unit_test(no_difference_is_certain_chance))
