/* What is stored of a command. */
#include "core/run/command_note.h"
#include "launch/command_digest.h"
#include "support.h"

static void a_stored_command_is_cut_to_its_program(void **state)
{
    static const char *const cases[][2] = {
        {"vkcube --token abc", "vkcube"},
        {"/opt/games/quarry 'a b'", "quarry"},
        {"'/My Games/The Quarry' -pw abc", "'The Quarry'"},
        {"'/games/Baldur'\\''s Gate' abc", "'Baldur'\\''s Gate'"},
        {"'C:\\Program Files\\Quarry.exe' -AUTH_PASSWORD=abc", "Quarry.exe"},
        {"\"C:\\Program Files\\Quarry.exe\" abc", "Quarry.exe"},
        {"sh -c 'game abc'", "sh"},
        {"", ""},
    };
    char text[NOTE_TEXT_SIZE];

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        text_format(text, sizeof text, "%s", cases[i][0]);
        for (int pass = 0; pass < 2; pass++) {
            command_note_cut(text);
            assert_string_equal(text, cases[i][1]);
        }
    }
}

static void a_folders_name_is_found_in_its_command(void **state)
{
    (void)state;
    assert_true(command_note_may_name("reaper -- proton run /g/Quarry.exe -x", "Quarry.exe"));
    assert_true(command_note_may_name("'/g/Baldur'\\''s Gate' -x", "Baldur_s_Gate"));
    assert_true(command_note_may_name("sh -c './game --gl'", "game"));
    assert_true(command_note_may_name("", "desktop"));
    assert_false(command_note_may_name("vkcube --c 9", "best_vkcube"));
    assert_false(command_note_may_name("vkcube --c 9", "cube"));
    assert_false(command_note_may_name("vkcube --c 9", "vk"));
}

/* The key 00 to 0F and the messages 00, 01 and so on are those of SipHash's own test vectors. */
static void the_digest_is_siphash(void **state)
{
    unsigned char bytes[DIGEST_KEY_BYTES];

    (void)state;
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (unsigned char)i;
    assert_int_equal(digest_of_bytes(bytes, (struct span){(const char *)bytes, 0}),
                     UINT64_C(0x726fdb47dd0e0e31));
    assert_int_equal(digest_of_bytes(bytes, (struct span){(const char *)bytes, 15}),
                     UINT64_C(0xa129ca6149be45e5));
}

RUN_TESTS(cmocka_unit_test(a_stored_command_is_cut_to_its_program),
          cmocka_unit_test(a_folders_name_is_found_in_its_command),
          cmocka_unit_test(the_digest_is_siphash))
