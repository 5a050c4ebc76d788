/* Which GPU a launch notes, on made-up machines. */
#include "launch/machine_notes.h"
#include "tests/unit/support.h"

static void check_notes(const char *machine, bool draws_in_software, const char *expected)
{
    struct metadata notes = {0};
    char root[PATH_SIZE], text[1024] = "";

    text_format(root, sizeof root, "%s/machines/%s", system_variable("FIXTURES"), machine);

    const struct gpus gpus = machine_find_gpus(root);
    machine_note_gpus(&notes, &gpus, draws_in_software);
    for (size_t i = 0; i < notes.count; i++)
        text_append(text, sizeof text, "%s=%s\n", notes.items[i].key, notes.items[i].text);
    assert_string_equal(text, expected);
    metadata_free(&notes);
}

static void the_only_card_that_draws_is_named_by_its_revision(void **state)
{
    (void)state;
    check_notes("radeon", false, "GPU=AMD Radeon RX 6800\nDriver=amdgpu (kernel module)\n");
}

static void none_of_several_cards_is_guessed(void **state)
{
    (void)state;
    check_notes("laptop", false,
                "Installed GPUs=NVIDIA GeForce RTX 3060 Laptop GPU with NVIDIA 550.54.14; "
                "Intel Iris Xe Graphics with i915 (kernel module); "
                "Intel PCI device 8086:E20B with xe (kernel module)\n");
}

static void a_card_that_the_game_passes_over_is_not_its_gpu(void **state)
{
    (void)state;
    check_notes("radeon", true, "Installed GPUs=AMD Radeon RX 6800 with amdgpu (kernel module)\n");
    check_notes("none", false, "");
}

RUN_TESTS(cmocka_unit_test(the_only_card_that_draws_is_named_by_its_revision),
          cmocka_unit_test(none_of_several_cards_is_guessed),
          cmocka_unit_test(a_card_that_the_game_passes_over_is_not_its_gpu))
