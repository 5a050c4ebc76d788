/* The machine that some runs were made on, as far as they all note the same. */
#ifndef FRAMETAIL_OUTPUT_RUN_TEST_SYSTEM_H
#define FRAMETAIL_OUTPUT_RUN_TEST_SYSTEM_H

#include "core/snapshot.h"
#include "output/page.h"

#define TEST_SYSTEM_NOTES 7

/* All zeros has seen no run. */
struct test_system {
    char texts[TEST_SYSTEM_NOTES][NOTE_TEXT_SIZE];
    bool differs[TEST_SYSTEM_NOTES];
};

/* The notes are keys and texts by turns. */
void test_system_add_notes(struct test_system *system, const struct strings *run_notes);
void test_system_add(struct test_system *system, const struct snapshot *snapshot);
/* Let a page's charts name it. */
void test_system_give(const struct test_system *system, struct page *page);

#endif
