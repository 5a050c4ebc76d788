/* Putting a relay's datagrams back in order. */
#include <inttypes.h>
#include <stdlib.h>

#include "sources/net/reorder.h"
#include "tests/unit/support.h"

#define SHUFFLED_COUNT (5 * REORDER_SLOTS)

/* Each datagram's body is its number. */
struct receiver {
    struct reorder_buffer buffer;
    char events[128]; /* the first ones, as "0 1 lost:2 4 " */
    uint64_t delivered, lost;
};

static void deliver(void *context, struct span body)
{
    struct receiver *receiver = context;
    char number[24];

    text_clean(number, sizeof number, body);
    assert_int_equal(strtoull(number, NULL, 10), receiver->delivered + receiver->lost);
    text_append(receiver->events, sizeof receiver->events, "%s ", number);
    receiver->delivered++;
}

static void lose(void *context, uint64_t datagrams)
{
    struct receiver *receiver = context;

    text_append(receiver->events, sizeof receiver->events, "lost:%" PRIu64 " ", datagrams);
    receiver->lost += datagrams;
}

static int set_up(void **state)
{
    struct receiver *receiver = memory_new(1, sizeof *receiver);

    receiver->buffer =
        (struct reorder_buffer){.deliver = deliver, .lose = lose, .context = receiver};
    *state = receiver;
    return 0;
}

static int tear_down(void **state)
{
    struct receiver *receiver = *state;

    reorder_free(&receiver->buffer);
    free(receiver);
    return 0;
}

static void add_envelope(struct receiver *receiver, struct envelope envelope, int64_t now_ns)
{
    char body[24];

    text_format(body, sizeof body, "%" PRIu64, envelope.number);
    envelope.body = span_of(body);
    reorder_add(&receiver->buffer, &envelope, now_ns);
}

static void add(struct receiver *receiver, uint64_t number, int64_t now_ns)
{
    add_envelope(receiver, (struct envelope){.number = number}, now_ns);
}

static void early_datagrams_wait_for_those_before_them(void **state)
{
    struct receiver *receiver = *state;

    add(receiver, 0, 0);
    add(receiver, 3, 0);
    add(receiver, 2, 0);
    assert_string_equal(receiver->events, "0 ");
    add(receiver, 1, 0);
    assert_string_equal(receiver->events, "0 1 2 3 ");
}

static void repeats_are_dropped_whether_held_or_delivered(void **state)
{
    static const uint64_t numbers[] = {0, 0, 2, 2, 1, 2, 1, 3};
    struct receiver *receiver = *state;

    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        add(receiver, numbers[i], 0);
    assert_string_equal(receiver->events, "0 1 2 3 ");
    assert_int_equal(receiver->buffer.held, 0);
}

static void only_gaps_before_old_datagrams_expire(void **state)
{
    struct receiver *receiver = *state;

    add(receiver, 2, 10);
    add(receiver, 3, 30);
    add(receiver, 5, 20);
    reorder_expire(&receiver->buffer, 10);
    assert_string_equal(receiver->events, "");
    reorder_expire(&receiver->buffer, 11);
    assert_string_equal(receiver->events, "lost:2 2 3 ");
    add(receiver, 1, 40);
    reorder_expire(&receiver->buffer, 21);
    assert_string_equal(receiver->events, "lost:2 2 3 lost:1 5 ");
}

static void a_full_buffer_gives_up_on_the_oldest_gap(void **state)
{
    struct receiver *receiver = *state;

    add(receiver, 1, 0);
    add(receiver, REORDER_SLOTS - 1, 0);
    assert_string_equal(receiver->events, "");
    add(receiver, REORDER_SLOTS, 0);
    assert_string_equal(receiver->events, "lost:1 1 ");
    for (uint64_t number = 2; number < REORDER_SLOTS - 1; number++)
        add(receiver, number, 0);
    assert_int_equal(receiver->delivered, REORDER_SLOTS);
    assert_int_equal(receiver->lost, 1);
}

static void a_long_jump_is_counted_in_full(void **state)
{
    struct receiver *receiver = *state;

    add(receiver, 999999999999, 0);
    reorder_expire(&receiver->buffer, 1);
    assert_int_equal(receiver->lost, 999999999999);
    assert_int_equal(receiver->delivered, 1);
}

static void it_is_done_once_all_before_the_last_is_settled(void **state)
{
    struct receiver *receiver = *state;

    add(receiver, 0, 0);
    assert_false(reorder_is_done(&receiver->buffer));
    add_envelope(receiver, (struct envelope){.number = 3, .is_last = true}, 0);
    add(receiver, 1, 0);
    assert_false(reorder_is_done(&receiver->buffer));
    reorder_expire(&receiver->buffer, 1);
    assert_true(reorder_is_done(&receiver->buffer));
    assert_string_equal(receiver->events, "0 1 lost:1 3 ");
}

/* Shuffled within blocks of half the buffer, with every hundredth missing and some sent twice. */
static void a_shuffle_loses_only_what_never_came(void **state)
{
    static uint64_t numbers[SHUFFLED_COUNT];
    struct receiver *receiver = *state;
    struct random random = {4};
    uint64_t missing = 0;

    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        const size_t other = i - random_next(&random) % (i % (REORDER_SLOTS / 2) + 1);
        numbers[i] = numbers[other];
        numbers[other] = i;
    }
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        if (numbers[i] % 100 == 50) {
            missing++;
            continue;
        }
        add(receiver, numbers[i], 0);
        if (i % 7 == 0)
            add(receiver, numbers[i], 0);
    }
    reorder_expire(&receiver->buffer, 1);
    assert_int_equal(receiver->lost, missing);
    assert_int_equal(receiver->delivered, COUNT_OF(numbers) - missing);
}

static void envelopes_are_told_from_other_text(void **state)
{
    static const struct {
        const char *text;
        enum envelope_kind kind;
    } cases[] = {
        {"16.7\n", ENVELOPE_NONE},
        {"#frametail-datagram,1,7,3,250", ENVELOPE_DAMAGED},
        {"#frametail-datagram,1,7,3\n", ENVELOPE_DAMAGED},
        {"#frametail-datagram,1,7,1234567890123,250\n", ENVELOPE_DAMAGED},
        {"#frametail-datagram,99\n", ENVELOPE_TOO_NEW},
        {"#frametail-datagram,1,7,3,250,end\nbody", ENVELOPE_GOOD},
    };
    struct envelope envelope = {0};

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_int_equal(envelope_open(span_of(cases[i].text), &envelope), cases[i].kind);
    assert_int_equal(envelope.session, 7);
    assert_int_equal(envelope.number, 3);
    assert_int_equal(envelope.age_ns, 250 * NS_PER_MS);
    assert_true(envelope.is_last);
    assert_true(span_equals_ignoring_case(envelope.body, "body"));
}

#define WITH_RECEIVER(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

RUN_TESTS(WITH_RECEIVER(early_datagrams_wait_for_those_before_them),
          WITH_RECEIVER(repeats_are_dropped_whether_held_or_delivered),
          WITH_RECEIVER(only_gaps_before_old_datagrams_expire),
          WITH_RECEIVER(a_full_buffer_gives_up_on_the_oldest_gap),
          WITH_RECEIVER(a_long_jump_is_counted_in_full),
          WITH_RECEIVER(it_is_done_once_all_before_the_last_is_settled),
          WITH_RECEIVER(a_shuffle_loses_only_what_never_came),
          cmocka_unit_test(envelopes_are_told_from_other_text))
