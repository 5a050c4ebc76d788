/* Decoding text, cutting rows into cells, and reading numbers and names out of them. */
#include <stdlib.h>
#include <string.h>

#include "sources/decode/encoding.h"
#include "sources/decode/row.h"
#include "tests/unit/support.h"

static void numbers_are_read_as_people_save_them(void **state)
{
    static const struct {
        const char *text;
        char mark;
        double value;
    } cases[] = {
        {"16.6667", '.', 16.6667},
        {"16,6667", ',', 16.6667},
        {" -0.25 ", '.', -0.25},
        {"1.67E+01", '.', 16.7},
        {"1,67e1", ',', 16.7},
        {".5", '.', 0.5},
        {"+3", '.', 3},
        {"1,234.5", '.', 1234.5},
        {"1.234,5", ',', 1234.5},
        {"24.0931", ',', 24.0931},
        {"1 234,5", ',', 1234.5},
        {"16.47540000000000", '.', 16.4754},
        {"16,5", SEPARATOR_UNKNOWN, 16.5},
    };
    static const char *const not_numbers[] = {"",      "NA",   "nan",  "inf", "1e999", "16.7x",
                                              "1.2.3", "16,7", "0x10", "--1", "."};

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_near(number_parse(span_of(cases[i].text), cases[i].mark), cases[i].value, 1e-12);
    for (size_t i = 0; i < COUNT_OF(not_numbers); i++)
        assert_true(isnan(number_parse(span_of(not_numbers[i]), '.')));
}

static void the_quick_path_agrees_with_strtod(void **state)
{
    struct random random = {1};
    char text[64];

    (void)state;
    for (int i = 0; i < 100000; i++) {
        text_format(text, sizeof text, "%.*f", i % 19, random_normal(&random, 0, pow(10, i % 13)));
        assert_near(number_parse(span_of(text), '.'), strtod(text, NULL),
                    1e-8 + 1e-15 * fabs(strtod(text, NULL)));
    }
}

static void what_lies_before_a_cell_changes_nothing(void **state)
{
    struct random random = {3};
    char line[17];

    (void)state;
    for (size_t i = 0; i < 200000; i++) {
        const struct span cell = {line + 8, 1 + i % 9};
        const char mark = ".,"[i % 2];

        for (size_t at = 0; at < sizeof line; at++)
            line[at] = "0123456789019-.,: \xF0"[random_next(&random) % 19];

        const double alone = number_parse(cell, mark), within = number_parse_within(cell, mark, 8);
        assert_true(alone == within || (isnan(alone) && isnan(within)));
    }
}

/* A blank after a number makes it be read a character at a time. */
static void long_numbers_read_the_same_eight_characters_at_a_time(void **state)
{
    struct random random = {4};
    size_t numbers = 0;
    char text[32];

    (void)state;
    for (size_t i = 0; i < 200000; i++) {
        const size_t length = 9 + i % 20;

        for (size_t at = 0; at < length; at++)
            text[at] = (char)('0' + random_next(&random) % 10);
        for (size_t others = 0; others < i % 3; others++)
            text[random_next(&random) % length] = "...-:"[random_next(&random) % 5];
        text[length] = ' ';

        const double quick = number_parse((struct span){text, length}, '.');
        const double slow = number_parse((struct span){text, length + 1}, '.');
        assert_true(quick == slow || (isnan(quick) && isnan(slow)));
        numbers += !isnan(quick);
    }
    assert_true(numbers > 100000);
}

static void rows_of_any_length_split_at_each_separator(void **state)
{
    static struct row row;
    struct random random = {2};
    char line[400];

    (void)state;
    for (size_t length = 0; length < sizeof line; length++) {
        int cell = 0;

        for (size_t i = 0; i < length; i++)
            line[i] = "01,.\xAC"[random_next(&random) % 5];
        row_split(&row, (struct span){line, length}, ',');
        for (size_t i = 0, start = 0; i <= length; i++) {
            if (i < length && line[i] != ',')
                continue;
            assert_ptr_equal(row_cell(&row, cell).text, line + start);
            assert_int_equal(row_cell(&row, cell++).length, i - start);
            start = i + 1;
        }
        assert_int_equal(row.count, cell);
    }
}

static void quotes_keep_separators_and_quotes(void **state)
{
    static struct row row;
    char text[32];

    (void)state;
    row_split(&row, span_of("\"a, \"\"b\"\"\",27\" screen,\"3\""), ',');
    assert_int_equal(row.count, 3);
    row_text(&row, 0, text, sizeof text);
    assert_string_equal(text, "a, \"b\"");
    row_text(&row, 1, text, sizeof text);
    assert_string_equal(text, "27\" screen");
    row_free(&row);
}

static void text_is_made_safe_and_is_cut_between_characters(void **state)
{
    char text[16];

    (void)state;
    text_clean(text, sizeof text, span_of("\033[2J\xC2\x9B\x07 caf\xE9"));
    assert_string_equal(text, "?[2J?? caf\uFFFD");
    text_clean(text, 8, span_of("游戏游戏"));
    assert_string_equal(text, "游戏");
}

struct gathered {
    char text[16384];
    size_t length;
};

static void gather(void *context, struct span text)
{
    struct gathered *gathered = context;

    assert_true(gathered->length + text.length < sizeof gathered->text);
    memcpy(gathered->text + gathered->length, text.text, text.length);
    gathered->length += text.length;
}

/* In either byte order, and in feeds of several sizes. */
static void assert_utf16_reads_as(const uint16_t *units, size_t count, const char *expected)
{
    static const size_t feed_sizes[] = {1, 2, 3, 5, 7, 4097, 16384};
    static char bytes[16384];

    for (size_t i = 0; i < 2 * COUNT_OF(feed_sizes); i++) {
        const size_t high = i % 2, feed_size = feed_sizes[i / 2];
        struct gathered gathered = {0};
        struct encoding encoding = {.deliver = gather, .context = &gathered};

        for (size_t at = 0; at < count; at++) {
            bytes[2 * at + high] = (char)(units[at] >> 8);
            bytes[2 * at + 1 - high] = (char)(units[at] & 0xFF);
        }
        for (size_t at = 0; at < 2 * count; at += feed_size)
            encoding_feed(&encoding, (struct span){bytes + at, MIN(feed_size, 2 * count - at)});
        encoding_finish(&encoding);
        assert_string_equal(gathered.text, expected);
    }
}

static void utf16_reads_the_same_however_it_is_cut(void **state)
{
    static const uint16_t pattern[] = {0x6E38, 0xD83C, 0xDFAE};
    static uint16_t units[1 + 1500 * COUNT_OF(pattern)] = {0xFEFF};
    static char expected[16384];

    (void)state;
    for (size_t i = 1; i < COUNT_OF(units); i += COUNT_OF(pattern)) {
        memcpy(units + i, pattern, sizeof pattern);
        text_append(expected, sizeof expected, "游🎮");
    }
    assert_utf16_reads_as(units, COUNT_OF(units), expected);
}

static void lone_surrogates_do_not_stop_the_text(void **state)
{
    static const uint16_t units[] = {0xFEFF, 'a',    'b',    0xD800, 'c',  0xDC00,
                                     0xDFFF, 0xD83C, 0xD83C, 0xDFAE, 0xE9, 0xDBFF};

    (void)state;
    assert_utf16_reads_as(units, COUNT_OF(units), "ab\uFFFDc\uFFFD\uFFFD\uFFFD🎮é");
}

static void a_row_that_is_split_in_part_has_its_count_and_its_first_cells(void **state)
{
    static struct row whole, part;
    struct random random = {5};
    char line[600];
    int partial_rows = 0;

    (void)state;
    for (int i = 0; i < 20000; i++) {
        const struct span text = {line, 1 + (size_t)i % sizeof line};
        const int wanted = 1 + i % 70;

        for (size_t at = 0; at < text.length; at++)
            line[at] = random_uniform(&random) < 0.3 / (1 + i % 11) ? ',' : '7';
        if (i % 13 == 0)
            line[text.length - 1] = '"';
        row_split(&whole, text, ',');
        row_split_start(&part, text, ',', wanted);
        assert_int_equal(part.count, whole.count);
        assert_in_range(part.placed, MIN(wanted, whole.count), whole.count);
        for (int cell = 0; cell < part.placed; cell++)
            assert_true(span_equals(row_cell(&part, cell), row_cell(&whole, cell)));
        assert_int_equal(row_cell(&part, part.placed).length, 0);
        partial_rows += part.placed < part.count;
    }
    assert_true(partial_rows > 1000);
    row_free(&whole);
    row_free(&part);
}

RUN_TESTS(cmocka_unit_test(a_row_that_is_split_in_part_has_its_count_and_its_first_cells),
          cmocka_unit_test(utf16_reads_the_same_however_it_is_cut),
          cmocka_unit_test(lone_surrogates_do_not_stop_the_text),
          cmocka_unit_test(numbers_are_read_as_people_save_them),
          cmocka_unit_test(the_quick_path_agrees_with_strtod),
          cmocka_unit_test(what_lies_before_a_cell_changes_nothing),
          cmocka_unit_test(long_numbers_read_the_same_eight_characters_at_a_time),
          cmocka_unit_test(rows_of_any_length_split_at_each_separator),
          cmocka_unit_test(quotes_keep_separators_and_quotes),
          cmocka_unit_test(text_is_made_safe_and_is_cut_between_characters))
