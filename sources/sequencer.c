#include "sources/sequencer.h"

#include <stdlib.h>
#include <string.h>

#include "sources/formats/codec.h"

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
    *rest = (struct span){rest->text + length, rest->length - length};
    return length > 1 && (rest->length == 0 || !is_digit(rest->text[0]));
}

enum envelope_kind envelope_open(struct span datagram, struct envelope *envelope)
{
    const size_t mark_length = strlen(DATAGRAM_MARK);
    uint64_t age_ms = 0;

    if (!span_starts_with(datagram, DATAGRAM_MARK))
        return ENVELOPE_NONE;
    struct span rest = {datagram.text + mark_length, datagram.length - mark_length};
    const char *line_end = memchr(rest.text, '\n', rest.length);
    if (line_end == NULL || !take_field(&rest, &envelope->version))
        return ENVELOPE_DAMAGED;
    if (envelope->version > CODEC_VERSION)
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

static struct held_datagram *slot_of(const struct sequencer *sequencer, uint64_t number)
{
    return &sequencer->slots[number % SEQUENCER_SLOTS];
}

/* Deliver what is in order, and go on past gaps until `next` has reached `goal`. */
static void advance(struct sequencer *sequencer, uint64_t goal)
{
    uint64_t lost = 0;

    for (; sequencer->held > 0; sequencer->next++) {
        struct held_datagram *slot = slot_of(sequencer, sequencer->next);
        if (slot->text == NULL && sequencer->next >= goal)
            break;
        if (slot->text == NULL) {
            lost++;
            continue;
        }
        if (lost > 0)
            sequencer->lose(sequencer->context, lost);
        lost = 0;
        sequencer->deliver(sequencer->context, (struct span){slot->text, slot->length});
        free(slot->text);
        slot->text = NULL;
        sequencer->held--;
    }
    if (sequencer->next < goal) {
        lost += goal - sequencer->next;
        sequencer->next = goal;
    }
    if (lost > 0)
        sequencer->lose(sequencer->context, lost);
}

void sequencer_add(struct sequencer *sequencer, const struct envelope *envelope, int64_t now_ns)
{
    if (envelope->number < sequencer->next)
        return;
    if (envelope->is_last)
        sequencer->end = envelope->number + 1;
    if (envelope->number >= sequencer->next + SEQUENCER_SLOTS)
        advance(sequencer, envelope->number - SEQUENCER_SLOTS + 1);
    if (envelope->number == sequencer->next) {
        sequencer->next++;
        sequencer->deliver(sequencer->context, envelope->body);
        advance(sequencer, 0);
        return;
    }
    if (sequencer->slots == NULL)
        sequencer->slots = memory_new(SEQUENCER_SLOTS, sizeof *sequencer->slots);
    struct held_datagram *slot = slot_of(sequencer, envelope->number);
    if (slot->text == NULL) {
        *slot = (struct held_datagram){memory_copy(envelope->body.text, envelope->body.length, 1),
                                       envelope->body.length, now_ns};
        sequencer->held++;
    }
}

void sequencer_expire(struct sequencer *sequencer, int64_t before_ns)
{
    uint64_t goal = 0;

    for (uint64_t number = sequencer->next;
         sequencer->held > 0 && number < sequencer->next + SEQUENCER_SLOTS; number++)
        if (slot_of(sequencer, number)->text != NULL &&
            slot_of(sequencer, number)->arrived_ns < before_ns)
            goal = number;
    advance(sequencer, goal);
}

bool sequencer_is_done(const struct sequencer *sequencer)
{
    return sequencer->end > 0 && sequencer->next >= sequencer->end;
}

void sequencer_free(struct sequencer *sequencer)
{
    for (size_t i = 0; sequencer->slots != NULL && i < SEQUENCER_SLOTS; i++)
        free(sequencer->slots[i].text);
    free(sequencer->slots);
}
