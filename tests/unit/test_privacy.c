/* What is taken for private in a text, and what a page shows in its place. */
#include "output/export/privacy.h"
#include "output/export/public_text.h"
#include "tests/unit/support.h"

static void check_found(const struct privacy *privacy, const char *text, enum private_kind kind,
                        const char *expected)
{
    const struct private_part part = privacy_find(privacy, text, 0);
    char found[200];

    text_format(found, sizeof found, "%.*s", (int)part.text.length, part.text.text);
    assert_string_equal(found, expected);
    assert_int_equal(part.kind, kind);
}

static void paths_are_found_whole(void **state)
{
    static const char *const cases[][2] = {
        {"see /srv/logs/a.csv.", "/srv/logs/a.csv"},
        {"(~/My Games/a b/c.csv)", "~/My Games/a b/c.csv"},
        {"map=C:\\Users\\Ann Lee\\m.pak, then", "C:\\Users\\Ann Lee\\m.pak"},
        {"\\\\nas\\share\\a.csv", "\\\\nas\\share\\a.csv"},
        {"../up/a.csv and /b/c.csv", "../up/a.csv"},
        {"/a/b.csv: 3 rows of 1/2", "/a/b.csv"},
        {"home/ann/a.csv", "home/ann/a.csv"},
        {"a/b/c/d.csv", "a/b/c/d.csv"},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        check_found(&(struct privacy){0}, cases[i][0], PRIVATE_PATH, cases[i][1]);
}

static void addresses_are_found(void **state)
{
    static const char *const cases[][2] = {
        {"from 192.168.1.20:7777", "192.168.1.20"},
        {"[fe80::1c2]:5", "fe80::1c2"},
        {"card 3c:7c:3f:1e:aa:01", "3c:7c:3f:1e:aa:01"},
        {"ask ann@example.org.", "ann@example.org"},
        {"ssh ann@rig", "ann@rig"},
        {"at https://example.org/a/b/c", "https://example.org/a/b/c"},
        {"on tower.lan", "tower.lan"},
        {"on play.example.de", "play.example.de"},
        {"on EXAMPLE.DE", "EXAMPLE.DE"},
        {"on tower.vm", "tower.vm"},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        check_found(&(struct privacy){0}, cases[i][0], PRIVATE_ADDRESS, cases[i][1]);
}

static void hardware_versions_and_figures_are_not_private(void **state)
{
    static const char *const texts[] = {"Debian GNU/Linux 12 (bookworm)",
                                        "Intel(R) Core(TM) i7-8700K CPU @ 3.70GHz",
                                        "NVIDIA GeForce RTX 3060/PCIe/SSE2",
                                        "Radeon RX 470/480/570/570X/580",
                                        "Radeon RX 5600 OEM/5600 XT / 5700/5700 XT",
                                        "32.0.15.6094",
                                        "1.2.0.15",
                                        "2026-12-31T12:07:37+0000",
                                        "1:02:03",
                                        "1920x1080@144",
                                        "12 ms/s, 3 / 4",
                                        "Quarry/Native/1.csv",
                                        "glxgears.x86_64-linux-gnu",
                                        "start.sh",
                                        "FSR3.AA",
                                        "DLSS.FG",
                                        "RT.On",
                                        "glxgears:disk$0"};

    (void)state;
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        check_found(&(struct privacy){0}, texts[i], PRIVATE_NOTHING, "");
}

static void a_name_is_found_as_a_word_and_a_long_one_anywhere(void **state)
{
    struct privacy privacy = {0};

    (void)state;
    privacy_learn_users(&privacy, "/home/ann/logs and C:\\Users\\Bo Berg\\x");
    privacy_learn_users(&privacy, "/home/deck/a.csv");
    privacy_add(&privacy, PRIVATE_HOST, span_of("obsidian"));
    check_found(&privacy, "run_ANN2", PRIVATE_USER, "ANN");
    check_found(&privacy, "SaveOfAnnLee", PRIVATE_USER, "Ann");
    check_found(&privacy, "by bo berg", PRIVATE_USER, "bo berg");
    check_found(&privacy, "myobsidianbox", PRIVATE_HOST, "obsidian");
    check_found(&privacy, "cannot announce Steam Deck", PRIVATE_NOTHING, "");
    privacy_free(&privacy);
}

static void a_kernel_keeps_only_the_words_of_distributions(void **state)
{
    static const char *const cases[][2] = {{"6.8.0-45-generic", "6.8.0-45-generic"},
                                           {"6.11.4-301.fc41.x86_64", "6.11.4-301.fc41.x86_64"},
                                           {"6.9.3-zen1-annsbox-2", "6.9.3-zen1"},
                                           {"Windows build 26100", "Windows build 26100"},
                                           {"annsbox", ""}};

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_int_equal(privacy_kernel_length(cases[i][0]), strlen(cases[i][1]));
}

static void a_page_keeps_different_things_apart(void **state)
{
    static const char *const cases[][2] = {
        {"/x/before/1.csv against /x/after/1.csv", "1.csv against 1.csv (2)"},
        {"again: /x/after/1.csv", "again: 1.csv (2)"},
        {"full: /home/cyra", "full: (folder)"},
        {"/x/cyra-1.csv", "(user)-1.csv"},
        {"10.0.0.1:7 and 10.0.0.2:7", "(address):7 and (address) (2):7"}};
    char text[200];

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        public_text(text, sizeof text, cases[i][0]);
        assert_string_equal(text, cases[i][1]);
    }
}

RUN_TESTS(cmocka_unit_test(paths_are_found_whole), cmocka_unit_test(addresses_are_found),
          cmocka_unit_test(hardware_versions_and_figures_are_not_private),
          cmocka_unit_test(a_name_is_found_as_a_word_and_a_long_one_anywhere),
          cmocka_unit_test(a_kernel_keeps_only_the_words_of_distributions),
          cmocka_unit_test(a_page_keeps_different_things_apart))
