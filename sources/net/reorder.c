#include "sources/net/reorder.h"

#include <stdlib.h>
#include <string.h>

#include "sources/formats/recording.h"

#define FIELD_DIGITS_MAX 12

/* Take ",DIGITS" off the front. */
static bool take_field(struct span *rest, uint64_t *value)
{
    size_t length = 1;

    if (!span_starts_with(*rest, ","))
        return false;
    for (*value = 0;
         length < rest->length && length <= FIELD_DIGITS_MAX && is_digit(rest->text[length]);
         length++)
        *value = *value * 10 + (uint64_t)(rest->text[length] - '0');
    *rest = span_after(*rest, length);
    return length > 1 && (rest->length == 0 || !is_digit(rest->text[0]));
}

enum envelope_kind envelope_open(struct span datagram, struct envelope *envelope)
{
    uint64_t age_ms = 0;

    if (!span_starts_with(datagram, DATAGRAM_SIGNATURE))
        return ENVELOPE_NONE;
    struct span rest = span_after(datagram, strlen(DATAGRAM_SIGNATURE));
    const char *line_end = memchr(rest.text, '\n', rest.length);
    if (line_end == NULL || !take_field(&rest, &envelope->version))
        return ENVELOPE_DAMAGED;
    if (envelope->version > RECORDING_VERSION)
        return ENVELOPE_TOO_NEW;
    if (!take_field(&rest, &envelope->session) || !take_field(&rest, &envelope->number) ||
        !take_field(&rest, &age_ms) || datagram.length > DATAGRAM_MAX_BYTES)
        return ENVELOPE_DAMAGED;
    envelope->age_ns = (int64_t)age_ms * NS_PER_MS;
    envelope->is_last = span_starts_with(rest, ",end");
    envelope->body =
        (struct span){line_end + 1, (size_t)(datagram.text + datagram.length - line_end) - 1};
    return ENVELOPE_GOOD;
}

static struct held_datagram *slot_of(const struct reorder_buffer *reorder, uint64_t number)
{
    return &reorder->slots[number % REORDER_SLOTS];
}

/* Deliver what is in order, and go on past gaps until `next` has reached `goal`. */
static void advance(struct reorder_buffer *reorder, uint64_t goal)
{
    uint64_t lost = 0;

    for (; reorder->held > 0; reorder->next++) {
        struct held_datagram *slot = slot_of(reorder, reorder->next);
        if (slot->text == NULL && reorder->next >= goal)
            break;
        if (slot->text == NULL) {
            lost++;
            continue;
        }
        if (lost > 0)
            reorder->lose(reorder->context, lost);
        lost = 0;
        reorder->deliver(reorder->context, (struct span){slot->text, slot->length});
        free(slot->text);
        slot->text = NULL;
        reorder->held--;
    }
    if (reorder->next < goal) {
        lost += goal - reorder->next;
        reorder->next = goal;
    }
    if (lost > 0)
        reorder->lose(reorder->context, lost);
}

void reorder_add(struct reorder_buffer *reorder, const struct envelope *envelope, int64_t now_ns)
{
    if (envelope->number < reorder->next)
        return;
    if (envelope->is_last)
        reorder->end = envelope->number + 1;
    if (envelope->number >= reorder->next + REORDER_SLOTS)
        advance(reorder, envelope->number - REORDER_SLOTS + 1);
    if (envelope->number == reorder->next) {
        reorder->next++;
        reorder->deliver(reorder->context, envelope->body);
        advance(reorder, 0);
        return;
    }
    if (reorder->slots == NULL)
        reorder->slots = memory_new(REORDER_SLOTS, sizeof *reorder->slots);
    struct held_datagram *slot = slot_of(reorder, envelope->number);
    if (slot->text == NULL) {
        *slot = (struct held_datagram){memory_copy(envelope->body.text, envelope->body.length, 1),
                                       envelope->body.length, now_ns};
        reorder->held++;
    }
}

void reorder_expire(struct reorder_buffer *reorder, int64_t before_ns)
{
    uint64_t goal = 0;

    for (uint64_t number = reorder->next;
         reorder->held > 0 && number < reorder->next + REORDER_SLOTS; number++)
        if (slot_of(reorder, number)->text != NULL &&
            slot_of(reorder, number)->arrived_ns < before_ns)
            goal = number;
    advance(reorder, goal);
}

bool reorder_is_done(const struct reorder_buffer *reorder)
{
    return reorder->end > 0 && reorder->next >= reorder->end;
}

void reorder_free(struct reorder_buffer *reorder)
{
    for (size_t i = 0; reorder->slots != NULL && i < REORDER_SLOTS; i++)
        free(reorder->slots[i].text);
    free(reorder->slots);
}
